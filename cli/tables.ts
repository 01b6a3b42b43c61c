/** The `flows` and `episodes` commands. */
import { EPISODE_KEYS, FLOW_KEYS } from '../engine/report/csv-columns';
import { csvPieces, episodeRows, flowRows, jsonPieces } from '../engine/report/data';
import {
  episodeColumns,
  episodeFlowColumn,
  flowColumns,
  tableOf,
  type ColumnSpec,
} from '../engine/report/tables';
import { registryOf, withCapture, type CommonOptions } from './analyse';
import { print, tableLines } from './output';

export interface TableOptions extends CommonOptions {
  readonly format: 'table' | 'json' | 'csv';
  readonly flow?: number;
}

export function printRows<Row>(
  { format }: TableOptions,
  name: string,
  rows: Iterable<Row>,
  keys: readonly (keyof Row & string)[],
  columns: readonly ColumnSpec<Row>[],
): Promise<void> {
  if (format === 'json') return print(jsonPieces({}, { [name]: rows }));
  return print(format === 'csv' ? csvPieces(keys, rows) : tableLines(tableOf(columns, rows)));
}

export function listFlows(files: string[], options: TableOptions): Promise<void> {
  return withCapture(files, { registry: registryOf(options) }, (figures) =>
    printRows(options, 'flows', flowRows(figures), FLOW_KEYS, flowColumns),
  );
}

export function listEpisodes(files: string[], options: TableOptions): Promise<void> {
  return withCapture(files, { registry: registryOf(options) }, (figures) => {
    const rows = episodeRows(
      figures,
      options.flow === undefined ? undefined : figures.requireFlow(options.flow),
    );
    return printRows(options, 'episodes', rows, EPISODE_KEYS, [episodeFlowColumn, ...episodeColumns]);
  });
}
