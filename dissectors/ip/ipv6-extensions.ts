import { bytes, flag, NO_ROUTE, protocol, reserved, rest, uint } from '../core';
import { ipProtocol } from '../tables';
import {
  awaitsReassembly,
  defragmentIpv6,
  describeReassembly,
  ipv6FragmentFields,
  listReassembly,
} from './fragment-fields';
import { describeIpProtocol, ipProtocolNames } from './names';

const nextHeader = uint(8, 'Next header', { names: ipProtocolNames });
export const extensionHead = { nxt: nextHeader, len: uint(8, 'Length') };
export const extensionBytes = (h: { len: number }): number => 8 + h.len * 8;
export const lengthInBytes = { title: 'Length', unit: 'bytes', after: 'len', value: extensionBytes } as const;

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
