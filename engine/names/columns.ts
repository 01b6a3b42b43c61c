/** Works out what each column of a table of names holds. */
import { LineProblem, type Row } from './rows';
import { addressOf, isCellError, looksLikeId, quoted } from './values';

export type Role = 'address' | 'node' | 'port' | 'name' | 'hostName' | 'nodeName' | 'portName';
/** Only addresses may have several columns, as for IPv4 and IPv6. */
export type Columns = Partial<Record<Role, number[]>>;

const NODE = '(node|switch|device|router|agent)';
const PORT = '((egress|ingress|out|output)?(port|interface|intf|iface|if)|oif)';
const ID = '(id|index|idx|number|num|no|nr)';

/** A bare `switch`, `interface` or `host` may head ids or names, so its cells decide between two roles. */
const HEADINGS: readonly (readonly [pattern: RegExp, role: Role, forText?: Role])[] = [
  [/^(host)?((ip|ipv4|ipv6|mac)(addr|address)?|addr|address)$/, 'address'],
  [new RegExp(`^${NODE}(${ID}|ip|address)$`), 'node'],
  [new RegExp(`^${PORT}${ID}$`), 'port'],
  [new RegExp(`^${NODE}$`), 'node', 'nodeName'],
  [new RegExp(`^${PORT}$`), 'port', 'portName'],
  [/^(host|server)$/, 'address', 'hostName'],
  [new RegExp(`^(${NODE}|sys)name$`), 'nodeName'],
  [new RegExp(`^${PORT}name$`), 'portName'],
  [/^((host|server|dns)name|fqdn)$/, 'hostName'],
  [/^(name|label)$/, 'name'],
];

const KEY_ROLES: readonly Role[] = ['address', 'node', 'port'];

/** Case, spaces, punctuation and a remark in brackets do not count. */
function headingOf(cell: string): (typeof HEADINGS)[number] | undefined {
  const word = cell.toLowerCase().replace(/\([^()]*\)|[^\p{L}\d]/gu, '');
  return HEADINGS.find(([pattern]) => pattern.test(word));
}

export const isValue = (cell: string): boolean => looksLikeId(cell) || addressOf(cell) !== undefined;

export const keyColumnsOf = ({ cells }: Row): number[] =>
  cells.flatMap((cell, index) => (KEY_ROLES.includes(headingOf(cell)?.[1] ?? 'name') ? index : []));

export const isHeader = (row: Row): boolean =>
  !row.cells.some(isValue) && row.cells.filter(headingOf).length >= 2 && keyColumnsOf(row).length > 0;

export const isComment = ({ cells }: Row): boolean => /^(#|\/\/)/.test(cells[0]) && !isCellError(cells[0]);

export const HEADER_ADVICE =
  'Put a header above the rows, with columns out of: address, node, port, name, node name.';

export function columnsByHeader(header: Row, rows: readonly Row[]): Columns {
  const columns: Columns = {};
  header.cells.forEach((cell, index) => {
    const [, usual, forText] = headingOf(cell) ?? [];
    if (!usual) return;
    const filled = rows.map(({ cells }) => cells[index]).filter(Boolean);
    if (filled.length === 0) return;
    const role = forText && !filled.some(isValue) ? forText : usual;
    const [earlier] = (columns[role] ??= []);
    if (earlier !== undefined && role !== 'address') {
      const both = `${quoted(header.cells[earlier])} and ${quoted(cell)}`;
      throw new LineProblem(header.line, `The columns ${both} mean the same. Remove or rename one.`);
    }
    columns[role].push(index);
  });
  return columns;
}

/** Without a header, only tables that can be read in one way are taken. */
export function columnsByContent(rows: readonly Row[]): Columns {
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const [addresses, ids, texts]: number[][] = [[], [], []];
  for (let index = 0; index < width; index++) {
    const filled = rows.map(({ cells }) => cells[index]).filter(Boolean);
    if (filled.length === 0) continue;
    const isAddress = filled.some((cell) => addressOf(cell) !== undefined);
    (filled.filter(isValue).length * 2 < filled.length ? texts : isAddress ? addresses : ids).push(index);
  }
  const keys = [...addresses, ...ids].toSorted((a, b) => a - b);
  if (texts.length === 1) {
    if (addresses.length > 0 && ids.length === 0) return { address: addresses, name: texts };
    if (keys.length === 1) return { node: keys, name: texts };
    if (keys.length === 2 && addresses.length === 0) return { node: [keys[0]], port: [keys[1]], name: texts };
  }
  const [{ line, cells }] = rows;
  throw new LineProblem(
    line,
    `It is not clear what the columns of ${quoted(cells.join(', '))} are. ${HEADER_ADVICE}`,
  );
}
