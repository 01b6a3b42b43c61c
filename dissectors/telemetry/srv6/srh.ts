/** The tree of a segment routing header's list and TLVs. */
import {
  flag,
  ipv6Address,
  layout,
  reserved,
  rest,
  uint,
  valueField,
  type FieldInfo,
  type Header,
  type Layout,
  type Packet,
  type PartSink,
  type ValueNames,
} from '../../core';
import { extensionEnd, NextHeader, optionEnd } from '../../ip/ipv6-chain';
import { Form, formOf } from '../path-tracing/locate';
import { roleOf, stampTlvs, titleOf } from '../path-tracing/stamp';
import { ADDRESS_BYTES, entryAt, segmentCount, SEGMENTS_LEFT_AT, tlvsAt } from './segment-list';

const SRH = 'ipv6.routing.srh';
const TLV = `${SRH}.tlv`;
const tlvNames: ValueNames = { 0: 'Pad1', 4: 'PadN', 5: 'HMAC', 128: 'Path Tracing' };

const segment = layout({ name: SRH, fields: { addr: ipv6Address('Segment') } });
const tlvHead = layout({
  name: TLV,
  fields: { type: uint(8, 'Type', { names: tlvNames }), length: uint(8, 'Length', { unit: 'bytes' }) },
});
const unknownValue = layout({ name: TLV, fields: { value: rest('Value') } });
const knownValues: Readonly<Record<number, Layout>> = {
  4: layout({ name: TLV, fields: { padding: rest('Padding') } }),
  5: layout({
    name: `${TLV}.hmac`,
    fields: {
      d: flag('Destination check is off'),
      reserved: reserved(15),
      key_id: uint(32, 'Key ID', { hex: 8 }),
      value: rest('HMAC'),
    },
  }),
};

const fields = {
  tlv: valueField(TLV, 'TLV', 'none'),
  leftover: valueField(`${TLV}.leftover`, 'Bytes that are no whole TLV', 'bytes', { severity: 'warning' }),
  longList: valueField(
    `${SRH}.invalid_last_entry`,
    'Last Entry counts more segments than the header holds',
    'none',
    { severity: 'error' },
  ),
  pastList: valueField('ipv6.routing.invalid_segleft', 'Segments Left points outside the list', 'none', {
    severity: 'warning',
  }),
};

export const srhParts: readonly Layout[] = [
  segment,
  tlvHead,
  unknownValue,
  ...Object.values(knownValues),
  ...Object.values(stampTlvs),
];
export const srhValues: readonly FieldInfo[] = Object.values(fields);

function listTlv(packet: Packet, h: Header, at: number, end: number, outside: PartSink): void {
  const type = packet.bytes[at];
  const isStamp = at + 1 < h.limit && formOf(packet, NextHeader.routing, at) === Form.tlv;
  const role = isStamp ? roleOf(packet, h, NextHeader.routing) : undefined;
  const title = role ? titleOf(role) : type in knownValues || type === 0 ? tlvNames[type] : `TLV ${type}`;
  const sink = outside.branch(fields.tlv, undefined, at, end - at, title);
  sink.add(tlvHead, at, Math.min(2, end - at));
  if (at + 2 < end)
    sink.add(role ? stampTlvs[role] : (knownValues[type] ?? unknownValue), at + 2, end - at - 2);
}

export function listSegmentsAndTlvs(packet: Packet, h: Header, sink: PartSink): void {
  const { bytes } = packet;
  if (h.payloadStart < entryAt(h.start, 0)) return;
  const end = extensionEnd(bytes, h.start);
  const count = segmentCount(bytes, h.start);
  for (let entry = 0; entry < count && entryAt(h.start, entry) + ADDRESS_BYTES <= end; entry++)
    sink.add(segment, entryAt(h.start, entry));
  // A reduced header leaves the first segment out, so Segments Left may equal the count.
  if (bytes[h.start + SEGMENTS_LEFT_AT] > count) sink.generated(fields.pastList);
  if (tlvsAt(bytes, h.start) > end) sink.generated(fields.longList);
  for (let at = tlvsAt(bytes, h.start); at < h.payloadStart;) {
    const next = optionEnd(bytes, at, h.payloadStart);
    if (next > end) return sink.value(fields.leftover, bytes.subarray(at, h.payloadStart), at, end - at);
    listTlv(packet, h, at, next, sink);
    at = next;
  }
}
