/** Reads the user's names from a hosts file or a CSV file, and keeps them as JSON. */
import { z } from 'zod';
import { escapeControls } from '../../display/escape';
import { UsageError } from '../support/errors';
import { Collector } from './collector';
import { HEADER_ADVICE, isComment, isHeader, isValue } from './columns';
import { isHostsLine, readHostsFile, wordsOf } from './hosts-file';
import { Names } from './names';
import { cleanCell, declaredSeparator, LineProblem, MAX_COLUMNS, rowsOf, SEPARATORS, type Row } from './rows';
import { readTable } from './table';
import { textOf } from './text';
import { RowProblem } from './values';

export const MAX_NAMES_BYTES = 16 * 2 ** 20;
export const MAX_NAMES_LINES = 250_000;
const MAX_LINE_CHARACTERS = 20_000;
/** The lines, other than blank ones, from which the kind of file and its separator are told. */
const SNIFFED_LINES = 200;

const roughRows = (lines: readonly string[], separator: string): Row[] =>
  lines.map((line) => ({
    line: 0,
    width: 0,
    cells: line.replaceAll('"', '').split(separator, MAX_COLUMNS).map(cleanCell),
  }));

/** Undefined for a hosts file. A header settles the separator; else it is the one that sets most keys apart. */
function separatorOf(lines: readonly string[], fileName: string): string | undefined {
  const head = lines.filter((line) => /[\p{L}\d]/u.test(line)).slice(0, SNIFFED_LINES);
  const tables = SEPARATORS.map((separator) => ({ separator, rows: roughRows(head, separator) }));
  const headed = tables.find(({ rows }) => rows.some((row) => isHeader(row) && !isComment(row)));
  if (headed) return headed.separator;
  const scores = tables.map(
    ({ rows }) => rows.filter(({ cells }) => cells.length > 1 && cells.some(isValue)).length,
  );
  // Of equals the later wins, as commas are the likeliest to be inside cells.
  const best = scores.lastIndexOf(Math.max(...scores));
  const hostsLines = head.map(wordsOf).filter(isHostsLine).length;
  const isSheet = /\.(csv|tsv)$/i.test(fileName) && scores[best] > 0;
  return hostsLines > 0 && hostsLines >= scores[best] && !isSheet ? undefined : SEPARATORS[best];
}

function collect(text: string, fileName: string, names: Collector): void {
  const lines = text.split('\n', MAX_NAMES_LINES + 2);
  if (lines.length - Number(lines.at(-1) === '') > MAX_NAMES_LINES)
    throw new LineProblem(MAX_NAMES_LINES + 1, `A file of names has at most ${MAX_NAMES_LINES} lines.`);
  const long = lines.findIndex((line) => line.length > MAX_LINE_CHARACTERS);
  if (long >= 0) throw new LineProblem(long + 1, `A line has at most ${MAX_LINE_CHARACTERS} characters.`);
  const separator = declaredSeparator(text) ?? separatorOf(lines, fileName);
  if (separator === undefined) readHostsFile(lines, names);
  else readTable(rowsOf(text, separator), separator, names);
}

/** Throws a `UsageError` that names the line, the value and the fix. */
export function parseNames(bytes: Uint8Array, fileName: string): Names {
  const shownName = escapeControls(fileName);
  if (bytes.length > MAX_NAMES_BYTES)
    throw new UsageError(
      `${shownName} is larger than ${MAX_NAMES_BYTES / 2 ** 20} MiB, the limit for names.`,
    );
  const collector = new Collector();
  try {
    collect(textOf(bytes, shownName), fileName, collector);
  } catch (error) {
    if (!(error instanceof RowProblem)) throw error;
    const line = error instanceof LineProblem ? error.line : collector.line;
    throw new UsageError(`${shownName}, line ${line}: ${escapeControls(error.message)}`);
  }
  if (collector.names.size === 0)
    throw new UsageError(
      `${shownName} holds no names. It must be a hosts file or a CSV file. ${HEADER_ADVICE}`,
    );
  return collector.names;
}

export const namesSchema = z.object({
  hosts: z.record(z.string(), z.string()).default({}),
  nodes: z.record(z.string(), z.string()).default({}),
  interfaces: z.record(z.string(), z.object({ name: z.string(), node: z.string().optional() })).default({}),
});
export type NamesJson = z.infer<typeof namesSchema>;

export const namesToJson = ({ hosts, nodes, interfaces }: Names): NamesJson => ({
  hosts: Object.fromEntries(hosts),
  nodes: Object.fromEntries(nodes),
  interfaces: Object.fromEntries(interfaces),
});

export function namesFromJson(json: unknown): Names {
  const { data } = namesSchema.safeParse(json);
  if (!data) throw new UsageError('The saved names are damaged. Import them again.');
  const names = new Names();
  for (const [address, name] of Object.entries(data.hosts)) names.hosts.set(address, name);
  for (const [id, name] of Object.entries(data.nodes)) names.nodes.set(id, name);
  for (const [key, entry] of Object.entries(data.interfaces)) names.interfaces.set(key, entry);
  return names;
}
