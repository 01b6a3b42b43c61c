import { flag, layout, macAddress, protocol, rest, uint, type ValueNames } from '../core';
import { etherType, linkType } from '../tables';

export const etherTypeNames: ValueNames = {
  0x0800: 'IPv4',
  0x0806: 'ARP',
  0x8100: '802.1Q VLAN',
  0x86dd: 'IPv6',
  0x8808: 'MAC control',
  0x8809: 'Slow protocols',
  0x8847: 'MPLS',
  0x88a8: '802.1ad VLAN',
  0x88cc: 'LLDP',
  0x88f7: 'PTP',
  0x8915: 'RoCE',
  0x9100: 'Stacked VLAN',
};

/** Up to this value, the two bytes after the addresses are an 802.3 length. */
const MAX_LENGTH = 1500;
const MIN_FRAME_BYTES = 60;

export const isLength = (typeOrLength: number): boolean => typeOrLength <= MAX_LENGTH;
export const isType = (typeOrLength: number): boolean => !isLength(typeOrLength);

export function describeEtherType(typeOrLength: number): string {
  if (isLength(typeOrLength)) return `IEEE 802.3, length ${typeOrLength}`;
  return etherTypeNames[typeOrLength] ?? `EtherType 0x${typeOrLength.toString(16).padStart(4, '0')}`;
}

const padding = layout({ name: 'eth', fields: { padding: rest('Padding') } });
const trailer = layout({ name: 'eth', fields: { trailer: rest('Trailer') } });

export const ethernet = protocol({
  name: 'eth',
  title: 'Ethernet',
  column: 'Ethernet',
  spec: 'IEEE 802.3',
  on: [linkType.claim(1)],
  fields: {
    dst: macAddress('Destination', { also: ['eth.addr'] }),
    dst_lg: flag('Locally administered', { as: 'dst.lg', also: ['eth.lg'], at: 'dst', skip: 6 }),
    dst_ig: flag('Group address', { as: 'dst.ig', also: ['eth.ig'] }),
    src: macAddress('Source', { also: ['eth.addr'], skip: 40 }),
    src_lg: flag('Locally administered', { as: 'src.lg', also: ['eth.lg'], at: 'src', skip: 6 }),
    src_ig: flag('Group address', { as: 'src.ig', also: ['eth.ig'] }),
    type: uint(16, 'Type', { hex: 4, names: etherTypeNames, skip: 40, shownIf: isType }),
    len: uint(16, 'Length', { at: 'type', unit: 'bytes', shownIf: isLength }),
  },
  addresses: { source: 'src', destination: 'dst' },
  next: (h) => etherType.lookup(h.type),
  heading: (h) => `Src: ${h.src}, Dst: ${h.dst}`,
  summary: (h) => describeEtherType(h.type),
  parts: [padding, trailer],
  listLeftover(h, packet, start, sink) {
    const fillEnd = Math.max(start, Math.min(h.limit, h.start + MIN_FRAME_BYTES));
    // Anything but zeros may be a tap's timestamp, which must not be split in two.
    const paddingEnd = packet.bytes.subarray(start, fillEnd).some(Boolean) ? start : fillEnd;
    sink.add(padding, start, paddingEnd - start);
    sink.add(trailer, paddingEnd, h.limit - paddingEnd);
  },
});
