import { formatIpv4, formatIpv6, formatMac } from './addresses';
import type { FieldDisplay, FieldInfo, FieldType, FieldValue } from './field';
import type { Packet } from './packet';
import type { PartSink } from './protocol';
import { readText } from './read';

/** A field that no layout places, for a protocol's `values`. */
export function valueField(name: string, title: string, type: FieldType, display?: FieldDisplay): FieldInfo {
  return { ...display, name, title, type };
}

const ADDRESSES: Partial<
  Record<FieldType, { bytes: number; format(bytes: Uint8Array, at: number): string }>
> = {
  ether: { bytes: 6, format: formatMac },
  ipv4: { bytes: 4, format: formatIpv4 },
  ipv6: { bytes: 16, format: formatIpv6 },
};

function readValue(type: FieldType, bytes: Uint8Array, start: number, end: number): FieldValue {
  const address = ADDRESSES[type];
  if (address) return end - start === address.bytes ? address.format(bytes, start) : undefined;
  if (type === 'string') return readText(bytes, start, end);
  const own = bytes.subarray(start, end);
  return type === 'bytes' ? own : own.reduce((number, byte) => number * 256 + byte, 0);
}

/**
 * Reads an address, text, bytes or a big-endian number by its field's type, adds it and returns it.
 * Nothing is added unless all of it lies before `limit`.
 */
export function addValue(
  sink: PartSink,
  packet: Packet,
  field: FieldInfo,
  [start, length]: readonly [start: number, length: number],
  limit: number,
): FieldValue {
  if (length <= 0 || start + length > limit) return undefined;
  const value = readValue(field.type, packet.bytes, start, start + length);
  if (value !== undefined) sink.value(field, value, start, length);
  return value;
}
