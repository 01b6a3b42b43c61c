/** The source lists and group records that IGMPv3 and MLDv2 lay out alike. */
import { addValue, readUint16, type FieldInfo, type Layout, type Packet, type PartSink } from '../core';
import { recordTypeNames } from './icmp-names';

export interface GroupFormat {
  readonly addressBytes: number;
  readonly record: FieldInfo;
  /** Type, length of auxiliary data, number of sources and group. */
  readonly recordHead: Layout;
  readonly source: FieldInfo;
  readonly auxiliary: FieldInfo;
  formatAddress(bytes: Uint8Array, at: number): string;
}

/** `countAt` is where the number of sources lies. */
export function listSources(
  field: FieldInfo,
  packet: Packet,
  countAt: number,
  start: number,
  limit: number,
  sink: PartSink,
): void {
  if (countAt + 2 > limit) return;
  const size = field.type === 'ipv4' ? 4 : 16;
  const end = Math.min(limit, start + size * readUint16(packet.bytes, countAt));
  for (let at = start; at < end; at += size) addValue(sink, packet, field, [at, size], limit);
}

const recordBytes = ({ addressBytes }: GroupFormat, bytes: Uint8Array, at: number): number =>
  4 + addressBytes * (1 + readUint16(bytes, at + 2)) + 4 * bytes[at + 1];

/** Where the records that start at `start` end, as far as can be read. Their number lies just before them. */
export function recordsEnd(format: GroupFormat, bytes: Uint8Array, start: number, limit: number): number {
  let at = start;
  for (let left = start <= limit ? readUint16(bytes, start - 2) : 0; left > 0; left--) {
    if (at + 4 > limit) return at + 4;
    at += recordBytes(format, bytes, at);
  }
  return at;
}

function recordStarts(format: GroupFormat, bytes: Uint8Array, start: number, limit: number): number[] {
  const end = Math.min(limit, recordsEnd(format, bytes, start, limit));
  const starts = [];
  for (let at = start; at + format.recordHead.fixedBytes <= end; at += recordBytes(format, bytes, at))
    starts.push(at);
  return starts;
}

function describeRecord(format: GroupFormat, bytes: Uint8Array, at: number): string {
  const [type, sources, group] = [bytes[at], readUint16(bytes, at + 2), format.formatAddress(bytes, at + 4)];
  if (sources === 0 && (type === 1 || type === 3)) return `Leave group ${group}`;
  if (sources === 0 && (type === 2 || type === 4)) return `Join group ${group} for any source`;
  return `Group ${group}, ${(recordTypeNames[type] ?? `type ${type}`).toLowerCase()}, ${sources} ${sources === 1 ? 'source' : 'sources'}`;
}

const RECORDS_IN_SUMMARY = 4;

/** Follows a report's name in the Info column. */
export function describeRecords(
  format: GroupFormat,
  bytes: Uint8Array,
  start: number,
  limit: number,
): string {
  const starts = recordStarts(format, bytes, start, limit);
  const shown = starts.slice(0, RECORDS_IN_SUMMARY).map((at) => ` / ${describeRecord(format, bytes, at)}`);
  return shown.join('') + (starts.length > shown.length ? ` / ${starts.length - shown.length} more` : '');
}

export function listRecords(
  format: GroupFormat,
  packet: Packet,
  start: number,
  limit: number,
  sink: PartSink,
): void {
  const { bytes } = packet;
  for (const at of recordStarts(format, bytes, start, limit)) {
    const length = recordBytes(format, bytes, at);
    const inside = sink.branch(format.record, undefined, at, length, describeRecord(format, bytes, at));
    inside.add(format.recordHead, at);
    listSources(format.source, packet, at + 2, at + format.recordHead.fixedBytes, limit, inside);
    const auxiliaryBytes = 4 * bytes[at + 1];
    addValue(inside, packet, format.auxiliary, [at + length - auxiliaryBytes, auxiliaryBytes], limit);
  }
}

/** A time code with its top bit set is a floating-point number (RFC 3376, section 4.1.1). */
export function decodeTimeCode(code: number, bits: 8 | 16): number {
  if (code < 1 << (bits - 1)) return code;
  const mantissaBits = bits - 4;
  return ((code & ((1 << mantissaBits) - 1)) | (1 << mantissaBits)) << (((code >> mantissaBits) & 7) + 3);
}
