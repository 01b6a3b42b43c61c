import {
  bytes,
  int,
  ipv4Address,
  layout,
  protocol,
  readUint16,
  uint,
  valueField,
  type Header,
  type Layout,
  type Packet,
  type PartSink,
} from '../core';
import { messageSum, statusOfSum } from '../ip/checksum';
import { checksumVerdict } from '../ip/checksum-fields';
import { ipv4 } from '../ip/ipv4';
import { ipProtocol } from '../tables';
import { describePairing, echoFields, echoTimeNs, listPairing } from './echo';
import { extensionParts, extensionValues, listExtensions, quoteEnd } from './icmp-extensions';
import { describeMessage, icmpNames } from './icmp-names';

export const IcmpType = {
  echoReply: 0,
  unreachable: 3,
  quench: 4,
  redirect: 5,
  echoRequest: 8,
  advertisement: 9,
  exceeded: 11,
  problem: 12,
} as const;
const FRAGMENTATION_NEEDED = 4;
const COMMON_BYTES = 4;
const HEADER_BYTES = 8;

type Message = Header & { type: number; code: number };

const swapped = (word: number): number => ((word & 0xff) << 8) | (word >> 8);
const body = (fields: Layout['specs']): Layout => layout({ name: 'icmp', fields });

function numbered(more: Layout['specs'] = {}): Layout {
  return layout({
    name: 'icmp',
    fields: { ident: uint(16, 'Identifier'), seq: uint(16, 'Sequence number'), ...more },
    derived: {
      ident_le: { title: 'Identifier, little-endian', after: 'ident', value: (h) => swapped(h.ident) },
      seq_le: { title: 'Sequence number, little-endian', after: 'seq', value: (h) => swapped(h.seq) },
    },
  });
}

const sinceMidnight = { unit: 'ms after midnight UTC' };
const quoteLength = uint(8, 'Length of the quote', { unit: 'words', shownIf: (words) => words > 0 });
const plain = numbered();
const timestamps = numbered({
  originate_timestamp: uint(32, 'Sent', sinceMidnight),
  receive_timestamp: uint(32, 'Received', sinceMidnight),
  transmit_timestamp: uint(32, 'Sent back', sinceMidnight),
});
const mask = numbered({ address_mask: ipv4Address('Address mask') });
const error = body({ unused: bytes(4, 'Unused') });
const errorWithLength = body({
  unused: bytes(1, 'Unused'),
  length: quoteLength,
  more_unused: bytes(2, 'Unused', { as: 'unused' }),
});
const tooBig = body({ unused: bytes(2, 'Unused'), mtu: uint(16, 'MTU of the next hop', { unit: 'bytes' }) });
const router = body({ router_address: ipv4Address('Router'), pref_level: int(32, 'Preference') });

const bodies: Readonly<Record<number, Layout>> = {
  0: plain,
  3: error,
  5: body({ redir_gw: ipv4Address('Gateway') }),
  8: plain,
  9: body({
    num_addrs: uint(8, 'Addresses'),
    addr_entry_size: uint(8, 'Size of each', { unit: 'words' }),
    lifetime: uint(16, 'Lifetime', { unit: 'seconds' }),
  }),
  11: error,
  12: body({ pointer: uint(8, 'Pointer'), unused: bytes(3, 'Unused') }),
  13: timestamps,
  14: timestamps,
  15: plain,
  16: plain,
  17: mask,
  18: mask,
};

const pairing = echoFields('icmp');
const sentAt = valueField('icmp.data_time', 'Time in the data', 'date');
const sentAgo = valueField('icmp.data_time_relative', 'Time since then', 'time');

const isEcho = (type: number): boolean => type === IcmpType.echoRequest || type === IcmpType.echoReply;
const mayBeExtended = (type: number): boolean =>
  type === IcmpType.unreachable || type === IcmpType.exceeded || type === IcmpType.problem;
const isError = (type: number): boolean =>
  mayBeExtended(type) || type === IcmpType.quench || type === IcmpType.redirect;

function endOfQuote(h: Message, packet: Packet): number {
  if (!mayBeExtended(h.type) || h.captured < HEADER_BYTES) return h.limit;
  return quoteEnd(packet, h.start + HEADER_BYTES, h.limit, packet.bytes[h.start + 5] * 4);
}

const TIMEVAL_BYTES = 8;
const DAY_NS = 86_400_000_000_000n;

