import {
  bytes,
  flag,
  ipv6Address,
  layout,
  layoutsOf,
  listOptions,
  NO_ROUTE,
  protocol,
  reserved,
  rest,
  uint,
  type Layout,
  type OptionList,
  type Header,
  type Packet,
  type Protocol,
  type Traces,
} from '../core';
import { ipProtocol } from '../tables';
import { ioamFormat, readIoamTrace } from '../telemetry/ioam/read-trace';
import {
  awaitsReassembly,
  defragmentIpv6,
  describeReassembly,
  ipv6FragmentFields,
  listReassembly,
} from './fragment-fields';
import { describeIpProtocol, ipProtocolNames } from './names';

const nextHeader = uint(8, 'Next header', { names: ipProtocolNames });
const extensionHead = { nxt: nextHeader, len: uint(8, 'Length') };
const extensionBytes = (h: { len: number }): number => 8 + h.len * 8;
const lengthInBytes = { title: 'Length', unit: 'bytes', after: 'len', value: extensionBytes } as const;

const optionHead = {
  type: uint(8, 'Type', { hex: 2 }),
  action: uint(2, 'If unknown', {
    as: 'type.action',
    at: 'type',
    names: { 0: 'Skip', 1: 'Discard', 2: 'Discard and report', 3: 'Discard and report unless multicast' },
  }),
  change: flag('May change on the way', { as: 'type.change' }),
  low_bits: uint(5, 'Number', { as: 'type.rest', hex: 2 }),
};

function option(title: string, fields: Layout['specs']): Layout {
  return layout({
    name: 'ipv6.opt',
    type: 'none',
    title,
    fields: { ...optionHead, length: uint(8, 'Length', { unit: 'bytes' }), ...fields },
  });
}

const options: OptionList = {
  uncountedBytes: 2,
  singleByte: {
    0: layout({ name: 'ipv6.opt.pad1', prefix: 'ipv6.opt', type: 'none', title: 'Pad1', fields: optionHead }),
  },
  known: {
    0x01: option('PadN', { padn: rest('Padding') }),
    0x04: option('Tunnel encapsulation limit', { tel: uint(8, 'Limit') }),
    0x05: option('Router alert', { router_alert: uint(16, 'Value') }),
    0x1e: option('Experimental', { experimental: rest('Data') }),
    0x30: option('Path MTU', {
      min: uint(16, 'Least MTU', { as: 'pmtu.min', unit: 'bytes' }),
      returned: rest('Returned MTU and flag', { as: 'pmtu.data' }),
    }),
    0x31: option('In-situ OAM', {
      kind: uint(8, 'Kind', { as: 'ioam.opt_type', skip: 8 }),
      data: rest('Data'),
    }),
    0xc9: option('Home address', { home: ipv6Address('Address', { as: 'mipv6.home_address' }) }),
    0xc2: option('Jumbo payload', { jumbo: uint(32, 'Payload length', { unit: 'bytes' }) }),
  },
  unknown: option('Option', { unknown: rest('Data') }),
};

function readTraces(h: Header, packet: Packet, traces: Traces): void {
  const b = packet.bytes;
  const end = h.start + 8 + 8 * b[h.start + 1];
  const limit = h.payloadStart;
  for (let at = h.start + 2; at + 1 < limit;) {
    const type = b[at];
    const next = type === 0 ? at + 1 : at + 2 + b[at + 1];
    if (next > end) return;
    if (type === 0x31 || type === 0x11) readIoamTrace(packet, at, next, limit, traces);
    at = next;
  }
}

function optionsHeader(name: string, title: string, number: number): Protocol {
  return protocol({
    name,
    title,
    spec: 'RFC 8200',
    within: 'ipv6',
    on: [ipProtocol.claim(number)],
    fields: extensionHead,
    derived: { len_oct: lengthInBytes },
    length: extensionBytes,
    next: (h) => ipProtocol.lookup(h.nxt),
    readTraces,
    settings: ioamFormat.settings,
    parts: layoutsOf(options),
    listParts: (h, packet, sink) => listOptions(options, packet.bytes, h.start + 2, h.payloadStart, sink),
  });
}

export const hopByHopOptions = optionsHeader('ipv6.hopopts', 'Hop-by-hop options', 0);
export const destinationOptions = optionsHeader('ipv6.dstopts', 'Destination options', 60);

