/** Names from a CSV file. */
import { parseIpv4 } from '../packets/comparable';
import type { Collector } from './collector';
import {
  columnsByContent,
  columnsByHeader,
  HEADER_ADVICE,
  isComment,
  isHeader,
  isValue,
  keyColumnsOf,
  type Columns,
  type Role,
} from './columns';
import { LineProblem, type Row } from './rows';
import {
  addressOf,
  quoted,
  requireAddress,
  requireId,
  RowProblem,
  thousandsMarkOf,
  type ThousandsMark,
} from './values';

/** A header, if there is one, and the rows below it. A file may have one for hosts and another for ports. */
interface Section {
  readonly header?: Row;
  readonly rows: Row[];
}

const hasData = ({ cells }: Row): boolean => cells.filter(Boolean).length >= 2 && cells.some(isValue);

function sectionsOf(rows: readonly Row[]): Section[] {
  const sections: Section[] = [{ rows: [] }];
  for (const row of rows) {
    if (isHeader(row)) sections.push({ header: row, rows: [] });
    else if (!isComment(row)) sections.at(-1)!.rows.push(row);
  }
  const [{ rows: above }, ...headed] = sections;
  if (headed.length === 0) return [{ rows: above.filter(hasData) }];
  checkIsTitle(above, headed[0].header!);
  return headed;
}

/** What stands above the first header is passed over, so it must not be rows that a sort put there. */
function checkIsTitle(rows: readonly Row[], header: Row): void {
  const keys = keyColumnsOf(header);
  const data = rows.filter((row) => hasData(row) && keys.some((index) => isValue(row.cells[index] ?? '')));
  if (data.length < 2 && !data[0]?.cells.some((cell) => addressOf(cell))) return;
  const [{ line, cells }] = data;
  throw new LineProblem(
    line,
    `${quoted(cells.join(', '))} stands above the header on line ${header.line}. Move the header to the top.`,
  );
}

/** What people put in a cell that has no value. */
const NOTHING = /^(-|–|—|n\/a|na|null|none|nan)$/i;

function readRow({ cells }: Row, columns: Columns, thousands: ThousandsMark, names: Collector): void {
  const all = (role: Role): string[] =>
    (columns[role] ?? []).map((index) => cells[index]).filter((cell) => cell && !NOTHING.test(cell));
  const one = (role: Role): string => all(role)[0] ?? '';
  const addresses = all('address').map(requireAddress);
  const node = one('node') && requireId(one('node'), 'node', thousands);
  const port = one('port') && requireId(one('port'), 'port', thousands);
  const name = one('name');
  if (addresses.length === 0 && !node && !port) {
    const lost = name || one('hostName') || one('portName') || one('nodeName');
    if (lost)
      throw new RowProblem(
        `${quoted(lost)} has no address, node id or port id. Fill one in, or remove the row.`,
      );
    return;
  }
  if (name && port && addresses.length > 0 && !one('hostName') && !one('portName')) {
    throw new RowProblem(
      `${quoted(name)} may name the address or the port. Head its column "host name" or "port name".`,
    );
  }
  // `name` is that of the most particular thing in the row that has no column of its own.
  const portName = port && (one('portName') || name);
  const spare = port && !one('portName') ? '' : name;
  const hostName = one('hostName') || spare;
  const nodeName = one('nodeName') || spare || (addresses.length === 0 ? one('hostName') : '');
  if (port && !node && columns.node && !nodeName) {
    throw new RowProblem(
      `Port ${port} has no node, as under a merged cell. Fill in the node’s id, or its name if the port’s id is unique by itself.`,
    );
  }
  for (const address of addresses) if (hostName || nodeName) names.host(address, hostName || nodeName);
  if (node && nodeName) names.node(node, nodeName);
  // sFlow knows a switch by its address.
  const agent = !nodeName && !hostName ? parseIpv4(addresses[0] ?? '') : undefined;
  const owner = node || names.idOfNode(nodeName) || String(agent ?? '');
  if (port && (portName || (nodeName && !owner))) names.port(owner, port, portName, nodeName);
}

/** A remark or a total beneath the table has text in one cell alone. */
function isRemark({ cells }: Row): boolean {
  const filled = cells.filter(Boolean);
  return (
    (filled.length === 1 && cells[0] !== '' && !isValue(filled[0])) || /^(grand )?totals?:?$/i.test(filled[0])
  );
}

/** A comma in a name or a number that was not quoted moves every later cell along. */
function checkWidth({ cells }: Row, header: Row): void {
  const extra = cells.slice(header.width).find(Boolean);
  if (extra && !extra.startsWith('#')) {
    throw new RowProblem(
      `${quoted(extra)} lies beyond the last column of the header. Quote a cell that holds the separator, or give the column a heading.`,
    );
  }
}

export function readTable(allRows: readonly Row[], separator: string, names: Collector): void {
  for (const section of sectionsOf(allRows)) {
    const { header } = section;
    const rows = section.rows.filter((row) => !isRemark(row));
    if (rows.length === 0) continue;
    const columns = header ? columnsByHeader(header, rows) : columnsByContent(rows);
    if (!header && !columns.address) refuseUnknownHeader(allRows, rows[0]);
    const idColumns = [...(columns.node ?? []), ...(columns.port ?? [])];
    const ids = rows.flatMap(({ cells }) => idColumns.map((index) => cells[index] ?? ''));
    const thousands = thousandsMarkOf(ids, separator);
    // A port may give its node by name, so the rows with a node's id come first.
    const lacksNode = ({ cells }: Row): number => Number(!columns.node?.some((index) => cells[index]));
    for (const row of columns.nodeName ? rows.toSorted((a, b) => lacksNode(a) - lacksNode(b)) : rows) {
      names.line = row.line;
      if (header) checkWidth(row, header);
      readRow(row, columns, thousands, names);
    }
  }
}

/** Numbers under headings that are not known might be ports, VLANs or racks. */
function refuseUnknownHeader(rows: readonly Row[], first: Row): void {
  const above = rows[rows.indexOf(first) - 1];
  if (!above || isComment(above) || above.cells.filter(Boolean).length < 2) return;
  throw new LineProblem(
    above.line,
    `The headings ${quoted(above.cells.join(', '))} are not known. ${HEADER_ADVICE}`,
  );
}
