/** Field values in the form in which they are compared and sorted. */
import { isIPv4, isIPv6 } from 'node:net';
import type { FieldInfo, FieldValue } from '../../dissectors/core/field';

/**
 * A whole number is a BigInt only past 53 bits, so that equal values are identical. An IPv4 address
 * is a number; other addresses are bytes.
 */
export type Comparable = NonNullable<FieldValue>;

export function narrowed(whole: bigint): number | bigint {
  const number = Number(whole);
  return Number.isSafeInteger(number) ? number : whole;
}

export const parseIpv4 = (text: string): number | undefined =>
  isIPv4(text) ? text.split('.').reduce((address, part) => address * 256 + Number(part), 0) : undefined;

export function parseIpv6(text: string): Uint8Array | undefined {
  if (!isIPv6(text)) return undefined;
  const digitsOf = (group: string): string =>
    parseIpv4(group)?.toString(16).padStart(8, '0') ?? (group && group.padStart(4, '0'));
  const [head, tail = ''] = text.split('::').map((half) => half.split(':').map(digitsOf).join(''));
  return Buffer.from(head.padEnd(32 - tail.length, '0') + tail, 'hex');
}

function parseAddress({ type }: FieldInfo, text: string): Comparable | undefined {
  if (type === 'ipv4') return parseIpv4(text);
  if (type === 'ipv6') return parseIpv6(text);
  return type === 'ether' ? Buffer.from(text.replaceAll(':', ''), 'hex') : undefined;
}

export function comparableOf(field: FieldInfo, value: FieldValue): Comparable {
  if (typeof value === 'number') {
    if (field.type === 'boolean') return value === 0 ? 0 : 1;
    return field.type === 'time' ? Math.round(value) : value;
  }
  if (typeof value === 'bigint') return narrowed(value);
  if (typeof value === 'string') return parseAddress(field, value) ?? value;
  return value ?? (field.type === 'string' ? '' : 1);
}

/** The shorter comes first, as in Wireshark 4.0. */
function compareBytes(a: Uint8Array, b: Uint8Array): number {
  if (a.length !== b.length) return a.length - b.length;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return a[i] - b[i];
  return 0;
}

/** Negative if `a` comes first; NaN for values that have no order between them. */
export function compareValues(a: Comparable, b: Comparable): number {
  if (a === b) return 0;
  if (typeof a === 'object' || typeof b === 'object')
    return typeof a === 'object' && typeof b === 'object' ? compareBytes(a, b) : NaN;
  if ((typeof a === 'string') !== (typeof b === 'string')) return NaN;
  return a < b ? -1 : a > b ? 1 : a <= b ? 0 : NaN;
}
