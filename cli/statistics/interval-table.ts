/** The box that `-z io,stat` prints. */
import { escapeControls } from '../../display/escape';
import { clockText, hasDate, isClockFormat, secondsText, type TimeFormat } from '../time-format';

export interface IntervalColumn {
  readonly label: string;
  /** Two for frames and bytes, otherwise one. */
  readonly titles: readonly string[];
  cells(row: number): string[];
}

export interface Intervals {
  readonly count: number;
  readonly lengthNs: number;
  readonly durationNs: number;
  /** One interval covers the capture, because it was asked to or is too long. */
  readonly isWhole: boolean;
  readonly firstEpochNs: bigint | undefined;
}

const centred = (text: string, width: number): string =>
  text.padStart(Math.ceil((width + text.length) / 2)).padEnd(width);

function rounded(ns: number, decimals: number): string {
  const step = 10 ** (9 - decimals);
  return secondsText(Math.round(ns / step) * step, decimals);
}

/** As many as the interval has. A fabric's capture may be over in microseconds, which three would hide. */
function decimalsOf({ lengthNs, durationNs, isWhole }: Intervals): number {
  if (!isWhole) return secondsText(lengthNs % 1e9, 9).replace(/0+$/, '').length - 2;
  if (durationNs >= 10e9) return 1;
  return durationNs > 0 && durationNs < 1e6 ? 9 : 3;
}

/** The first column's heading, and a way to get its cells. All have one width, their margins included. */
function timeColumn(
  intervals: Intervals,
  format: TimeFormat,
  digits: number,
  decimals: number,
): [string, (row: number) => string] {
  const { count, lengthNs, durationNs, firstEpochNs } = intervals;
  if (isClockFormat(format) && firstEpochNs !== undefined) {
    const title = hasDate(format) ? ' Date and time'.padEnd(21) : ' Time'.padEnd(10);
    // Whole seconds would give several rows one time.
    const places = lengthNs < 1e9 ? decimals : 0;
    const text = (row: number): string =>
      ` ${clockText(firstEpochNs + BigInt(row) * BigInt(lengthNs), format, places)} `;
    const width = Math.max(title.length, text(0).length);
    return [title.padEnd(width), (row) => text(row).padEnd(width)];
  }
  const side = decimals > 0 ? digits + 1 + decimals : Math.max(2, digits);
  const width = 2 * side + 6;
  const edge = (ns: number, places = side): string => rounded(ns, decimals).padStart(places);
  function text(row: number): string {
    const isLast = row === count - 1;
    const endNs = isLast ? durationNs : (row + 1) * lengthNs;
    const end = decimals > 0 ? edge(endNs) : isLast ? 'Dur' : edge(endNs, digits);
    return ` ${edge(row * lengthNs)} <> ${end}`.padEnd(width);
  }
  return [' Interval'.padEnd(width), text];
}

export function* intervalLines(
  intervals: Intervals,
  columns: readonly IntervalColumn[],
  format: TimeFormat,
): Generator<string> {
  const decimals = decimalsOf(intervals);
  const duration = rounded(intervals.durationNs, decimals || 6);
  const digits = duration.indexOf('.');
  const [timeTitle, timeOf] = timeColumn(intervals, format, digits, decimals);
  const titles = columns.flatMap((column) => column.titles);
  const cellsOf = (row: number): string[] => columns.flatMap((column) => column.cells(row));
  const widths = titles.map((title) => title.length);
  for (let row = 0; row < intervals.count; row++)
    cellsOf(row).forEach((cell, index) => (widths[index] = Math.max(widths[index], cell.length)));
  const tableLine = (first: string, cells: string[]): string =>
    `|${first}|${cells.map((cell) => ` ${cell} |`).join('')}`;
  const titleLine = tableLine(
    timeTitle,
    titles.map((title, index) => centred(title, widths[index])),
  );
  const labels = columns.map(
    ({ label }, index) =>
      `${index === 0 ? 'Col' : '   '}${String(index + 1).padStart(2)}: ${escapeControls(label)}`,
  );

  let width = Math.max(
    titleLine.length,
    digits + 25 + (intervals.isWhole ? 7 : decimals),
    ...labels.map((label) => label.length + 4),
  );
  // The two right-hand borders would touch.
  if (width === titleLine.length + 1) width++;
  const boxed = (line: string): string => (line.length === width ? line : `${line.padEnd(width - 1)}|`);
  const interval = rounded(intervals.lengthNs, decimals).padStart(decimals > 0 ? duration.length : digits);
  let next = 0;
  const numbers = columns.map((column, index) => {
    const span = column.titles.reduce((sum) => sum + widths[next++] + 3, -1);
    return `${String(index + 1).padEnd(span)}|`;
  });

  yield* ['', '='.repeat(width)];
  for (const text of [
    'IO Statistics',
    '',
    `Duration: ${duration} secs`,
    `Interval: ${interval} secs`,
    '',
    ...labels,
  ])
    yield boxed(`| ${text}`);
  yield `|${'-'.repeat(width - 2)}|`;
  yield boxed(`|${' '.repeat(timeTitle.length)}|${numbers.join('')}`);
  yield boxed(titleLine);
  yield boxed(`|${'-'.repeat(titleLine.length - 2)}|`);
  for (let row = 0; row < intervals.count; row++)
    yield boxed(
      tableLine(
        timeOf(row),
        cellsOf(row).map((cell, index) => cell.padStart(widths[index])),
      ),
    );
  yield '='.repeat(width);
}
