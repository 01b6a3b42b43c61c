import {
  asDestination,
  NO_ROUTE,
  protocol,
  readUint16,
  reserved,
  uint,
  type Packet,
  type Route,
} from '../core';
import { ipv4 } from '../ip/ipv4';
import { ipv6 } from '../ip/ipv6';
import { ethernet } from '../link/ethernet';
import { etherTypeNames } from '../link/names';
import { etherType, ipProtocol, udpPort } from '../tables';

const specialLabels: Readonly<Record<number, string>> = {
  0: 'IPv4 explicit null',
  1: 'Router alert',
  2: 'IPv6 explicit null',
  3: 'Implicit null',
  7: 'Entropy label indicator',
  13: 'Generic associated channel',
  14: 'OAM alert',
};

export const pseudowireControlWord = protocol({
  name: 'pwethcw',
  prefix: 'pweth.cw',
  title: 'Ethernet pseudowire control word',
  spec: 'RFC 4448',
  fields: { rsvd: reserved(16), sequence_number: uint(16, 'Sequence number') },
  next: () => ethernet.route,
  heading: () => 'inferred from the bytes that follow',
});

const hasKnownType = (bytes: Uint8Array, frameAt: number, limit: number): boolean =>
  frameAt + ethernet.fixedBytes <= limit &&
  readUint16(bytes, frameAt + ethernet.fixedBytes - 2) in etherTypeNames;

/** No label says what lies beneath the stack, so its first four bits decide, as they do in routers (RFC 4928). */
function routeBeneath({ bytes }: Packet, at: number, limit: number): Route {
  const nibble = bytes[at] >> 4;
  if (nibble === 4) return ipv4.route;
  if (nibble === 6) return ipv6.route;
  if (nibble !== 0) return NO_ROUTE;
  // A frame without a control word may start with a zero too; where its type lies tells the two apart.
  if (hasKnownType(bytes, at + pseudowireControlWord.fixedBytes, limit)) return pseudowireControlWord.route;
  return hasKnownType(bytes, at, limit) ? ethernet.route : NO_ROUTE;
}

export const mpls = protocol({
  name: 'mpls',
  title: 'Multiprotocol Label Switching',
  column: 'MPLS',
  spec: 'RFC 3032, RFC 4023, RFC 7510',
  on: [etherType.claim(0x8847, 0x8848), ipProtocol.claim(137), asDestination(udpPort.claim(6635))],
  fields: {
    label: uint(20, 'Label', { explain: (label) => specialLabels[label] }),
    exp: uint(3, 'Traffic class'),
    bottom: uint(1, 'Bottom of stack'),
    ttl: uint(8, 'Time to live'),
  },
  next(h, packet) {
    if (!h.bottom) return etherType.lookup(0x8847);
    return h.payloadStart < h.limit ? routeBeneath(packet, h.payloadStart, h.limit) : NO_ROUTE;
  },
  heading: (h) => `Label: ${h.label}, Exp: ${h.exp}, S: ${h.bottom}, TTL: ${h.ttl}`,
  summary: (h) => `Label ${h.label}`,
});
