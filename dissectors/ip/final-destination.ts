/** A source-routed packet's header names the next hop, but transport checksums cover the last. */
import type { Packet } from '../core';

const LOOSE_ROUTE = 131;
const STRICT_ROUTE = 137;

/** Where the last address of an IPv4 header's unfinished source route is, if it has one. */
export function sourceRouteEndAt(bytes: Uint8Array, headerStart: number, limit: number): number | undefined {
  const end = Math.min(limit, headerStart + (bytes[headerStart] & 15) * 4);
  for (let at = headerStart + 20; at + 2 < end && bytes[at] !== 0;) {
    const length = bytes[at] === 1 ? 1 : bytes[at + 1];
    if (length === 0 || at + length > end) break;
    if (bytes[at] === LOOSE_ROUTE || bytes[at] === STRICT_ROUTE) {
      const pointer = bytes[at + 2];
      const isUnfinished = pointer >= 4 && pointer % 4 === 0 && pointer < length && length % 4 === 3;
      return isUnfinished ? at + length - 4 : undefined;
    }
    at += length;
  }
  return undefined;
}

const HOP_BY_HOP = 0;
const ROUTING = 43;
const DESTINATION_OPTIONS = 60;
const RoutingType = { source: 0, mobile: 2, segments: 4 } as const;

/** Undefined where a routing header hides the address, as RPL's compression does. */
export function finalDestinationAt({ bytes, network }: Packet, transportStart: number): number | undefined {
  if (network.addressBytes === 4) {
    return sourceRouteEndAt(bytes, network.start, transportStart) ?? network.destinationAt;
  }
  let next = bytes[network.start + 6];
  for (let at = network.start + 40; at + 8 <= transportStart;) {
    const end = at + 8 + bytes[at + 1] * 8;
    if (next === ROUTING && bytes[at + 3] > 0) {
      const type = bytes[at + 2];
      if (end - at < 24) return undefined;
      if (type === RoutingType.segments) return at + 8;
      return type === RoutingType.source || type === RoutingType.mobile ? end - 16 : undefined;
    }
    if (next !== HOP_BY_HOP && next !== ROUTING && next !== DESTINATION_OPTIONS) break;
    next = bytes[at];
    at = end;
  }
  return network.destinationAt;
}
