import { ArrowRight, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { NOT_KNOWN } from '../../display/units';
import type { PacketRow } from '../../engine/api/types';
import type { Column } from '../lists/columns';
import { Grid } from '../lists/Grid';
import { goTo, selectFrame, showPacketInFlow, useView } from '../state/view';
import { Placeholder } from '../widgets/Placeholder';
import { Split } from '../widgets/Split';
import { Swatch } from '../widgets/Swatch';
import { PacketPanes } from './PacketPanes';
import { placeIn, useSelectedPacket } from './use-selected-packet';

const COLUMNS: readonly Column<PacketRow>[] = [
  { title: 'No.', width: 84, numeric: true, cell: (row) => row.frame },
  {
    title: 'Time (s)',
    width: 122,
    numeric: true,
    cell: ({ timeNs }) => (timeNs === null ? NOT_KNOWN : (timeNs / 1e9).toFixed(9)),
  },
  { title: 'Source', width: 140, grows: 1, cell: ({ source }) => <span title={source}>{source}</span> },
  {
    title: 'Destination',
    width: 140,
    grows: 1,
    cell: ({ destination }) => <span title={destination}>{destination}</span>,
  },
  { title: 'Protocol', width: 76, cell: (row) => row.protocol },
  { title: 'Length', width: 64, numeric: true, cell: (row) => row.wireBytes },
  { title: 'Flow', width: 60, numeric: true, cell: (row) => row.flow },
  {
    title: 'Info',
    width: 300,
    grows: 4.5,
    cell: ({ series, info }) => (
      <span className="info">
        <span>{series && series !== 'data' && series !== 'ack' && <Swatch series={series} />}</span>
        {info}
      </span>
    ),
  },
];

export function PacketsScreen(): ReactNode {
  const followed = useView((view) => (view.followsFlow ? view.flow : null));
  const selected = useSelectedPacket();
  const { frame, packet } = selected;
  const place = followed === null ? undefined : placeIn(followed, selected);
  const selectedRow = followed === null ? frame && frame - 1 : place && place.row;
  const flow = packet?.place?.flow;

  return (
    <Split name="packets" orientation="vertical" sizes={['52%']}>
      <>
        {followed !== null && (
          <div className="toolbar">
            <strong>Packets of flow {followed}</strong>
            <Button className="button quiet" onPress={() => goTo({ followsFlow: false })}>
              <X size={13} /> Show all packets
            </Button>
          </div>
        )}
        <Grid
          key={followed}
          label="Packets"
          query="packets"
          params={{ flow: followed ?? undefined }}
          columns={COLUMNS}
          rowPixels={22}
          selected={selectedRow}
          onSelect={(row) => selectFrame(row.frame)}
          onActivate={(row) => row.flow !== null && showPacketInFlow(row.frame, row.flow, row.timeNs)}
          rowClass={({ series }) => (series ? `tinted-${series}` : undefined)}
          takesFocus
          empty={
            <Placeholder title="This capture holds no packets">
              Check the interface and the filter that it was taken with.
            </Placeholder>
          }
        />
      </>
      <PacketPanes selected={selected} hint="Click a row to see its fields and bytes. Enter opens its flow.">
        {packet && flow !== undefined && (
          <>
            {followed !== flow && (
              <Button className="button quiet" onPress={() => goTo({ flow, followsFlow: true })}>
                List only flow {flow}
              </Button>
            )}
            <Button className="button" onPress={() => showPacketInFlow(packet.frame, flow, packet.timeNs)}>
              Show in flow {flow} <ArrowRight size={13} />
            </Button>
          </>
        )}
      </PacketPanes>
    </Split>
  );
}
