/** What a checked term becomes: a type, and a closure that gives its values in a frame. */
import type { FieldType } from '../../dissectors/core/field';
import type { CatalogueEntry } from '../packets/catalogue';
import type { Comparable } from '../packets/comparable';
import { UsageError } from '../support/errors';
import { MAX_COMBINATIONS } from './limits';

export type ValueType = Exclude<FieldType, 'uint' | 'int' | 'uint64' | 'framenum'> | 'integer';

/** The first `count` of `values` hold. Lists are reused, so that a frame allocates none. */
export interface Values {
  readonly count: number;
  readonly values: readonly Comparable[];
}

export interface Occurrences extends Values {
  /** Of each value: which of its protocol's layers holds it, from 1. */
  readonly layers: readonly number[];
}

/** One frame's fields, each by its place in the filter's requests. */
export interface Frame {
  get(request: number): Occurrences;
  getSelected(request: number): Occurrences;
}

export interface Operand {
  readonly type: ValueType;
  readonly read: (frame: Frame) => Values;
  /** The field whose value names and width apply to a literal on the other side. */
  readonly field?: CatalogueEntry;
  /** The value, if it is the same in every frame. */
  readonly constant?: Comparable;
  /** For a subnet, which `constant` begins: its last address. */
  readonly last?: Comparable;
}

/** What a literal is read as. */
export type Expectation = Pick<Operand, 'type' | 'field'>;

const TYPE_NAMES: Readonly<Record<ValueType, string>> = {
  integer: 'a whole number',
  double: 'a number',
  boolean: 'a flag',
  time: 'a duration',
  date: 'a date',
  ether: 'a MAC address',
  ipv4: 'an IPv4 address',
  ipv6: 'an IPv6 address',
  bytes: 'a string of bytes',
  string: 'text',
  protocol: 'a protocol',
  none: 'a label with no value',
};

export const describeType = (type: ValueType): string => TYPE_NAMES[type];

export const valueTypeOf = (type: FieldType): ValueType =>
  type === 'uint' || type === 'int' || type === 'uint64' || type === 'framenum' ? 'integer' : type;

export const isNumber = (type: ValueType): boolean => type === 'integer' || type === 'double';
export const isBytes = (type: ValueType): boolean =>
  type === 'bytes' || type === 'ether' || type === 'protocol';

export function areComparable(a: ValueType, b: ValueType): boolean {
  const isScalar = (type: ValueType): boolean => isNumber(type) || type === 'boolean';
  return a === b || (isScalar(a) && isScalar(b)) || (isBytes(a) && isBytes(b));
}

export class ValueList implements Values {
  count = 0;
  readonly values: Comparable[] = [];

  add(value: Comparable | undefined): void {
    if (value !== undefined) this.values[this.count++] = value;
  }
}

export function constantOperand(
  type: ValueType,
  constant: Comparable | undefined,
  last?: Comparable,
): Operand {
  const list = new ValueList();
  list.add(constant);
  return { type, constant, last, read: () => list };
}

/** `fill` adds a frame's values to an empty list. */
export function listing(type: ValueType, fill: (frame: Frame, list: ValueList) => void): Operand {
  const list = new ValueList();
  const read = (frame: Frame): Values => {
    list.count = 0;
    fill(frame, list);
    return list;
  };
  return { type, read };
}

/** A value for which `change` gives undefined is dropped. */
export function mapped(
  inner: Operand,
  type: ValueType,
  change: (value: Comparable) => Comparable | undefined,
): Operand {
  if (inner.constant !== undefined) return constantOperand(type, change(inner.constant));
  const { read } = inner;
  return listing(type, (frame, list) => {
    const { count, values } = read(frame);
    for (let i = 0; i < count; i++) list.add(change(values[i]));
  });
}

export function combined(
  left: Operand,
  right: Operand,
  type: ValueType,
  combine: (a: Comparable, b: Comparable) => Comparable | undefined,
): Operand {
  const { constant } = right;
  if (constant !== undefined) return mapped(left, type, (value) => combine(value, constant));
  return listing(type, (frame, list) => {
    const a = left.read(frame);
    const b = right.read(frame);
    if (a.count * b.count > MAX_COMBINATIONS)
      throw new UsageError(
        `The filter’s arithmetic gives more than ${MAX_COMBINATIONS} values for one frame.`,
      );
    for (let i = 0; i < a.count; i++)
      for (let j = 0; j < b.count; j++) list.add(combine(a.values[i], b.values[j]));
  });
}

/** An address or text as its bytes. Any other number has none. */
export function bytesOf(value: Comparable): Uint8Array {
  if (typeof value === 'object') return value;
  if (typeof value === 'number') return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
  return Buffer.from(String(value));
}

export const hasBytes = (type: ValueType): boolean =>
  isBytes(type) || type === 'string' || type === 'ipv4' || type === 'ipv6';

export const asBuffer = (bytes: Uint8Array): Buffer =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
