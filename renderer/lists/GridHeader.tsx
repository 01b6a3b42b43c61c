import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Column } from './columns';

export interface Sorting {
  readonly key: string;
  readonly descending: boolean;
  readonly onSort: (key: string, isNumeric: boolean) => void;
}

interface Props<Row> {
  readonly columns: readonly Column<Row>[];
  readonly sorting?: Sorting;
}

export function GridHeader<Row>({ columns, sorting }: Props<Row>): ReactNode {
  const Arrow = sorting?.descending ? ArrowDown : ArrowUp;
  return (
    <div className="grid-row grid-header" role="row" aria-rowindex={1}>
      {columns.map(({ title, heading = title, numeric = false, sortKey }) => {
        const isSorted = sorting !== undefined && sorting.key === sortKey;
        const order = sorting?.descending ? 'descending' : 'ascending';
        return (
          <div
            key={title}
            role="columnheader"
            className={numeric ? 'numeric' : undefined}
            aria-sort={isSorted ? order : undefined}
          >
            {sorting && sortKey ? (
              <button type="button" onClick={() => sorting.onSort(sortKey, numeric)}>
                {heading}
                {isSorted && <Arrow size={11} />}
              </button>
            ) : (
              heading
            )}
          </div>
        );
      })}
    </div>
  );
}
