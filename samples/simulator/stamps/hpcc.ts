import type { DataPacket, SimPacket } from '../packet';
import { mix } from '../random';
import { MAX_SWITCHES, packBits, switchVisits, type Stamp } from './stamp';

const TX_UNIT_BYTES = 128;
export const HPCC_QUEUE_UNIT_BYTES = 80;
/** By code. The first five are those of HPCC's own simulator. */
const SPEEDS_GBPS = [25, 50, 100, 200, 400, 800];
const UNKNOWN_SPEED = 15;

/** The switches' 12-bit ids are hashed, because the XORs of neighbouring numbers would often be equal. */
export const pathIdOf = (packet: DataPacket): number =>
  switchVisits(packet).reduce((id, { at }) => id ^ (mix(at.node!) & 0xfff), 0);

/** Switches stamp only data, and an ACK or NACK returns the header of the packet that it answers. */
export function hpccSubjectOf(packet: SimPacket): DataPacket | undefined {
  if (packet.kind === 'data') return packet;
  return packet.kind === 'ack' || packet.kind === 'nack' ? packet.answers : undefined;
}

/** The paper's layout, which grows by a record at each switch. Every packet on the port has the header. */
export const hpccStamp: Stamp = {
  place: 'udp',
  maxBytes: 2 + 8 * MAX_SWITCHES,
  settings: [],
  decodeAs: ['udp.port==4793,hpcc'],
  bytesFor(packet) {
    const subject = hpccSubjectOf(packet);
    const visits = subject ? switchVisits(subject) : [];
    return packBits([
      [4, visits.length],
      [12, subject ? pathIdOf(subject) : 0],
      ...visits.flatMap(({ at, egressNs, sentBytes, bytesBehind }): [number, number][] => [
        [4, SPEEDS_GBPS.includes(at.gbps) ? SPEEDS_GBPS.indexOf(at.gbps) : UNKNOWN_SPEED],
        [24, egressNs],
        [20, Math.floor(sentBytes / TX_UNIT_BYTES)],
        [16, Math.floor(bytesBehind / HPCC_QUEUE_UNIT_BYTES)],
      ]),
    ]);
  },
};
