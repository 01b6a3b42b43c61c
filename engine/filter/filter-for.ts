import { formatHexBytes } from '../../dissectors/core/addresses';
import { formatDate, printedValue, type TreeNode } from '../../dissectors/core/node';
import { MAX_FILTER_CHARACTERS } from './limits';
import { quote } from './quoting';

/** Leaves room to join the result to another filter. */
const MAX_LITERAL_CHARACTERS = MAX_FILTER_CHARACTERS / 2;

function literalFor(node: TreeNode): string | undefined {
  const { field, value } = node;
  if (value === undefined || field.type === 'none' || field.type === 'protocol') return undefined;
  if (value instanceof Uint8Array) return value.length > 0 ? formatHexBytes(value, ':') : '""';
  if (typeof value === 'string') return field.type === 'string' ? quote(value) : value;
  if (typeof value === 'number' && !Number.isFinite(value)) return undefined;
  if (field.type === 'double') return String(value);
  if (field.type !== 'date')
    return printedValue({
      ...node,
      field: { ...field, print: undefined, hex: value < 0 ? undefined : field.hex },
    });
  const date = formatDate(BigInt(value));
  return date.endsWith('UTC') ? quote(date) : undefined;
}

/** What "Apply as Filter" gives: the field with this value, or the field alone where no value can be written. */
export function filterFor(node: TreeNode): string | undefined {
  const { name } = node.field;
  if (!/^\w[\w-]*(\.[\w-]+)*$/.test(name)) return undefined;
  const literal = literalFor(node);
  return literal === undefined || literal.length > MAX_LITERAL_CHARACTERS ? name : `${name} == ${literal}`;
}
