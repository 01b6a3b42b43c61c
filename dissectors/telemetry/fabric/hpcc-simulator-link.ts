/** The framing of the HPCC authors' ns-3 simulator, which writes link type 9 as PPP does. */
import {
  bytes,
  protocol,
  readWord,
  table,
  uint,
  type Header,
  type Protocol,
  type ValueNames,
} from '../../core';
import { allocateRoutes } from '../../core/table';
import { ipv4 } from '../../ip/ipv4';
import { ipProtocol, linkType } from '../../tables';
import { ppp } from '../../wrappers/ppp';

export const SIMULATOR_SPEC = 'The HPCC authors’ ns-3 simulator';

const PPP_IPV4 = 0x0021;
export const SimulatorProtocol = { ack: 0xfc, nack: 0xfd, pause: 0xfe, notification: 0xff } as const;

const protocolNames: ValueNames = {
  [SimulatorProtocol.ack]: 'HPCC simulator’s ACK',
  [SimulatorProtocol.nack]: 'HPCC simulator’s NACK',
  [SimulatorProtocol.pause]: 'HPCC simulator’s PFC',
  [SimulatorProtocol.notification]: 'HPCC simulator’s CNP',
};

/** IP protocols from 252 on, which mean something else in every other capture. */
export const simulatorProtocol = table('hpcc_sim.proto', 8);

type Ipv4Header = Header & { readonly proto: number };

/** IPv4 in all but where it leads, so that other links' protocol 253 pays nothing for the simulator's. */
export const simulatorIpv4: Protocol = {
  ...ipv4,
  on: undefined,
  route: allocateRoutes(2),
  fields: ipv4.fields.map((field) =>
    field.key === 'proto' ? { ...field, names: { ...field.names, ...protocolNames } } : field,
  ),
  next(h: Ipv4Header, packet) {
    const usual = ipv4.next!(h, packet);
    const isOwn = h.proto >= SimulatorProtocol.ack && usual === ipProtocol.lookup(h.proto);
    return isOwn ? simulatorProtocol.lookup(h.proto) : usual;
  },
  summary: (h: Ipv4Header, packet) => protocolNames[h.proto] ?? ipv4.summary!(h, packet),
};

export const simulatorLink = protocol({
  name: 'hpcc_sim',
  title: 'HPCC simulator link',
  column: 'HPCC sim',
  spec: SIMULATOR_SPEC,
  on: [linkType.claim(9)],
  fields: {
    protocol: uint(16, 'Protocol', { hex: 4, names: { [PPP_IPV4]: 'IPv4' } }),
    padding: bytes(12, 'Padding to the size of Ethernet’s header'),
  },
  // In ordinary PPP the IPv4 header follows at once, and that never begins with a zero.
  accepts: ({ protocol: code, start }, { bytes: frame }) =>
    code === PPP_IPV4 &&
    (readWord(frame, start + 2) | readWord(frame, start + 6) | readWord(frame, start + 10)) === 0,
  otherwise: ppp.route,
  next: () => simulatorIpv4.route,
  experimental: () => true,
});
