import {
  ipv6Address,
  NO_ROUTE,
  protocol,
  readUint16,
  readWord,
  uint,
  type Header,
  type Packet,
} from '../core';
import { etherType, ipProtocol, linkType } from '../tables';
import { blocksSetting, guessSetting } from '../telemetry/srv6/blocks';
import { listIntendedPath, pathValues } from '../telemetry/srv6/path';
import { Chain } from './ipv6-chain';
import { describeIpProtocol, ecnNames, hostName, ipProtocolNames, wrongVersion } from './names';

const HEADER_BYTES = 40;
const NO_NEXT_HEADER = 59;
/** Keeps every position a small integer. */
const MAX_JUMBO_BYTES = 2 ** 29;
const HOP_BY_HOP = 0;
/** The jumbo payload option's type and length, where its alignment puts it. */
const JUMBO_OPTION = 0xc204;

/** A payload length of 0 means a jumbogram, or else segmentation offload: the packet fills its frame. */
function unstatedSpan(h: Header & { nxt: number }, { bytes }: Packet): number {
  if (h.nxt === NO_NEXT_HEADER) return HEADER_BYTES;
  const optionAt = h.start + HEADER_BYTES + 2;
  const isJumbo =
    h.nxt === HOP_BY_HOP && optionAt + 6 <= h.limit && readUint16(bytes, optionAt) === JUMBO_OPTION;
  const jumboBytes = isJumbo ? readWord(bytes, optionAt + 2) : 0;
  return jumboBytes > 0xffff && jumboBytes < MAX_JUMBO_BYTES
    ? HEADER_BYTES + jumboBytes
    : h.enclosingEnd - h.start;
}

export const ipv6 = protocol({
  name: 'ipv6',
  title: 'Internet Protocol Version 6',
  column: 'IPv6',
  spec: 'RFC 8200',
  on: [etherType.claim(0x86dd), ipProtocol.claim(41), linkType.claim(229)],
  fields: {
    version: uint(4, 'Version', { also: ['ip.version'] }),
    tclass: uint(8, 'Traffic class', { hex: 8 }),
    dscp: uint(6, 'DSCP', { as: 'tclass.dscp', at: 'tclass' }),
    ecn: uint(2, 'ECN', { as: 'tclass.ecn', names: ecnNames }),
    flow: uint(20, 'Flow label', { hex: 6 }),
    plen: uint(16, 'Payload length', { unit: 'bytes' }),
    nxt: uint(8, 'Next header', { names: ipProtocolNames }),
    hlim: uint(8, 'Hop limit'),
    src: ipv6Address('Source', { also: ['ipv6.addr'] }),
    dst: ipv6Address('Destination', { also: ['ipv6.addr'] }),
  },
  derived: {
    bogus_ipv6_version: { ...wrongVersion, value: (h) => (h.version === 6 ? undefined : 1) },
    src_host: { ...hostName('ipv6', 'Source'), after: 'src', value: (h) => h.src },
    dst_host: { ...hostName('ipv6', 'Destination'), after: 'dst', value: (h) => h.dst },
  },
  network: { source: 'src', destination: 'dst', dscp: 'dscp', ecn: 'ecn', hopLimit: 'hlim' },
  span: (h, packet) => (h.plen === 0 ? unstatedSpan(h, packet) : HEADER_BYTES + h.plen),
  next: (h) => (h.version === 6 ? ipProtocol.lookup(h.nxt) : NO_ROUTE),
  heading: (h) => `Src: ${h.src}, Dst: ${h.dst}`,
  summary: (h, { bytes }) => describeIpProtocol(new Chain().after(bytes, h.start, h.limit).toPayload().kind),
  settings: [blocksSetting, guessSetting],
  values: pathValues,
  listParts(h, packet, sink) {
    if (h.version === 6) listIntendedPath(h, packet, sink);
  },
});
