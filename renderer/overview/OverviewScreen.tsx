import './overview.css';
import type { ReactNode } from 'react';
import { showProblem } from '../state/messages';
import { TrackStack } from '../plots/TrackStack';
import { useTimeAxis } from '../plots/use-time-axis';
import { goTo, showPacketInFlow } from '../state/view';
import { ask, useStatus } from '../state/workspace';
import { Split } from '../widgets/Split';
import { FlowTable } from './FlowTable';
import { TrustStrip } from './TrustStrip';

function openPacket(frame: number): void {
  ask('packet', { frame }).then(({ place, timeNs }) => {
    if (place) showPacketInFlow(frame, place.flow, timeNs);
    else goTo({ screen: 'packets', frame });
  }, showProblem);
}

export function OverviewScreen(): ReactNode {
  const status = useStatus();
  const axis = useTimeAxis(status.extent);
  const table = <FlowTable flows={status.summary.flows} window={axis.window} />;
  return (
    <>
      <TrustStrip status={status} />
      {status.summary.duration_ns === null ? (
        table
      ) : (
        <Split name="overview" orientation="vertical" sizes={['322px']}>
          <TrackStack axis={axis} onPick={openPacket} />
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
