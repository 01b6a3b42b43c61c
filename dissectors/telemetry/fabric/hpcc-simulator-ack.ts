import { NO_ROUTE, protocol, valueField, type Header, type Packet, type Protocol } from '../../core';
import { udpPort } from '../../tables';
import { hpcc, hpccEcho } from './hpcc';
import { FIVE_SLOT_BYTES, readLittleUint16 } from './hpcc-records';
import { layoutSetting } from './hpcc-settings';
import { SIMULATOR_SPEC, SimulatorProtocol, simulatorProtocol } from './hpcc-simulator-link';

/** Four 16-bit fields and the sequence number, all little-endian. */
const HEADER_BYTES = 12;
const SEQUENCE_AT = 8;

const sourcePort = (h: Header, { bytes }: Packet): number => readLittleUint16(bytes, h.start);
const destinationPort = (h: Header, { bytes }: Packet): number => readLittleUint16(bytes, h.start + 2);
const sequenceOf = ({ start }: Header, { bytes }: Packet): number =>
  readLittleUint16(bytes, start + SEQUENCE_AT) + readLittleUint16(bytes, start + SEQUENCE_AT + 2) * 0x10000;

const hasRoomForRecords = (h: Header): boolean => h.end - h.start >= HEADER_BYTES + FIVE_SLOT_BYTES;

/**
 * The wire does not say which congestion control ran, so records are read only when the user says so: by
 * Decode As on the data's destination port, which is the reply's source, or by the layout.
 */
const carriesRecords = (h: Header, packet: Packet): boolean =>
  hasRoomForRecords(h) &&
  (packet.leadToSame(udpPort.lookup(sourcePort(h, packet)), hpcc.route) ||
    packet.settings.get(layoutSetting) === 'simulator');

const shortFields = [
  valueField('hpcc_sim.srcport', 'Source port', 'uint'),
  valueField('hpcc_sim.dstport', 'Destination port', 'uint'),
  valueField('hpcc_sim.flags', 'Flags', 'uint', { hex: 4 }),
  valueField('hpcc_sim.pg', 'Priority group', 'uint'),
];
const sequence = valueField('hpcc_sim.seq', 'Sequence number', 'uint', { unit: 'bytes' });

function reply(kind: 'ack' | 'nack'): Protocol {
  const title = kind.toUpperCase();
  return protocol({
    name: `hpcc_sim.${kind}`,
    title: `HPCC simulator ${title}`,
    column: 'HPCC',
    spec: SIMULATOR_SPEC,
    on: [simulatorProtocol.claim(SimulatorProtocol[kind])],
    fields: {},
    length: () => HEADER_BYTES,
    next: (h, packet) => (carriesRecords(h, packet) ? hpccEcho.route : NO_ROUTE),
    experimental: () => true,
    summary(h, packet) {
      if (h.captured < HEADER_BYTES) return title;
      const port = sourcePort(h, packet);
      const line = `${title} ${port} → ${destinationPort(h, packet)} Seq=${sequenceOf(h, packet)}`;
      const isUnread = hasRoomForRecords(h) && !carriesRecords(h, packet);
      return isUnread ? `${line} (for its hops, decode UDP port ${port} as hpcc)` : line;
    },
    values: [...shortFields, sequence],
    listParts(h, packet, sink) {
      shortFields.forEach((field, index) => {
        const at = h.start + 2 * index;
        if (at + 2 <= h.limit) sink.value(field, readLittleUint16(packet.bytes, at), at, 2);
      });
      if (h.captured >= HEADER_BYTES) sink.value(sequence, sequenceOf(h, packet), h.start + SEQUENCE_AT, 4);
    },
  });
}

export const simulatorAck = reply('ack');
export const simulatorNack = reply('nack');
