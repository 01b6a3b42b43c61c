/** What routers append to the packet that an ICMP or ICMPv6 error quotes (RFC 4884, RFC 4950). */
import { flag, layout, readUint16, rest, uint, valueField, type Packet, type PartSink } from '../core';
import { ChecksumStatus, checksumStatusNames, statusOfSum, sumOfWords } from '../ip/checksum';

const VERSION = 2;
const HEAD_BYTES = 4;
const MPLS_CLASS = 1;
/** Routers older than RFC 4884 give no length, and always quote this much. */
const CUSTOMARY_QUOTE_BYTES = 128;

const extensions = valueField('icmp.ext', 'Extensions', 'none');
const status = valueField('icmp.ext.checksum.status', 'Checksum status', 'uint', {
  names: checksumStatusNames,
});
const head = layout({
  name: 'icmp.ext',
  fields: {
    version: uint(4, 'Version'),
    res: uint(12, 'Reserved', { hex: 4 }),
    checksum: uint(16, 'Checksum', { hex: 4 }),
  },
});
const object = layout({
  name: 'icmp.ext.object',
  prefix: 'icmp.ext',
  title: 'Object',
  type: 'none',
  fields: {
    length: uint(16, 'Length', { unit: 'bytes' }),
    object_class: uint(8, 'Class', {
      as: 'class',
      names: { 1: 'MPLS label stack', 2: 'Interface information', 3: 'Interface identification' },
    }),
    ctype: uint(8, 'Type'),
    data: rest('Data', { unless: { object_class: MPLS_CLASS } }),
  },
});
const label = layout({
  name: 'icmp.mpls',
  fields: {
    label: uint(20, 'Label'),
    exp: uint(3, 'Traffic class'),
    s: flag('Bottom of stack'),
    ttl: uint(8, 'Time to live'),
  },
});

export const extensionParts = [head, object, label];
export const extensionValues = [extensions, status];

/** Where the quote that starts at `start` ends. `statedBytes` is its length field, or 0. */
export function quoteEnd({ bytes }: Packet, start: number, limit: number, statedBytes: number): number {
  if (statedBytes > 0) return Math.min(limit, start + statedBytes);
  const at = start + CUSTOMARY_QUOTE_BYTES;
  const quotedBytes = bytes[start] >> 4 === 4 ? readUint16(bytes, start + 2) : Infinity;
  if (at + 2 * HEAD_BYTES > limit || bytes[at] >> 4 !== VERSION) return limit;
  const isExtension =
    quotedBytes <= CUSTOMARY_QUOTE_BYTES || statusOfSum(sumOfWords(bytes, at, limit)) === ChecksumStatus.good;
  return isExtension ? at : limit;
}

export function listExtensions(
  { bytes }: Packet,
  start: number,
  limit: number,
  isWhole: boolean,
  sink: PartSink,
): void {
  if (start + HEAD_BYTES > limit || bytes[start] >> 4 !== VERSION) return;
  const inside = sink.branch(extensions, undefined, start, limit - start);
  inside.add(head, start);
  const verdict = statusOfSum(isWhole ? sumOfWords(bytes, start, limit) : undefined);
  inside.generated(status, readUint16(bytes, start + 2) === 0 ? ChecksumStatus.absent : verdict);
  for (let at = start + HEAD_BYTES; at + HEAD_BYTES <= limit;) {
    const end = Math.min(limit, at + Math.max(HEAD_BYTES, readUint16(bytes, at)));
    inside.add(object, at, end - at);
    if (bytes[at + 2] === MPLS_CLASS)
      for (let entry = at + HEAD_BYTES; entry + label.fixedBytes <= end; entry += label.fixedBytes)
        inside.add(label, entry);
    at = end;
  }
}
