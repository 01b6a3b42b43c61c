import {
  NO_ROUTE,
  protocol,
  valueField,
  type Header,
  type Packet,
  type Route,
  type ValueNames,
} from '../core';
import { etherType, linkType } from '../tables';
import { IPV4_ROUTE, IPV6_ROUTE } from './raw-ip';

const ALL_STATIONS = 0xff;

const protocolNames: ValueNames = {
  0x0021: 'IPv4',
  0x0057: 'IPv6',
  0x0281: 'MPLS',
  0x8021: 'IP control protocol',
  0x8057: 'IPv6 control protocol',
  0xc021: 'Link control protocol',
  0xc023: 'Password authentication',
  0xc223: 'Challenge handshake authentication',
};
const ROUTES: Readonly<Record<number, Route | undefined>> = {
  0x0021: IPV4_ROUTE,
  0x0057: IPV6_ROUTE,
  0x0281: etherType.lookup(0x8847),
};

const address = valueField('ppp.address', 'Address', 'uint', { hex: 2 });
const control = valueField('ppp.control', 'Control', 'uint', { hex: 2 });
const protocolField = valueField('ppp.protocol', 'Protocol', 'uint', { hex: 4, names: protocolNames });

/** The address and control bytes may be left out. */
const protocolAt = (h: Header, { bytes }: Packet): number =>
  h.start < h.limit && bytes[h.start] === ALL_STATIONS ? h.start + 2 : h.start;

/** The protocol's last byte is odd, and a first byte of zero may be left out. */
function headerBytes(h: Header, packet: Packet): number {
  const at = protocolAt(h, packet);
  return at - h.start + (at < h.limit && packet.bytes[at] & 1 ? 1 : 2);
}

/** -1 if it was not captured. */
function protocolOf(h: Header, packet: Packet): number {
  const end = h.start + headerBytes(h, packet);
  if (end > h.limit) return -1;
  const at = protocolAt(h, packet);
  return (end - at === 2 ? packet.bytes[at] << 8 : 0) | packet.bytes[end - 1];
}

export const ppp = protocol({
  name: 'ppp',
  title: 'Point-to-Point Protocol',
  column: 'PPP',
  spec: 'RFC 1661, RFC 1662',
  on: [linkType.claim(9)],
  fields: {},
  length: headerBytes,
  next: (h, packet) => ROUTES[protocolOf(h, packet)] ?? NO_ROUTE,
  summary(h, packet) {
    const code = protocolOf(h, packet);
    return code < 0 ? '' : (protocolNames[code] ?? `Protocol 0x${code.toString(16).padStart(4, '0')}`);
  },
  values: [address, control, protocolField],
  listParts(h, packet, sink) {
    const at = protocolAt(h, packet);
    if (at > h.start && at <= h.limit) {
      sink.value(address, ALL_STATIONS, h.start, 1);
      sink.value(control, packet.bytes[h.start + 1], h.start + 1, 1);
    }
    const code = protocolOf(h, packet);
    if (code >= 0) sink.value(protocolField, code, at, h.payloadStart - at);
  },
});
