import './overview.css';
import type { ReactNode } from 'react';
import { openPacket } from '../packets/packet-actions';
import { TrackStack } from '../plots/TrackStack';
import { useTimeAxis } from '../plots/use-time-axis';
import { isIndexing, useStatus } from '../state/workspace';
import { Split } from '../widgets/Split';
import { FlowTable } from './FlowTable';
import { HopVerdict } from './HopVerdict';
import { TrustStrip } from './TrustStrip';

export function OverviewScreen(): ReactNode {
  const status = useStatus();
  const axis = useTimeAxis(status.extent);
  const table = <FlowTable flows={status.summary.flows} window={axis.window} />;
  return (
    <>
      <TrustStrip status={status} />
      {status.hasTelemetry && !isIndexing(status) && <HopVerdict />}
      {status.summary.duration_ns === null ? (
        table
      ) : (
        <Split name="overview" orientation="vertical" sizes={['322px']}>
          <TrackStack of={{ query: 'captureTracks' }} axis={axis} onPick={openPacket} />
          {table}
        </Split>
      )}
    </>
  );
}

export function FlowsScreen(): ReactNode {
  const status = useStatus();
  const axis = useTimeAxis(status.extent);
  return <FlowTable flows={status.summary.flows} window={axis.window} isWide />;
}
