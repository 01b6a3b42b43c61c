/** P4 INT as a layer: after TCP or UDP, VXLAN-GPE and GRE. */
import {
  asDestination,
  asGuess,
  protocol,
  readUint16,
  uint64,
  valueField,
  type Header,
  type Packet,
  type Protocol,
  type Route,
} from '../../../core';
import type { ProtocolSpec } from '../../../core/protocol';
import { etherType, gpeProtocol, greProtocol, ipProtocol, tcpPort, udpPort } from '../../../tables';
import { gre } from '../../../tunnel/gre';
import { gpeRoute, ordinaryGpeRoute, vxlanGpe } from '../../../tunnel/vxlan';
import { payloadRoute } from '../payload';
import { MARKER_BYTES } from '../settings';
import { createIntFinder, CUSTOMARY_PORTS } from './finder';
import {
  dscpBitsSetting,
  dscpSetting,
  greSetting,
  guessSetting,
  intFormat,
  intMarkerSetting,
  portSetting,
} from './settings';
import { Fit, stack, type Carrier, type Stack } from './stack';
import { describeStack, listStack, stackParts, stackValues } from './tree';

export const guessed = valueField(
  'int.guessed',
  'Recognised by its bytes, as no setting names this port or DSCP',
  'none',
  { severity: 'note' },
);

function common(carrier: Carrier, leadingBytes = 0): ProtocolSpec<Record<never, never>> {
  function read(h: Header, { bytes }: Packet): Stack {
    stack.read(carrier, bytes, h.start + leadingBytes, h.limit);
    return stack;
  }
  return {
    name: 'int',
    title: 'In-band Network Telemetry',
    spec: 'P4.org INT Dataplane Specification 2.1, 1.0, 0.5 and 0.4',
    fields: {},
    parts: stackParts,
    values: [...stackValues, guessed],
    length: (h, packet) => read(h, packet).end - h.start,
    readTraces: (h, packet, traces) => read(h, packet).addTrace(packet, h.limit, traces),
    heading: (h, packet) => describeStack(read(h, packet), packet, h.limit),
    summary: (h, packet) => describeStack(read(h, packet), packet, h.limit),
    listParts(h, packet, sink) {
      if (packet.insertion.isAt(h.start) && packet.insertion.isGuess) sink.generated(guessed);
      listStack(read(h, packet), packet, h.limit, sink);
    },
  };
}

const afterTransport = {
  // The finder has judged the bytes. Without its word, a port led here whose payload is no INT.
  accepts: (h: Header, packet: Packet): boolean => packet.insertion.isAt(h.start),
  length: (_: Header, packet: Packet): number => packet.insertion.bytes,
};

const nextAfter = (shimAt: number, packet: Packet): Route =>
  packet.insertion.addedTransport ? ipProtocol.lookup(packet.bytes[shimAt + 3]) : payloadRoute(packet);

const intAfterMarker = protocol({
  ...common('transport', MARKER_BYTES),
  ...afterTransport,
  fields: { marker: uint64('Marker', { hex: 16 }) },
  derived: undefined,
  next: (h, packet) => nextAfter(h.start + MARKER_BYTES, packet),
});

const intAfterTransport: Protocol = protocol({
  ...common('transport'),
  ...afterTransport,
  // The empty claims offer it to Decode As. `portSetting` claims nothing, so that other payloads keep their port.
  on: [
    asDestination(udpPort.claim()),
    asDestination(tcpPort.claim()),
    asGuess(udpPort.claim(...CUSTOMARY_PORTS)),
  ],
  settings: [
    portSetting,
    dscpSetting,
    dscpBitsSetting,
    intMarkerSetting,
    guessSetting,
    ...intFormat.settings,
  ],
  createFinder: (settings) => createIntFinder(settings, intAfterTransport.route, intAfterMarker.route),
  next: (h, packet) => nextAfter(h.start, packet),
});

const GpeNext = { early: 0x05, version1: 0x08, version2: 0x82 } as const;

/** The first INT switches grew the stack and left the IP and UDP lengths alone. */
function overruns(h: Header, packet: Packet): boolean {
  if (packet.isQuoted || packet.isSubject || packet.promisesMore) return false;
  const fit = stack.read('gpe', packet.bytes, h.start, packet.capturedEnd);
  return fit === Fit.exact && stack.isOld && stack.end > h.end && stack.end <= packet.wireEnd;
}

const intInGpe = protocol({
  ...common('gpe'),
  on: [gpeProtocol.claim(...Object.values(GpeNext))],
  accepts(h, packet) {
    if (overruns(h, packet)) return true;
    const { next_proto, p_bit } = packet.header(vxlanGpe);
    // Later lists give the early number to MPLS.
    const isShared = next_proto === GpeNext.early || !p_bit;
    const fit = stack.read('gpe', packet.bytes, h.start, h.limit);
    return stack.end <= h.end && fit >= (isShared ? Fit.exact : Fit.loose);
  },
  instead: (_, packet) => ordinaryGpeRoute(packet.header(vxlanGpe)),
  overruns,
  next(h, { bytes }) {
    const next = bytes[h.start + 3];
    return next === GpeNext.version1 || next === GpeNext.version2 ? gpeProtocol.lookup(next) : gpeRoute(next);
  },
});

const intInGre = protocol({
  ...common('gre'),
  on: [greProtocol.claimBySetting(greSetting)],
  settings: [greSetting],
  accepts: (h, { bytes }) => stack.read('gre', bytes, h.start, h.limit) !== Fit.none && stack.end <= h.end,
  instead: (_, packet) => etherType.lookup(packet.header(gre).proto),
  next: (h, { bytes }) => etherType.lookup(readUint16(bytes, h.start + 2)),
});

export const intProtocols: readonly Protocol[] = [intAfterTransport, intAfterMarker, intInGpe, intInGre];
