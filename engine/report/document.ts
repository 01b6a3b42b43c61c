import type { TimeWindow, Track } from '../../display/track';
import type { Fact } from '../prose/facts';

export interface TableColumn {
  readonly title: string;
  readonly numeric?: boolean;
}

export interface TextTable {
  readonly columns: readonly TableColumn[];
  readonly rows: readonly (readonly string[])[];
}

/** A report as plain text and plot data. Each format's writer does its own escaping. */
export type Block =
  | { readonly kind: 'heading' | 'verdict' | 'note' | 'warning'; readonly text: string }
  | { readonly kind: 'tiles' | 'facts'; readonly facts: readonly Fact[] }
  | ({ readonly kind: 'table' } & TextTable)
  | {
      readonly kind: 'plots';
      readonly title: string;
      readonly window: TimeWindow;
      readonly tracks: readonly Track[];
    };

export interface ReportDocument {
  readonly title: string;
  readonly subtitle: string;
  readonly blocks: readonly Block[];
}

/** Of a report's plots, gutters included. It fits a printed page. */
export const PLOT_WIDTH = 920;
