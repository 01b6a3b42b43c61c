/**
 * The stamps write their bytes by hand and import nothing from `dissectors/`, so that a
 * misreading of a format on one side shows as a difference from the other.
 */
import type { DataPacket, SimPacket, Visit } from '../packet';
import type { PortIdentity } from '../topology';

/** Leaf, spine and leaf. */
export const MAX_SWITCHES = 3;

/** The true values of what a format tells about one hop, before it rounds them. */
export interface Reading {
  readonly at: PortIdentity;
  readonly node?: number;
  readonly port?: number;
  /** In a format that names no port, which can be known only by its place on a path. */
  readonly path?: string;
  readonly delayNs?: number;
  readonly queueBytes?: number;
  readonly loadLevel?: number;
}

export interface Stamp {
  /** IPv6 extension headers that begin with a hop-by-hop header, or bytes between UDP and its payload. */
  readonly place: 'ipv6' | 'udp';
  readonly maxBytes: number;
  /** Replaces the destination port of a stamped datagram. */
  readonly udpPort?: number;
  /** How to decode it, as `-o` and `-d` take them. */
  readonly settings: readonly string[];
  readonly decodeAs: readonly string[];
  /** Undefined for a packet that has none. `next` is the IP protocol or the UDP port of what follows. */
  bytesFor(packet: SimPacket, next: number): Uint8Array | undefined;
  readingsOf(packet: DataPacket): Reading[];
  /** The data packet whose stamp a reply returns. */
  echoOf?(reply: SimPacket): DataPacket | undefined;
}

/** In travel order, without the sender's adapter. */
export const switchVisits = (packet: DataPacket): Visit[] => packet.visits.slice(1);

/** For a format in which each switch gives its id, its port, the time spent in it and the queue that was met. */
export const residenceReadings = (packet: DataPacket): Reading[] =>
  switchVisits(packet).map(({ at, ingressNs, egressNs, bytesAhead }) => ({
    at,
    node: at.node,
    port: at.port,
    delayNs: egressNs - ingressNs,
    queueBytes: bytesAhead,
  }));

/** Packs `[bits, value]` pairs, most significant bit first. A value wraps as a counter of that width would. */
export function packBits(fields: readonly (readonly [bits: number, value: number])[]): Uint8Array {
  const bytes = new Uint8Array(fields.reduce((total, [bits]) => total + bits, 0) / 8);
  let end = 0;
  for (const [bits, value] of fields) {
    const start = end;
    end += bits;
    for (let at = end, rest = value % 2 ** bits; at > start && rest > 0;) {
      const shift = -at & 7;
      bytes[(at - 1) >> 3] |= rest << shift;
      rest = Math.floor(rest / (256 >> shift));
      at -= 8 - shift;
    }
  }
  return bytes;
}
