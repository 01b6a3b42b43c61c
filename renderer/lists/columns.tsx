import type { CSSProperties, ReactNode } from 'react';
import { formatCell, formatPercent, NOT_KNOWN, type Unit } from '../../display/units';
import type { Series } from '../../display/palette';

export interface Column<Row> {
  readonly title: string;
  /** Replaces the title in the header. */
  readonly heading?: ReactNode;
  /** In pixels; with `grows`, the least. */
  readonly width: number;
  /** Its share of the spare width. */
  readonly grows?: number;
  readonly numeric?: boolean;
  readonly sortKey?: string;
  readonly cell: (row: Row, index: number) => ReactNode;
}

/** A count of events takes the events' colour, so that trouble stands out from a column of zeros. */
export function amountCell(value: number | null, unit: Unit = 'count', series?: Series): ReactNode {
  if (value === null) {
    return (
      <span className="muted" title="Unknown: this capture cannot show it">
        {NOT_KNOWN}
      </span>
    );
  }
  const colour = value === 0 ? 'muted' : series;
  return <span style={colour && { color: `var(--${colour})` }}>{formatCell(value, unit)}</span>;
}

export const shareCell = (percent: number): ReactNode => (
  <span className="share" style={{ '--share': `${percent}%` } as CSSProperties}>
    {formatPercent(percent)}
  </span>
);
