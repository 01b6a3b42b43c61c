import {
  asDestination,
  NO_ROUTE,
  protocol,
  readUint16,
  readWord,
  valueField,
  type Header,
  type Packet,
  type Route,
} from '../../core';
import { baseTransportHeader } from '../../rdma/bth';
import { isAcknowledge } from '../../rdma/opcodes';
import { udpPort } from '../../tables';
import { udp } from '../../transport/udp';
import { PdsType } from '../../uet/codes';
import { uetOverUdp } from '../../uet/uet';
import { describeStack, listStack, stackFields } from './hpcc-fields';
import { FIVE_SLOT_BYTES, Stack, type HpccLayout } from './hpcc-records';
import { hpccSettings, layoutSetting } from './hpcc-settings';
import { simulatorLink } from './hpcc-simulator-link';
import { addTrace } from './hpcc-trace';
import { usualPayloadOf } from './usual-payload';

/** The simulator's data packets have a sequence number and a priority group before the records. */
const DATA_HEADER_BYTES = 6;
const sequence = valueField('hpcc.seq', 'Sequence number', 'uint', { unit: 'bytes' });
const priorityGroup = valueField('hpcc.pg', 'Priority group', 'uint');

const UET_REPLIES: ReadonlySet<number> = new Set([
  PdsType.ack,
  PdsType.ackCc,
  PdsType.ackCcx,
  PdsType.nack,
  PdsType.nackCcx,
]);

const stack = new Stack();

/** The simulator's link header settles the layout, whatever the setting says. */
const layoutOf = (packet: Packet): HpccLayout =>
  packet.header(simulatorLink).present ? 'simulator' : packet.settings.get(layoutSetting);

function stackOf(h: Header, packet: Packet): Stack {
  const layout = layoutOf(packet);
  const start = layout === 'simulator' ? h.start + DATA_HEADER_BYTES : h.start;
  return stack.read(layout, packet.bytes, start, h.limit);
}

function payloadRoute(h: Header, packet: Packet): Route {
  const datagram = packet.header(udp);
  if (!datagram.present || datagram.payloadStart !== h.start || h.payloadStart >= h.end) return NO_ROUTE;
  return layoutOf(packet) === 'simulator' ? NO_ROUTE : usualPayloadOf(datagram.dstport, packet);
}

/** Tells the flows and UET's CRC that these bytes are no part of the datagram's payload. */
function noteAsInserted(h: Header, packet: Packet): void {
  const datagram = packet.header(udp);
  if (!datagram.present || datagram.payloadStart !== h.start) return;
  const { insertion } = packet;
  insertion.accept(hpcc.route, h.payloadStart - h.start);
  insertion.transportStart = datagram.start;
  insertion.start = h.start;
  insertion.port = datagram.dstport;
  insertion.isStream = insertion.isUncounted = insertion.addedTransport = insertion.isGuess = false;
}

function isInAcknowledgement(h: Header, packet: Packet): boolean {
  if (h.payloadStart >= h.limit) return false;
  const route = payloadRoute(h, packet);
  const first = packet.bytes[h.payloadStart];
  if (route === baseTransportHeader.route) return isAcknowledge(first);
  return route === uetOverUdp.route && UET_REPLIES.has(first >> 3);
}

const hasDataHeader = (h: Header, packet: Packet): boolean =>
  layoutOf(packet) === 'simulator' && h.start + DATA_HEADER_BYTES <= h.limit;

const common = {
  name: 'hpcc',
  title: 'HPCC telemetry',
  spec: 'HPCC: High Precision Congestion Control (SIGCOMM 2019), and its authors’ simulator',
  experimental: () => true,
};

/** It claims no port: any opcode of a base transport header would read as a plausible hop count. */
export const hpcc = protocol({
  ...common,
  column: 'HPCC',
  on: [asDestination(udpPort.claim())],
  settings: hpccSettings,
  fields: {},
  length: (h, packet) => stackOf(h, packet).end - h.start,
  next(h, packet): Route {
    noteAsInserted(h, packet);
    return payloadRoute(h, packet);
  },
  readTraces: (h, packet, traces) =>
    addTrace(stackOf(h, packet), isInAcknowledgement(h, packet) ? 'echo' : 'live', packet, traces),
  summary(h, packet) {
    const records = describeStack(stackOf(h, packet), packet);
    if (!hasDataHeader(h, packet)) return records;
    const data = `Data Seq=${readWord(packet.bytes, h.start) >>> 0} Len=${Math.max(0, h.end - stackOf(h, packet).end)}`;
    return records ? `${data} · ${records}` : data;
  },
  values: [sequence, priorityGroup, ...stackFields],
  listParts(h, packet, sink) {
    if (hasDataHeader(h, packet)) {
      sink.value(sequence, readWord(packet.bytes, h.start) >>> 0, h.start, 4);
      sink.value(priorityGroup, readUint16(packet.bytes, h.start + 4), h.start + 4, 2);
    }
    listStack(stackOf(h, packet), isInAcknowledgement(h, packet), packet, sink);
  },
});

const echoOf = (h: Header, packet: Packet): Stack => stack.read('simulator', packet.bytes, h.start, h.limit);

/** The records that follow the simulator's ACK or NACK. */
export const hpccEcho = protocol({
  ...common,
  fields: {},
  length: () => FIVE_SLOT_BYTES,
  readTraces: (h, packet, traces) => addTrace(echoOf(h, packet), 'echo', packet, traces),
  summary: (h, packet) => describeStack(echoOf(h, packet), packet),
  values: stackFields,
  listParts: (h, packet, sink) => listStack(echoOf(h, packet), true, packet, sink),
});
