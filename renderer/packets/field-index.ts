import type { FieldNode } from '../../engine/api/types';

/** A field with a key that the same field has in other packets too, so that a selection carries over. */
export interface KeyedField extends Omit<FieldNode, 'children'> {
  readonly key: string;
  readonly parent?: KeyedField;
  readonly children: KeyedField[];
}

export interface FieldIndex {
  readonly roots: KeyedField[];
  /** In the order of the tree. */
  readonly byKey: ReadonlyMap<string, KeyedField>;
}

export function indexFields(tree: readonly FieldNode[]): FieldIndex {
  const byKey = new Map<string, KeyedField>();
  function keyed(nodes: readonly FieldNode[], parent?: KeyedField): KeyedField[] {
    const seen = new Map<string, number>();
    return nodes.map((node) => {
      seen.set(node.name, (seen.get(node.name) ?? 0) + 1);
      const key = `${parent?.key ?? ''}/${node.name}#${seen.get(node.name)}`;
      const field: KeyedField = { ...node, key, parent, children: [] };
      byKey.set(key, field);
      field.children.push(...keyed(node.children, field));
      return field;
    });
  }
  return { roots: keyed(tree), byKey };
}

export const covers = (field: KeyedField | undefined, buffer: number, offset: number): boolean =>
  field?.buffer === buffer && offset >= field.start && offset < field.start + field.length;

/** The shortest field on a byte; of several, the first, unless it is only a protocol's heading. */
export function fieldAt({ byKey }: FieldIndex, buffer: number, offset: number): KeyedField | undefined {
  const candidates = [...byKey.values()].filter((field) => covers(field, buffer, offset));
  return candidates.toSorted((a, b) => a.length - b.length || Number(!a.parent) - Number(!b.parent))[0];
}

export const ancestorsOf = ({ parent }: KeyedField): KeyedField[] =>
  parent ? [...ancestorsOf(parent), parent] : [];
