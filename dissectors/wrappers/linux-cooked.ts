/** What Linux puts in place of the link's header in a capture on `any`. */
import {
  addValue,
  NO_ROUTE,
  protocol,
  uint,
  valueField,
  type Header,
  type Packet,
  type PartSink,
  type Route,
  type ValueNames,
} from '../core';
import { describeEtherType, isLength, isType } from '../link/ether-types';
import { llc } from '../link/llc';
import { etherTypeNames } from '../link/names';
import { trailerFields } from '../link/trailer';
import { etherType, greProtocol, linkType } from '../tables';

const ADDRESS_ROOM = 8;
const MIN_FRAME_BYTES = 60;
const Hardware = { gre: 778, netlink: 824 } as const;
/** Values of the protocol field that are no EtherType. */
const Framing = { ethernet: 3, llc: 4 } as const;

const packetTypeNames: ValueNames = {
  0: 'Unicast to us',
  1: 'Broadcast',
  2: 'Multicast',
  3: 'Unicast to another host',
  4: 'Sent by us',
};
const hardwareNames: ValueNames = {
  1: 'Ethernet',
  32: 'InfiniBand',
  512: 'PPP',
  768: 'IPIP tunnel',
  769: 'IP6IP6 tunnel',
  772: 'Loopback',
  776: 'IPv6-in-IPv4',
  778: 'GRE over IP',
  823: 'GRE over IPv6',
  824: 'Netlink',
  65534: 'No header',
};
const framingNames: ValueNames = { 1: 'Raw 802.3', 3: 'Ethernet', 4: '802.2 LLC' };

const values = {
  mac: valueField('sll.src.eth', 'Source', 'ether'),
  ipv4: valueField('sll.src.ipv4', 'Source', 'ipv4'),
  other: valueField('sll.src.other', 'Source', 'bytes'),
  unused: valueField('sll.unused', 'Unused', 'bytes'),
  trailer: valueField('sll.trailer', 'Trailer', 'bytes'),
};

type Cooked = Header & {
  readonly pkttype: number;
  readonly hatype: number;
  readonly halen: number;
  readonly etype: number;
};

function routeOf(hardware: number, type: number, packet: Packet): Route {
  if (hardware === Hardware.netlink) return NO_ROUTE;
  if (hardware === Hardware.gre && packet.isClaimed(greProtocol.lookup(type)))
    return greProtocol.lookup(type);
  if (isType(type)) return etherType.lookup(type);
  return type === Framing.llc ? llc.route : type === Framing.ethernet ? linkType.lookup(1) : NO_ROUTE;
}

function listAddress(h: Cooked, packet: Packet, at: number, sink: PartSink): void {
  if (h.hatype === Hardware.netlink) return;
  const stored = Math.min(h.halen, ADDRESS_ROOM);
  const field = h.halen === 6 ? values.mac : h.halen === 4 ? values.ipv4 : values.other;
  addValue(sink, packet, field, [at, stored], h.limit);
  addValue(sink, packet, values.unused, [at + stored, ADDRESS_ROOM - stored], h.limit);
}

function summarise(h: Cooked): string {
  const direction = packetTypeNames[h.pkttype] ?? `Packet type ${h.pkttype}`;
  if (h.hatype === Hardware.netlink) return `${direction}, Netlink`;
  return `${direction}, ${isType(h.etype) ? describeEtherType(h.etype) : (framingNames[h.etype] ?? `protocol ${h.etype}`)}`;
}

/** As in Wireshark, padding is the zeros up to the least Ethernet frame, counted from this header's start. */
function listLeftover(h: Cooked, packet: Packet, start: number, sink: PartSink): void {
  const fillEnd = h.start + MIN_FRAME_BYTES;
  const isPadded =
    start < fillEnd && fillEnd <= h.limit && !packet.bytes.subarray(start, fillEnd).some(Boolean);
  const trailerStart = isPadded ? fillEnd : start;
  addValue(sink, packet, trailerFields.padding, [start, trailerStart - start], h.limit);
  addValue(sink, packet, values.trailer, [trailerStart, h.limit - trailerStart], h.limit);
}

const common = {
  name: 'sll',
  column: 'SLL',
  spec: 'tcpdump.org link-layer header types',
  values: [...Object.values(values), trailerFields.padding],
  next: (h: Cooked, packet: Packet): Route => routeOf(h.hatype, h.etype, packet),
  summary: summarise,
  listLeftover,
};
const hatype = uint(16, 'Link-layer address type', { names: hardwareNames });
const asEtherType = { hex: 4, names: etherTypeNames, shownIf: isType };
const ltype = uint(16, 'Protocol', { at: 'etype', hex: 4, names: framingNames, shownIf: isLength });

export const linuxCooked = protocol({
  ...common,
  title: 'Linux cooked capture v1',
  on: [linkType.claim(113)],
  fields: {
    pkttype: uint(16, 'Packet type', { names: packetTypeNames }),
    hatype,
    halen: uint(16, 'Link-layer address length'),
    etype: uint(16, 'Protocol', {
      ...asEtherType,
      skip: 8 * ADDRESS_ROOM,
      unless: { hatype: Hardware.gre },
      keepsRoom: true,
    }),
    gretype: uint(16, 'Protocol', { ...asEtherType, at: 'etype', when: { hatype: Hardware.gre } }),
    ltype,
  },
  listParts: (h, packet, sink) => listAddress(h, packet, h.start + 6, sink),
});

export const linuxCookedV2 = protocol({
  ...common,
  title: 'Linux cooked capture v2',
  on: [linkType.claim(276)],
  fields: {
    etype: uint(16, 'Protocol', asEtherType),
    ltype,
    ifindex: uint(32, 'Interface index', { skip: 16 }),
    hatype,
    pkttype: uint(8, 'Packet type', { names: packetTypeNames }),
    halen: uint(8, 'Link-layer address length'),
  },
  length: () => 12 + ADDRESS_ROOM,
  listParts: (h, packet, sink) => listAddress(h, packet, h.start + 12, sink),
});
