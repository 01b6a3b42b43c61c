import type { DataPacket, SimPacket } from '../packet';
import { mix } from '../random';
import { MAX_SWITCHES, packBits, switchVisits, type Stamp } from './stamp';

const TX_UNIT_BYTES = 128;
const QUEUE_UNIT_BYTES = 80;
/** By code, as in HPCC's own simulator. */
const SPEEDS_GBPS = [25, 50, 100, 200, 400];
const UNKNOWN_SPEED = 15;

/** The switches' 12-bit ids are hashed, because the XORs of neighbouring numbers would often be equal. */
const pathIdOf = (packet: DataPacket): number =>
  switchVisits(packet).reduce((id, { at }) => id ^ (mix(at.node!) & 0xfff), 0);

const echoOf = (reply: SimPacket): DataPacket | undefined =>
  reply.kind === 'ack' || reply.kind === 'nack' ? reply.answers : undefined;

/** The paper's layout, which grows by a record at each switch that data crosses. Other packets have the header too. */
export const hpccStamp: Stamp = {
  place: 'udp',
  maxBytes: 2 + 8 * MAX_SWITCHES,
  settings: [],
  decodeAs: ['udp.port==4793,hpcc'],
  echoOf,
  // HPCC carries no delay, so this is the time that the queue takes to drain.
  readingsOf: (packet) =>
    switchVisits(packet).map(({ at, bytesBehind }) => ({
      at,
      path: `${pathIdOf(packet)} ${packet.connection.to}`,
      delayNs: (bytesBehind * 8) / at.gbps,
      queueBytes: bytesBehind,
    })),
  bytesFor(packet) {
    const subject = packet.kind === 'data' ? packet : echoOf(packet);
    const visits = subject ? switchVisits(subject) : [];
    return packBits([
      [4, visits.length],
      [12, subject ? pathIdOf(subject) : 0],
      ...visits.flatMap(({ at, egressNs, sentBytes, bytesBehind }): [number, number][] => [
        [4, SPEEDS_GBPS.includes(at.gbps) ? SPEEDS_GBPS.indexOf(at.gbps) : UNKNOWN_SPEED],
        [24, egressNs],
        [20, Math.floor(sentBytes / TX_UNIT_BYTES)],
        [16, Math.floor(bytesBehind / QUEUE_UNIT_BYTES)],
      ]),
    ]);
  },
};
