import type { ReactNode } from 'react';
import type { Series } from '../../display/palette';
import type { EntropyOrder, EntropySummary } from '../../engine/api/types';
import { NoMatches } from '../filter/NoMatches';
import { amountCell, type Column } from '../lists/columns';
import { Grid } from '../lists/Grid';
import { selectFrame } from '../state/view';
import { Placeholder } from '../widgets/Placeholder';

function count(
  title: string,
  key: 'packets' | 'marks' | 'trims' | 'losses',
  series?: Series,
): Column<EntropySummary> {
  return { title, width: 60, grows: 1, numeric: true, cell: (row) => amountCell(row[key], 'count', series) };
}

const COLUMNS: readonly Column<EntropySummary>[] = [
  { title: 'Entropy', width: 64, grows: 1, numeric: true, cell: (row) => row.entropy },
  count('Packets', 'packets'),
  count('Marked', 'marks', 'mark'),
  count('Trimmed', 'trims', 'trim'),
  count('Lost', 'losses', 'loss'),
  { title: 'RTT p50', width: 76, numeric: true, cell: (row) => amountCell(row.rtt_p50_ns, 'nanoseconds') },
];

export const EntropyList = (params: { readonly flow: number; readonly order: EntropyOrder }): ReactNode => (
  <Grid
    takesFocus="ifFree"
    key={params.order}
    label="Entropy values"
    query="entropy"
    params={params}
    columns={COLUMNS}
    onSelect={(row) => selectFrame(row.frame)}
    empty={
      <NoMatches noun="data packet">
        <Placeholder title="No entropy values">The data of this flow is not in the capture.</Placeholder>
      </NoMatches>
    }
  />
);
