import { useState, type ReactNode } from 'react';
import type { ActionInput, StatisticColumn, StatisticRow } from '../../engine/api/types';
import { filterEntries } from '../filter/filter-menu';
import { applyFilter } from '../filter/filter-state';
import { NoMatches } from '../filter/NoMatches';
import { amountCell, shareCell, type Column } from '../lists/columns';
import { Grid } from '../lists/Grid';
import { copyText } from '../state/clipboard';
import { useView } from '../state/view';
import { openContextMenu } from '../widgets/ContextMenu';
import { Placeholder } from '../widgets/Placeholder';
import { Counting } from './Counting';
import { useCounted } from './use-counted';

function cellOf({ unit }: StatisticColumn, row: StatisticRow, index: number): ReactNode {
  const value = row.cells[index];
  if (typeof value === 'string') {
    const isFirst = index === 0;
    return (
      <span
        className={isFirst ? row.severity : undefined}
        title={value}
        style={isFirst ? { paddingLeft: 16 * (row.depth ?? 0) } : undefined}
      >
        {value}
      </span>
    );
  }
  return unit === 'percent' && value !== null ? shareCell(value) : amountCell(value, unit);
}

/** The packets that a row counted are those of its own filter among the displayed ones. */
function showPackets({ filter, frame }: StatisticRow): void {
  const applied = useView.getState().filter;
  applyFilter(applied && applied !== filter ? `(${applied}) && (${filter})` : filter, {
    screen: 'packets',
    ...(frame && { frame }),
  });
}

const EMPTY_TITLES = {
  protocols: 'No packets',
  endpoints: 'No endpoints of this kind',
  conversations: 'No conversations of this kind',
  expert: 'Nothing is remarkable',
} as const;

export function StatisticTable(params: ActionInput<'tally'>): ReactNode {
  const counted = useCounted('tally', params);
  const [order, setOrder] = useState<{ sort?: number; descending: boolean }>({ descending: false });
  if (!counted.result) return <Counting counted={counted} />;

  const columns = counted.result.columns.map((column, index): Column<StatisticRow> => ({
    title: column.title,
    numeric: column.unit !== undefined,
    width: column.width,
    grows: column.grows,
    sortKey: params.table === 'protocols' ? undefined : String(index),
    cell: (row) => cellOf(column, row, index),
  }));
  const onSort = (key: string, isNumeric: boolean): void =>
    setOrder({ sort: Number(key), descending: order.sort === Number(key) ? !order.descending : isNumeric });
  return (
    <Grid
      takesFocus="ifFree"
      label="Statistics"
      query="statisticRows"
      params={order}
      columns={columns}
      sorting={{ key: String(order.sort), descending: order.descending, onSort }}
      onSelect={() => {}}
      onActivate={showPackets}
      onMenu={(row, at) =>
        openContextMenu(at, [
          { title: 'Show the Packets', shortcut: 'Enter', run: () => showPackets(row) },
          ...filterEntries(row.filter),
          { title: 'Copy Row', startsGroup: true, run: () => copyText(row.cells.join('\t')) },
        ])
      }
      empty={
        <NoMatches noun="row">
          <Placeholder title={EMPTY_TITLES[params.table]} />
        </NoMatches>
      }
    />
  );
}
