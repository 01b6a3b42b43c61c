import { bytes, ipv6Address, layout, protocol, uint } from '../core';
import { ipProtocol } from '../tables';
import { SEGMENT_ROUTING } from '../telemetry/srv6/segment-list';
import { listSegmentsAndTlvs, srhParts, srhValues } from '../telemetry/srv6/srh';
import { NextHeader } from './ipv6-chain';
import { extensionBytes, extensionHead, lengthInBytes } from './ipv6-extensions';

const SOURCE_ROUTE = 0;
const MOBILE = 2;
const OAM_FLAG = 0x20;
const routeAddress = layout({ name: 'ipv6.routing.src', fields: { addr: ipv6Address('Address') } });
const isSegmentRouting = { type: SEGMENT_ROUTING };

export const routingHeader = protocol({
  name: 'ipv6.routing',
  title: 'Routing header',
  spec: 'RFC 8200, RFC 8754',
  within: 'ipv6',
  on: [ipProtocol.claim(NextHeader.routing)],
  fields: {
    ...extensionHead,
    type: uint(8, 'Type', { names: { 0: 'Source route', 2: 'Mobile IPv6', 3: 'RPL', 4: 'Segment routing' } }),
    segleft: uint(8, 'Segments left'),
    last_entry: uint(8, 'Last entry', { as: 'srh.last_entry', when: isSegmentRouting }),
    flags: uint(8, 'Flags', {
      as: 'srh.flags',
      hex: 2,
      when: isSegmentRouting,
      explain: (flags) => (flags & OAM_FLAG ? 'OAM' : undefined),
    }),
    tag: bytes(2, 'Tag', { as: 'srh.tag', when: isSegmentRouting }),
    reserved: bytes(4, 'Reserved', { as: 'src.reserved', at: 'last_entry', when: { type: SOURCE_ROUTE } }),
    home: ipv6Address('Home address', { as: 'mipv6.home_address', when: { type: MOBILE } }),
  },
  derived: { len_oct: lengthInBytes },
  length: extensionBytes,
  next: (h) => ipProtocol.lookup(h.nxt),
  summary: (h) => (h.type === SEGMENT_ROUTING ? `SRH, segments left ${h.segleft}` : ''),
  parts: [routeAddress, ...srhParts],
  values: srhValues,
  listParts(h, packet, sink) {
    if (h.type === SEGMENT_ROUTING) listSegmentsAndTlvs(packet, h, sink);
    if (h.type !== SOURCE_ROUTE) return;
    for (let i = 0; i < h.len >> 1; i++) sink.add(routeAddress, h.start + 8 + 16 * i);
  },
});
