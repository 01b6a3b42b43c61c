/** The `fields` command. */
import type { FieldInfo } from '../dissectors/core/field';
import { declarationsOf, fieldCatalogue, type CatalogueEntry } from '../engine/packets/catalogue';
import type { ColumnSpec } from '../engine/report/tables';
import { UsageError } from '../engine/support/errors';
import { registryOf } from './analyse';
import { printRows, type TableOptions } from './tables';

interface FieldRow {
  name: string;
  type: FieldInfo['type'];
  title: string;
  unit: string | null;
  severity: string | null;
  /** The names of an enumeration's values. */
  values: FieldInfo['names'] | null;
}

const KEYS = ['name', 'type', 'title', 'unit', 'severity'] as const;

const COLUMNS: readonly ColumnSpec<FieldRow>[] = [
  { title: 'Name', text: ({ name }) => name },
  { title: 'Type', text: ({ type }) => type },
  { title: 'Title', text: ({ title, unit }) => (unit ? `${title} (${unit})` : title) },
];

function rowOf(name: string, entry: CatalogueEntry): FieldRow {
  const { type, unit = null, severity = null, names = null } = entry;
  // A name such as `udp.port` stands for several fields.
  const title = [...new Set(declarationsOf(entry).map((field) => field.title))].join(' / ');
  return { name, type, title, unit, severity, values: names };
}

export function listFields(prefix: string, options: TableOptions): Promise<void> {
  const rows = [...fieldCatalogue(registryOf(options).protocols)]
    .filter(([name]) => name.startsWith(prefix))
    .map(([name, entry]) => rowOf(name, entry))
    .toSorted((a, b) => (a.name < b.name ? -1 : 1));
  if (rows.length === 0) throw new UsageError(`No field’s name begins with "${prefix}".`);
  return printRows(options, 'fields', rows, KEYS, COLUMNS);
}
