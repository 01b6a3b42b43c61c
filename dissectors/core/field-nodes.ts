import { applies, endByte, fieldOf, isNumeric, type Header, type Layout, type PlacedField } from './layout';
import { generatedNode, type TreeNode } from './node';
import type { Packet } from './packet';
import { readBits, readField } from './read';

function wireNode(field: PlacedField, header: Header, packet: Packet, buffer: number): TreeNode | undefined {
  const start = header.start + (field.bitOffset >> 3);
  const end = field.bits === 0 ? header.payloadStart : header.start + endByte(field);
  if (end > header.limit || end <= start) return undefined;
  const fillsBytes = !isNumeric(field) || field.bits === (end - start) * 8;
  return {
    field,
    value: readField(field, packet.bytes, header.start, end),
    buffer,
    start: start - packet.start,
    length: end - start,
    children: [],
    bits: fillsBytes
      ? undefined
      : { before: field.bitOffset & 7, count: field.bits, raw: readBits(field, packet.bytes, header.start) },
  };
}

const contains = (outer: PlacedField, inner: PlacedField): boolean =>
  inner.bitOffset >= outer.bitOffset &&
  inner.bitOffset + inner.bits <= outer.bitOffset + outer.bits &&
  inner.bits > 0;

/** The nodes of as many of a header's fields as were captured. One that lies inside another is its child. */
export function fieldNodes(layout: Layout, header: Header, packet: Packet, buffer: number): TreeNode[] {
  const nodes: TreeNode[] = [];
  const enclosing: { field: PlacedField; children: TreeNode[] }[] = [];
  const valueOf = (key: string): number => {
    const field = fieldOf(layout, key);
    return endByte(field) <= header.captured ? readBits(field, packet.bytes, header.start) : NaN;
  };
  for (const field of layout.fields) {
    const node = applies(field, valueOf) && wireNode(field, header, packet, buffer);
    if (!node || field.shownIf?.(node.value as number) === false) continue;
    while (enclosing.length > 0 && !contains(enclosing.at(-1)!.field, field)) enclosing.pop();
    const siblings = enclosing.at(-1)?.children ?? nodes;
    siblings.push(node);
    if (!field.hidden) enclosing.push({ field, children: node.children });
    for (const derived of layout.derived) {
      const value = derived.after === field.key && header.present ? derived.value(header, packet) : undefined;
      if (value === undefined) continue;
      siblings.push(generatedNode(derived, value, { buffer, start: node.start, length: node.length }));
    }
  }
  return nodes;
}
