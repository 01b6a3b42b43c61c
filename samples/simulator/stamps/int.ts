import type { Visit } from '../packet';
import { MAX_SWITCHES, packBits, residenceReadings, switchVisits, type Stamp } from './stamp';

const INT_UDP_PORT = 5000;
const INT_MD = 1;
const NEXT_IS_UDP_PAYLOAD = 1;
const VERSION = 2;
/** Bits 0 to 4: node, interfaces, hop latency, queue and ingress time. */
const INSTRUCTIONS = 0xf800;
const HOP_WORDS = 6;
const HEADER_WORDS = 3;
const HOP_ALLOWANCE = 8;

const hopFields = (visit: Visit): [number, number][] => [
  [32, visit.at.node!],
  [16, visit.ingressPort],
  [16, visit.at.port],
  [32, visit.egressNs - visit.ingressNs],
  [8, 0], // Queue id
  [24, visit.bytesAhead],
  [64, visit.ingressNs],
];

/** INT-MD 2.1 on a UDP port of its own. The first switch adds it to data, and the receiver is the sink. */
export const intStamp: Stamp = {
  place: 'udp',
  maxBytes: 4 * (1 + HEADER_WORDS + MAX_SWITCHES * HOP_WORDS),
  udpPort: INT_UDP_PORT,
  settings: [`int.udp.port:${INT_UDP_PORT}`, 'int.time_unit:ns', 'int.queue_unit:bytes'],
  decodeAs: [],
  readingsOf: residenceReadings,
  bytesFor(packet, next) {
    const visits = packet.kind === 'data' ? switchVisits(packet) : [];
    if (visits.length === 0) return undefined;
    return packBits([
      [4, INT_MD],
      [2, NEXT_IS_UDP_PAYLOAD],
      [2, 0], // Reserved
      [8, HEADER_WORDS + visits.length * HOP_WORDS],
      [16, next],
      [4, VERSION],
      [15, 0], // Flags and reserved
      [5, HOP_WORDS],
      [8, HOP_ALLOWANCE - visits.length],
      [16, INSTRUCTIONS],
      [48, 0], // The default domain
      ...visits.toReversed().flatMap(hopFields),
    ]);
  },
};
