/** Splits text into rows of cells, by whichever separator it was saved with. */
import { CsvError, parse } from 'csv-parse/sync';
import { RowProblem } from './values';

export interface Row {
  /** Counted from 1. */
  readonly line: number;
  readonly cells: readonly string[];
  /** With the empty cells at its end. */
  readonly width: number;
}

export const SEPARATORS: readonly string[] = [',', ';', '\t', '|'];
/** Excel's first line, which names the separator. */
const SEPARATOR_LINE = /^"?sep=(.)"?[^\n]*/i;

export const declaredSeparator = (text: string): string | undefined => SEPARATOR_LINE.exec(text)?.[1];

export class LineProblem extends RowProblem {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

/** Takes off what keeps a spreadsheet from reading a cell as a number: `="…"`, or an apostrophe before a digit. */
export const cleanCell = (cell: string): string =>
  /^[\w.:/-]*$/.test(cell)
    ? cell
    : cell
        .replace(/[\u200b\u200e\u200f]/g, '')
        .replace(/\s+/g, ' ')
        .trim()
        .replace(/^="(.*)"$/, '$1')
        .replace(/^'(?=\d)/, '')
        .normalize();

export const MAX_COLUMNS = 200;

/** Rows without a value are left out, as are the empty cells that end a row. */
export function rowsOf(text: string, separator: string): Row[] {
  const rows: Row[] = [];
  let linesRead = 0;
  function add(record: readonly string[], line: number): null {
    const cells = record.slice(0, record.findLastIndex(Boolean) + 1).map(cleanCell);
    if (cells.length > MAX_COLUMNS) throw new LineProblem(line, `A row has at most ${MAX_COLUMNS} columns.`);
    if (cells.some(Boolean)) rows.push({ line, cells, width: record.length });
    linesRead = line;
    return null;
  }
  // A quote in a comment must not open a cell.
  const plain = text
    .replace(SEPARATOR_LINE, '')
    .replace(/^ *#.*/gm, (comment) => comment.replaceAll('"', ''));
  // The parser is several times slower, above all where rows differ in width, so it is kept for quotes.
  if (!plain.includes('"')) {
    plain.split('\n').forEach((line, index) => add(line.split(separator), index + 1));
    return rows;
  }
  try {
    parse(plain, {
      delimiter: separator,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      skip_empty_lines: true,
      on_record: (record: string[], { lines }) => add(record, lines),
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new LineProblem(linesRead + 1, 'A quotation mark is not closed. Close it, or take it out.');
  }
  return rows;
}
