import { formatCount } from '../../display/units';
import type { Block } from './document';
import { tableOf, type ColumnSpec } from './tables';

export function tableSection<Row>(
  title: string,
  note: string,
  columns: readonly ColumnSpec<Row>[],
  rows: readonly Row[],
  total: number,
): Block[] {
  if (total === 0) return [];
  const more =
    total > rows.length
      ? ` ${formatCount(rows.length)} of ${formatCount(total)} are listed; the JSON report has all.`
      : '';
  return [
    { kind: 'heading', text: title },
    { kind: 'note', text: note + more },
    { kind: 'table', ...tableOf(columns, rows) },
  ];
}
