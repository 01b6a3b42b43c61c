import { wallTime } from '../clock';
import type { Visit } from '../packet';
import { packBits, type Stamp } from './stamp';

const DESTINATION_OPTIONS = 60;
const STACK_OPTION = 0x32;
const SOURCE_OPTION = 0x13;
const SLOTS = 12;
const STACK_HEADER_BYTES = 4 + 3 * SLOTS;
const SOURCE_HEADER_BYTES = 16;
const MAX_INTERFACE_ID = 0xfff;
const MAX_LOAD_LEVEL = 15;
/** Steps of 256 ns, which go round in 65.5 µs. */
const SHIFT = 8;

/** No scale is published for the level, so this one is linear. */
const loadLevelOf = ({ load }: Visit): number => Math.round(load * MAX_LOAD_LEVEL);

function interfaceFields(visit: Visit): [number, number][] {
  if (visit.at.interfaceId > MAX_INTERFACE_ID)
    throw new RangeError(`Path Tracing can number only ${MAX_INTERFACE_ID} interfaces.`);
  return [
    [12, visit.at.interfaceId],
    [4, loadLevelOf(visit)],
  ];
}

const midpointFields = (visit: Visit): [number, number][] => [
  ...interfaceFields(visit),
  [8, wallTime(visit.egressNs).nanoseconds >> SHIFT],
];

/** The hop-by-hop stack on data, and the sender's time in a destination option. There is no sink. */
export const pathTracingStamp: Stamp = {
  place: 'ipv6',
  maxBytes: STACK_HEADER_BYTES + SOURCE_HEADER_BYTES,
  settings: [`pt.shift:${SHIFT}`],
  decodeAs: [],
  readingsOf: ({ visits }) =>
    visits.map((visit, index) => ({
      at: visit.at,
      port: visit.at.interfaceId,
      delayNs: index > 0 ? visit.egressNs - visits[index - 1].egressNs : undefined,
      loadLevel: loadLevelOf(visit),
    })),
  bytesFor(packet, next) {
    if (packet.kind !== 'data') return undefined;
    const [source, ...midpoints] = packet.visits;
    const { seconds, nanoseconds } = wallTime(source.egressNs);
    return packBits([
      [8, DESTINATION_OPTIONS],
      [8, STACK_HEADER_BYTES / 8 - 1],
      [8, STACK_OPTION],
      [8, 3 * SLOTS],
      ...midpoints.toReversed().flatMap(midpointFields),
      [24 * (SLOTS - midpoints.length), 0],
      [8, next],
      [8, SOURCE_HEADER_BYTES / 8 - 1],
      [8, SOURCE_OPTION],
      [8, SOURCE_HEADER_BYTES - 4],
      [32, seconds],
      [32, nanoseconds],
      [16, packet.connection.senderPdc], // Session
      ...interfaceFields(source),
    ]);
  },
};
