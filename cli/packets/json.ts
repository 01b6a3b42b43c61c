/** `-T json`, in tshark's shape. It repeats keys, so it cannot be built as an object. */
import { formatHexBytes } from '../../dissectors/core/addresses';
import type { FieldInfo } from '../../dissectors/core/field';
import { printedValue, type TreeNode } from '../../dissectors/core/node';
import type { DissectedFrame } from '../../engine/packets/inspector';

/** An object's members in order. */
export class Members {
  readonly list: [string, Json][] = [];

  add(key: string, value: Json): this {
    this.list.push([key, value]);
    return this;
  }

  /** A repeated key becomes one, with the list of its values. */
  merged(): Members {
    const byKey = new Map<string, Json[]>();
    for (const [key, value] of this.list) {
      if (!byKey.has(key)) byKey.set(key, []);
      byKey.get(key)!.push(value);
    }
    const merged = new Members();
    for (const [key, values] of byKey) merged.add(key, values.length === 1 ? values[0] : values);
    return merged;
  }
}

type Json = string | number | null | Members | Json[];

/** JSON leaves these as they are, but a terminal acts on them. */
const UNESCAPED_CONTROLS = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

const scalarText = (value: string | number | null): string =>
  JSON.stringify(value).replace(
    UNESCAPED_CONTROLS,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

function jsonText(value: Json, indent: string): string {
  if (value === null || typeof value !== 'object') return scalarText(value);
  const inner = `${indent}  `;
  const [open, close, items] = Array.isArray(value)
    ? ['[', ']', value.map((item) => jsonText(item, inner))]
    : ['{', '}', value.list.map(([key, item]) => `${scalarText(key)}: ${jsonText(item, inner)}`)];
  return items.length === 0
    ? open + close
    : `${open}\n${inner}${items.join(`,\n${inner}`)}\n${indent}${close}`;
}

/** One element of the top-level list. `day` is the packet's date. */
export function packetJson(day: string, layers: Members): string {
  const packet = new Members()
    .add('_index', `packets-${day}`)
    .add('_type', 'doc')
    .add('_score', null)
    .add('_source', new Members().add('layers', layers));
  return `  ${jsonText(packet, '  ')}`;
}

/** Wireshark 4.0's numbers for field types. An integer's is that of its 8-bit form. */
const TYPE_NUMBERS: Readonly<Record<FieldInfo['type'], number>> = {
  none: 0,
  protocol: 1,
  boolean: 2,
  uint: 4,
  uint64: 11,
  int: 12,
  double: 23,
  date: 24,
  time: 25,
  string: 26,
  ether: 29,
  bytes: 30,
  ipv4: 32,
  ipv6: 33,
  framenum: 35,
};

/** For `-x`: the bytes, their place and length, the mask of the field's bits, and its type. */
function rawOf({ field, buffer, start, length, bits }: TreeNode, frame: DissectedFrame): Json {
  const isInteger = field.type === 'uint' || field.type === 'int';
  const type = TYPE_NUMBERS[field.type] + (isInteger ? Math.min(length, 4) - 1 : 0);
  if (!bits)
    return [
      formatHexBytes(frame.buffers[buffer].bytes.subarray(start, start + length)),
      start,
      length,
      0,
      type,
    ];
  const mask = (2 ** bits.count - 1) * 2 ** (length * 8 - bits.before - bits.count);
  return [bits.raw.toString(16).toUpperCase(), start, length, mask, type];
}

/** These only group others. tshark has no field for them, and keys them by their text, which repeats less. */
const KEYED_BY_TEXT = new Set(['dns.section', 'dns.question', 'dns.record']);

export interface JsonStyle {
  readonly withBytes: boolean;
  readonly mergeKeys: boolean;
}

export function treeMembers(nodes: readonly TreeNode[], frame: DissectedFrame, style: JsonStyle): Members {
  const members = new Members();
  for (const node of nodes) {
    const { field, value, children } = node;
    const inside = children.length > 0 ? treeMembers(children, frame, style) : undefined;
    if (style.withBytes && node.length > 0) members.add(`${field.name}_raw`, rawOf(node, frame));
    if (value === undefined || field.type === 'none' || field.type === 'protocol') {
      const key = KEYED_BY_TEXT.has(field.name) ? (node.text ?? field.title) : field.name;
      members.add(key, inside ?? (field.type === 'protocol' ? (node.text ?? field.title) : ''));
      continue;
    }
    const text =
      value instanceof Uint8Array && !field.print ? formatHexBytes(value, ':') : printedValue(node);
    members.add(field.name, text);
    if (inside) members.add(`${field.name}_tree`, inside);
    for (const name of field.also ?? [])
      (field.type === 'ether' && inside ? inside : members).add(name, text);
  }
  return style.mergeKeys ? members.merged() : members;
}
