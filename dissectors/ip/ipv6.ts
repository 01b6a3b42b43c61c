import { ipv6Address, protocol, uint } from '../core';
import { etherType, ipProtocol } from '../tables';
import { describeIpProtocol, ecnNames, ipProtocolNames } from './names';

const HEADER_BYTES = 40;
const NO_NEXT_HEADER = 59;

export const ipv6 = protocol({
  name: 'ipv6',
  title: 'Internet Protocol Version 6',
  column: 'IPv6',
  spec: 'RFC 8200',
  on: [etherType.claim(0x86dd), ipProtocol.claim(41)],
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
  network: { source: 'src', destination: 'dst', dscp: 'dscp', ecn: 'ecn', hopLimit: 'hlim' },
  // A payload length of 0 means a jumbogram or segmentation offload: the packet fills its frame.
  span: (h) => (h.plen === 0 && h.nxt !== NO_NEXT_HEADER ? h.enclosingEnd - h.start : HEADER_BYTES + h.plen),
  next: (h) => ipProtocol.lookup(h.nxt),
  heading: (h) => `Src: ${h.src}, Dst: ${h.dst}`,
  summary: (h) => describeIpProtocol(h.nxt),
});
