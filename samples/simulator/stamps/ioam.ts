import { INITIAL_HOP_LIMIT, type Visit } from '../packet';
import { wallTime } from '../clock';
import { MAX_SWITCHES, packBits, residenceReadings, switchVisits, type Stamp } from './stamp';

const PAD_N = 1;
const IOAM_OPTION = 0x31;
const PREALLOCATED_TRACE = 0;
const NAMESPACE = 1;
/** Bits 0 to 4 and 6: node, interfaces, seconds, fraction, transit delay and queue depth. */
const TRACE_TYPE = 0xfa0000;
const NODE_WORDS = 6;
/** The extension header's two bytes, two of padding, the option's four and the trace's eight. */
const HEADER_BYTES = 16;
const TOTAL_BYTES = HEADER_BYTES + MAX_SWITCHES * NODE_WORDS * 4;

function nodeFields(visit: Visit, position: number): [number, number][] {
  const { seconds, nanoseconds } = wallTime(visit.ingressNs);
  return [
    [8, INITIAL_HOP_LIMIT - 1 - position],
    [24, visit.at.node!],
    [16, visit.ingressPort],
    [16, visit.at.port],
    [32, seconds],
    [32, nanoseconds],
    [32, visit.egressNs - visit.ingressNs],
    [32, visit.bytesAhead],
  ];
}

/** A pre-allocated trace (RFC 9197 and 9486) that the sender adds to its data, with fractions in nanoseconds. */
export const ioamStamp: Stamp = {
  place: 'ipv6',
  maxBytes: TOTAL_BYTES,
  settings: ['ioam.timestamp:ptp', 'ioam.queue_unit:bytes'],
  decodeAs: [],
  readingsOf: residenceReadings,
  bytesFor(packet, next) {
    if (packet.kind !== 'data') return undefined;
    const visits = switchVisits(packet);
    const freeWords = (MAX_SWITCHES - visits.length) * NODE_WORDS;
    return packBits([
      [8, next],
      [8, TOTAL_BYTES / 8 - 1],
      [16, PAD_N << 8],
      [8, IOAM_OPTION],
      [8, TOTAL_BYTES - 6],
      [16, PREALLOCATED_TRACE],
      [16, NAMESPACE],
      [5, NODE_WORDS],
      [4, 0], // Flags
      [7, freeWords],
      [24, TRACE_TYPE],
      [8, 0], // Reserved
      [32 * freeWords, 0],
      ...visits.map(nodeFields).toReversed().flat(),
    ]);
  },
};
