import {
  formatIpv6,
  protocol,
  readUint16,
  readWord,
  uint,
  type Header,
  type Layout,
  type Packet,
  type Quote,
} from '../core';
import { ChecksumStatus, transportChecksumStatus } from '../ip/checksum';
import { checksumVerdict } from '../ip/checksum-fields';
import { ipv6 } from '../ip/ipv6';
import { ipProtocol } from '../tables';
import { describePairing, echoFields, listPairing } from './echo';
import { extensionParts, extensionValues, listExtensions } from './icmp-extensions';
import { describeMessage, icmpv6Names } from './icmp-names';
import {
  bodies,
  errorWithLength,
  Icmpv6Type as Type,
  listenerRecords,
  querySource,
  secondListenerQuery,
} from './icmpv6-bodies';
import { describeRecords, listRecords, listSources, recordsEnd } from './multicast';
import {
  findOption,
  linkAddressText,
  listNeighbourOptions,
  optionParts,
  optionsEnd,
  OptionType,
  optionValues,
} from './neighbour-options';

const ICMPV6 = 58;
const COMMON_BYTES = 4;
const REDIRECTED_HEAD_BYTES = 8;

type Message = Header & { type: number; code: number };

const pairing = echoFields('icmpv6');

const isError = (type: number): boolean => type >= Type.unreachable && type <= Type.problem;
const isEcho = (type: number): boolean => type === Type.echoRequest || type === Type.echoReply;
const isDiscovery = (type: number): boolean => type >= Type.routerSolicitation && type <= Type.redirect;

function bodyOf(h: Message, { bytes }: Packet): Layout | undefined {
  const mayBeExtended = h.type === Type.unreachable || h.type === Type.exceeded;
  if (mayBeExtended && h.captured > COMMON_BYTES && bytes[h.start + COMMON_BYTES] > 0) return errorWithLength;
  // Only its length tells a version 2 query from a version 1.
  const isLong = h.end - h.start >= COMMON_BYTES + secondListenerQuery.fixedBytes;
  return h.type === Type.listenerQuery && isLong ? secondListenerQuery : bodies[h.type];
}

const bodyEnd = (h: Message, packet: Packet): number =>
  h.start + COMMON_BYTES + (bodyOf(h, packet)?.fixedBytes ?? 0);

function messageEnd(h: Message, packet: Packet): number {
  const at = bodyEnd(h, packet);
  if (at > h.limit) return at;
  if (isError(h.type)) return h.limit;
  if (isDiscovery(h.type)) return optionsEnd(packet.bytes, at, h.limit);
  if (h.type === Type.secondListenerReport) return recordsEnd(listenerRecords, packet.bytes, at, h.limit);
  return bodyOf(h, packet) === secondListenerQuery ? at + 16 * readUint16(packet.bytes, at - 2) : at;
}

function quoteOf(h: Message, packet: Packet): Quote | undefined {
  const start = bodyEnd(h, packet);
  if (isError(h.type)) {
    const statedBytes =
      bodyOf(h, packet) === errorWithLength ? 8 * packet.bytes[h.start + COMMON_BYTES] : Infinity;
    return { route: ipv6.route, start, end: Math.min(h.limit, start + statedBytes) };
  }
  const option = h.type === Type.redirect && findOption(packet.bytes, start, h.limit, OptionType.redirected);
  return option ? { route: ipv6.route, start: option[0] + REDIRECTED_HEAD_BYTES, end: option[1] } : undefined;
}

function describeDiscovery(h: Message, packet: Packet): string {
  const { bytes } = packet;
  const address = (type: number, word: string): string => {
    const option = findOption(bytes, bodyEnd(h, packet), h.limit, type);
    return option ? ` ${word} ${linkAddressText(bytes, option)}` : '';
  };
  if (h.type < Type.neighbourSolicitation) return address(OptionType.source, 'from');
  const target = formatIpv6(bytes, h.start + 8);
  if (h.type === Type.neighbourSolicitation) return ` for ${target}${address(OptionType.source, 'from')}`;
  if (h.type === Type.redirect) return ` for ${formatIpv6(bytes, h.start + 24)} to ${target}`;
  const flags = ['rtr', 'sol', 'ovr'].filter((_, bit) => bytes[h.start + 4] & (0x80 >> bit));
  return ` ${target} (${flags.join(', ') || 'none'})${address(OptionType.target, 'is at')}`;
}

function describeBody(h: Message, packet: Packet): string {
  const { bytes } = packet;
  const at = h.start + COMMON_BYTES;
  if (isDiscovery(h.type)) return describeDiscovery(h, packet);
  if (h.type === Type.tooBig) return `, MTU ${readWord(bytes, at) >>> 0}`;
  if (h.type === Type.secondListenerReport) return describeRecords(listenerRecords, bytes, at + 4, h.limit);
  if (h.type >= Type.listenerQuery && h.type <= Type.listenerDone) {
    const group = formatIpv6(bytes, at + 4);
    return group === '::' ? ', general' : `, group ${group}`;
  }
  if (!isEcho(h.type)) return '';
  const id = readUint16(bytes, at).toString(16).padStart(4, '0');
  const numbers = ` id=0x${id}, seq=${readUint16(bytes, at + 2)}, hop limit=${packet.network.hopLimit}`;
  return numbers + describePairing(h.type === Type.echoRequest, packet);
}

export const icmpv6 = protocol({
  name: 'icmpv6',
  title: 'Internet Control Message Protocol v6',
  column: 'ICMPv6',
  spec: 'RFC 4443, RFC 4861, RFC 2710, RFC 3810',
  on: [ipProtocol.claim(ICMPV6)],
  fields: {
    type: uint(8, 'Type', { names: icmpv6Names.types }),
    code: uint(8, 'Code'),
    checksum: uint(16, 'Checksum', { hex: 4 }),
  },
  derived: checksumVerdict('icmpv6.checksum_bad.expert', (h: Header, packet) =>
    packet.isQuoted ? ChecksumStatus.unverified : transportChecksumStatus(packet, h, ICMPV6),
  ),
  length: (h, packet) => messageEnd(h, packet) - h.start,
  quote: quoteOf,
  heading: (h) => describeMessage(icmpv6Names, h),
  summary: (h, packet) =>
    describeMessage(icmpv6Names, h) + (bodyEnd(h, packet) <= h.limit ? describeBody(h, packet) : ''),
  parts: [
    ...new Set(Object.values(bodies)),
    errorWithLength,
    secondListenerQuery,
    listenerRecords.recordHead,
    ...optionParts,
    ...extensionParts,
  ],
  values: [
    ...Object.values(pairing),
    querySource,
    listenerRecords.record,
    listenerRecords.source,
    listenerRecords.auxiliary,
    ...optionValues,
    ...extensionValues,
  ],
  listParts(h, packet, sink) {
    const body = bodyOf(h, packet);
    if (body) sink.add(body, h.start + COMMON_BYTES);
    const at = bodyEnd(h, packet);
    if (at > h.limit) return;
    if (isEcho(h.type)) listPairing(pairing, h.type === Type.echoRequest, packet, sink);
    else if (isDiscovery(h.type)) listNeighbourOptions(packet, at, h.limit, sink);
    else if (h.type === Type.secondListenerReport) listRecords(listenerRecords, packet, at, h.limit, sink);
    else if (body === secondListenerQuery) listSources(querySource, packet, at - 2, at, h.limit, sink);
    else if (body === errorWithLength)
      listExtensions(packet, quoteOf(h, packet)!.end, h.limit, h.limit === h.end, sink);
  },
});