/** Ping begins its data with a `timeval` in the host's byte order. One within a day of the frame's time is taken for that. */
function timeInData(h: Message, packet: Packet): bigint | undefined {
  const nowNs = packet.context.get(echoTimeNs);
  if (nowNs === undefined || !isEcho(h.type) || h.captured < HEADER_BYTES + TIMEVAL_BYTES) return undefined;
  const view = new DataView(packet.bytes.buffer, packet.bytes.byteOffset + h.start + HEADER_BYTES);
  for (const littleEndian of [false, true]) {
    const microseconds = view.getUint32(4, littleEndian);
    const ns = BigInt(view.getUint32(0, littleEndian)) * 1_000_000_000n + BigInt(microseconds) * 1000n;
    if (microseconds < 1e6 && ns - nowNs < DAY_NS && nowNs - ns < DAY_NS) return ns;
  }
  return undefined;
}

function bodyOf(h: Message, { bytes: frame }: Packet): Layout | undefined {
  if (h.type === IcmpType.unreachable && h.code === FRAGMENTATION_NEEDED) return tooBig;
  return bodies[h.type] === error && h.captured > 5 && frame[h.start + 5] > 0
    ? errorWithLength
    : bodies[h.type];
}

function listEcho(h: Message, packet: Packet, sink: PartSink): void {
  listPairing(pairing, h.type === IcmpType.echoRequest, packet, sink);
  const ns = timeInData(h, packet);
  if (ns === undefined) return;
  sink.value(sentAt, ns, h.start + HEADER_BYTES, TIMEVAL_BYTES);
  sink.generated(sentAgo, Number(packet.context.get(echoTimeNs)! - ns));
}

function listRouters(h: Message, { bytes: frame }: Packet, sink: PartSink): void {
  const entryBytes = Math.max(router.fixedBytes, frame[h.start + 5] * 4);
  for (let i = 0; i < frame[h.start + 4]; i++) sink.add(router, h.start + HEADER_BYTES + i * entryBytes);
}

export const icmp = protocol({
  name: 'icmp',
  title: 'Internet Control Message Protocol',
  column: 'ICMP',
  spec: 'RFC 792, RFC 1191, RFC 1256, RFC 4884',
  on: [ipProtocol.claim(1)],
  fields: {
    type: uint(8, 'Type', { names: icmpNames.types }),
    code: uint(8, 'Code'),
    checksum: uint(16, 'Checksum', { hex: 4 }),
  },
  derived: checksumVerdict('icmp.checksum_bad', (h: Header, packet) =>
    statusOfSum(packet.isQuoted ? undefined : messageSum(packet, h)),
  ),
  length(h, packet) {
    if (isError(h.type) || h.type === IcmpType.advertisement)
      return Math.max(HEADER_BYTES, h.limit - h.start);
    if (timeInData(h, packet) !== undefined) return HEADER_BYTES + TIMEVAL_BYTES;
    return Math.max(HEADER_BYTES, COMMON_BYTES + (bodies[h.type]?.fixedBytes ?? 0));
  },
  quote: (h, packet) =>
    isError(h.type)
      ? { route: ipv4.route, start: h.start + HEADER_BYTES, end: endOfQuote(h, packet) }
      : undefined,
  heading: (h) => describeMessage(icmpNames, h),
  summary(h, packet) {
    const name = describeMessage(icmpNames, h);
    if (h.captured < HEADER_BYTES) return name;
    const [id, last] = [readUint16(packet.bytes, h.start + 4), readUint16(packet.bytes, h.start + 6)];
    if (bodyOf(h, packet) === tooBig) return `${name}, MTU ${last}`;
    if (!isEcho(h.type)) return name;
    const numbers = `id=0x${id.toString(16).padStart(4, '0')}, seq=${last}/${swapped(last)}, ttl=${packet.network.hopLimit}`;
    return `${name} ${numbers}${describePairing(h.type === IcmpType.echoRequest, packet)}`;
  },
  parts: [...new Set(Object.values(bodies)), errorWithLength, tooBig, router, ...extensionParts],
  values: [...Object.values(pairing), sentAt, sentAgo, ...extensionValues],
  listParts(h, packet, sink) {
    const own = bodyOf(h, packet);
    if (own) sink.add(own, h.start + COMMON_BYTES);
    if (h.captured < HEADER_BYTES) return;
    if (isEcho(h.type)) listEcho(h, packet, sink);
    else if (h.type === IcmpType.advertisement) listRouters(h, packet, sink);
    else if (mayBeExtended(h.type))
      listExtensions(packet, endOfQuote(h, packet), h.limit, h.limit === h.end, sink);
  },
});
