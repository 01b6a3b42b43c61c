import type { ReactNode } from 'react';
import { describeCause } from '../../display/causes';
import type { Series } from '../../display/palette';
import { NOT_KNOWN } from '../../display/units';
import type { EpisodeRow, FlowDetail } from '../../engine/api/types';
import { NoMatches } from '../filter/NoMatches';
import { amountCell, type Column } from '../lists/columns';
import { Grid } from '../lists/Grid';
import { selectFrame, useView } from '../state/view';
import { Placeholder } from '../widgets/Placeholder';
import { Swatch } from '../widgets/Swatch';
import { showEpisode } from './episodes';

interface StepProps {
  readonly frame: number | null;
  readonly row: number;
}

/** The tree beneath has the same links for the keyboard. */
function Step({ frame, row }: StepProps): ReactNode {
  const isSelected = useView((view) => view.frame === frame);
  if (frame === null) {
    return (
      <span className="muted" title="Not seen at this capture point">
        {NOT_KNOWN}
      </span>
    );
  }
  return (
    <button
      type="button"
      tabIndex={-1}
      className={isSelected ? 'link current' : 'link'}
      title={`Frame ${frame}`}
      onClick={(event) => {
        event.stopPropagation();
        selectFrame(frame, row);
      }}
    >
      {frame}
    </button>
  );
}

function step(
  title: string,
  series: Series | null,
  key: Extract<keyof EpisodeRow, `${string}_frame`>,
): Column<EpisodeRow> {
  return {
    title,
    heading: (
      <>
        {series && <Swatch series={series} />} {title}
      </>
    ),
    width: 54,
    grows: 1,
    numeric: true,
    cell: (episode, row) => <Step frame={episode[key]} row={row} />,
  };
}

interface Props {
  readonly detail: FlowDetail;
  readonly selectedRow: number | null | undefined;
}

export function EpisodeList({ detail: { summary, sequenceName }, selectedRow }: Props): ReactNode {
  // TCP has no NACK, and its sequence numbers, which count bytes, need the room.
  const isTcp = summary.transport === 'tcp';
  const columns: Column<EpisodeRow>[] = [
    {
      title: sequenceName,
      heading: isTcp ? 'Sequence' : undefined,
      width: isTcp ? 90 : 46,
      grows: 0.8,
      numeric: true,
      cell: (episode) => <span title={`${episode.psn} on the wire`}>{episode.relative_psn}</span>,
    },
    {
      title: 'Cause',
      width: 92,
      grows: 2.2,
      cell: (episode) => <span title={describeCause(episode)}>{describeCause(episode)}</span>,
    },
    summary.trims ? step('Trim', 'trim', 'trim_frame') : step('Sent', null, 'original_frame'),
    ...(isTcp ? [] : [step('NACK', 'nack', 'nack_frame')]),
    { ...step('Resent', 'retransmission', 'retransmission_frame'), width: 64 },
    { ...step('ACK', null, 'ack_frame'), width: 46 },
    {
      title: 'Recovery',
      width: 72,
      numeric: true,
      cell: (episode) => amountCell(episode.recovery_ns, 'nanoseconds'),
    },
  ];
  return (
    <Grid
      label="Loss episodes"
      query="episodes"
      params={{ flow: summary.id }}
      columns={columns}
      selected={selectedRow}
      onSelect={showEpisode}
      takesFocus="ifFree"
      empty={
        <NoMatches noun="episode">
          <Placeholder title="No loss episodes">
            No trim, NACK or retransmission of this flow is in the capture.
          </Placeholder>
        </NoMatches>
      }
    />
  );
}