const SOURCE_ROUTE = 0;
const MOBILE = 2;
const SEGMENT_ROUTING = 4;
const segment = layout({ name: 'ipv6.routing.srh', fields: { addr: ipv6Address('Segment') } });
const routeAddress = layout({ name: 'ipv6.routing.src', fields: { addr: ipv6Address('Address') } });
const isSegmentRouting = { type: SEGMENT_ROUTING };

export const routingHeader = protocol({
  name: 'ipv6.routing',
  title: 'Routing header',
  spec: 'RFC 8200, RFC 8754',
  within: 'ipv6',
  on: [ipProtocol.claim(43)],
  fields: {
    ...extensionHead,
    type: uint(8, 'Type', { names: { 0: 'Source route', 2: 'Mobile IPv6', 3: 'RPL', 4: 'Segment routing' } }),
    segleft: uint(8, 'Segments left'),
    last_entry: uint(8, 'Last entry', { as: 'srh.last_entry', when: isSegmentRouting }),
    flags: uint(8, 'Flags', { as: 'srh.flags', hex: 2, when: isSegmentRouting }),
    tag: bytes(2, 'Tag', { as: 'srh.tag', when: isSegmentRouting }),
    reserved: bytes(4, 'Reserved', { as: 'src.reserved', at: 'last_entry', when: { type: SOURCE_ROUTE } }),
    home: ipv6Address('Home address', { as: 'mipv6.home_address', when: { type: MOBILE } }),
  },
  derived: { len_oct: lengthInBytes },
  length: extensionBytes,
  next: (h) => ipProtocol.lookup(h.nxt),
  parts: [segment, routeAddress],
  listParts(h, _packet, sink) {
    const room = h.len >> 1;
    const count =
      h.type === SEGMENT_ROUTING ? Math.min(room, h.last_entry + 1) : h.type === SOURCE_ROUTE ? room : 0;
    for (let i = 0; i < count; i++)
      sink.add(h.type === SOURCE_ROUTE ? routeAddress : segment, h.start + 8 + 16 * i);
  },
});

export const fragmentHeader = protocol({
  name: 'ipv6.fraghdr',
  title: 'Fragment header',
  column: 'IPv6',
  spec: 'RFC 8200',
  within: 'ipv6',
  on: [ipProtocol.claim(44)],
  fields: {
    nxt: nextHeader,
    reserved_octet: reserved(8, { hex: 2 }),
    offset: uint(13, 'Offset', { explain: (units) => `${units * 8} bytes` }),
    reserved_bits: reserved(2),
    more: flag('More fragments'),
    ident: uint(32, 'Identification', { hex: 8 }),
  },
  next: (h, packet) =>
    h.offset || (h.more && awaitsReassembly(h, packet, defragmentIpv6)) ? NO_ROUTE : ipProtocol.lookup(h.nxt),
  summary: (h, packet) =>
    `Fragment of ${describeIpProtocol(h.nxt)} at byte ${h.offset * 8}${describeReassembly(packet)}`,
  settings: [defragmentIpv6],
  values: Object.values(ipv6FragmentFields),
  listParts(h, packet, sink) {
    if (h.more || h.offset) listReassembly(ipv6FragmentFields, packet, sink);
  },
});

export const authenticationHeader = protocol({
  name: 'ah',
  title: 'Authentication header',
  spec: 'RFC 4302',
  on: [ipProtocol.claim(51)],
  fields: {
    next_header: nextHeader,
    length: uint(8, 'Length'),
    reserved: bytes(2, 'Reserved'),
    spi: uint(32, 'Security parameters index', { hex: 8 }),
    sequence: uint(32, 'Sequence number'),
    icv: rest('Integrity check value'),
  },
  length: (h) => 8 + h.length * 4,
  next: (h) => ipProtocol.lookup(h.next_header),
});

export const securityPayload = protocol({
  name: 'esp',
  title: 'Encapsulating Security Payload',
  column: 'ESP',
  spec: 'RFC 4303',
  on: [ipProtocol.claim(50)],
  fields: { spi: uint(32, 'Security parameters index', { hex: 8 }), sequence: uint(32, 'Sequence number') },
  length: (h) => Math.max(8, h.limit - h.start),
  summary: (h) => `ESP (SPI=0x${h.spi.toString(16).padStart(8, '0')})`,
});
