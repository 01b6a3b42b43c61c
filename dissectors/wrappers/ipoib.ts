import { ipv6Address, layout, protocol, reserved, uint } from '../core';
import { describeEtherType } from '../link/ether-types';
import { etherTypeNames } from '../link/names';
import { etherType, linkType } from '../tables';

const ADDRESS_AT = 20;

const routeHeader = layout({
  name: 'ipoib.grh',
  title: 'Global route header',
  type: 'none',
  fields: {
    ipver: uint(4, 'IP version'),
    tclass: uint(8, 'Traffic class'),
    flowlabel: uint(20, 'Flow label'),
    sqpn: uint(24, 'Source QPN', { hex: 6, skip: 8 }),
    sgid: ipv6Address('Source GID'),
    dgid: ipv6Address('Destination GID', { name: 'ipoib.dgid' }),
  },
});

const linkAddress = layout({
  name: 'ipoib.daddr',
  title: 'Destination address',
  type: 'none',
  fields: {
    qpn: uint(24, 'Destination QPN', { hex: 6, skip: 8 }),
    dgid: ipv6Address('Destination GID', { name: 'ipoib.dgid' }),
  },
});

/** Linux gives a packet that it received its route header, and one that it sent only the destination. */
export const ipOverInfiniband = protocol({
  name: 'ipoib',
  title: 'IP over InfiniBand',
  column: 'IPoIB',
  spec: 'RFC 4391',
  on: [linkType.claim(242)],
  fields: {
    type: uint(16, 'Type', { hex: 4, names: etherTypeNames, skip: 8 * routeHeader.fixedBytes }),
    reserved: reserved(16, { hex: 4 }),
  },
  next: (h) => etherType.lookup(h.type),
  summary: (h) => describeEtherType(h.type),
  parts: [routeHeader, linkAddress],
  listParts(h, { bytes }, sink) {
    if (bytes[h.start] | bytes[h.start + 1]) sink.add(routeHeader, h.start);
    else sink.add(linkAddress, h.start + ADDRESS_AT);
  },
});
