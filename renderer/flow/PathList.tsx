import type { ReactNode } from 'react';
import { plural } from '../../display/units';
import type { PathSummary } from '../../engine/api/types';
import { filterEntries } from '../filter/filter-menu';
import { amountCell, type Column } from '../lists/columns';
import { Grid } from '../lists/Grid';
import { selectFrame } from '../state/view';
import { openContextMenu } from '../widgets/ContextMenu';

const COLUMNS: readonly Column<PathSummary>[] = [
  {
    title: 'Path (node:port)',
    width: 150,
    grows: 1,
    cell: ({ route }) => <span title={route}>{route}</span>,
  },
  { title: 'Share', width: 48, numeric: true, cell: ({ share }) => amountCell(100 * share, 'percent') },
  {
    title: 'Delay p50',
    width: 68,
    numeric: true,
    cell: (path) => amountCell(path.delay_p50_ns, 'nanoseconds'),
  },
  { title: 'p99', width: 60, numeric: true, cell: (path) => amountCell(path.delay_p99_ns, 'nanoseconds') },
  {
    title: 'Entropies',
    width: 66,
    numeric: true,
    cell: ({ entropy_values: values }) => (
      <span title={`${plural(values.length, 'entropy value')}: ${values.join(', ')}`}>{values.length}</span>
    ),
  },
];

/** A row selects the packet that the path delayed most. */
export const PathList = ({ flow }: { readonly flow: number }): ReactNode => (
  <Grid
    takesFocus="ifFree"
    label="Paths"
    query="paths"
    params={{ flow }}
    columns={COLUMNS}
    onSelect={(path) => selectFrame(path.worst_frame)}
    onMenu={({ path }, at) => openContextMenu(at, filterEntries(`hop.path == ${path}`))}
    empty={null}
  />
);
