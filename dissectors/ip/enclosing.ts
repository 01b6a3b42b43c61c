/** What a transport's checksum needs to know of the IP packet around it. */
import type { Packet } from '../core';
import { Chain, NextHeader, NOWHERE } from './ipv6-chain';

const LOOSE_ROUTE = 131;
const STRICT_ROUTE = 137;

/** Where the last address of an IPv4 header's unfinished source route is, if it has one. */
function sourceRouteEndAt(bytes: Uint8Array, headerStart: number, limit: number): number | undefined {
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

const RoutingType = { source: 0, mobile: 2, segments: 4 } as const;

/** Where the IPv6 extension header of one kind starts, if there is one before `end`. */
function extensionAt({ bytes, network }: Packet, wanted: number, end: number): number | undefined {
  const at = new Chain().after(bytes, network.start, end).find(wanted);
  return at === NOWHERE ? undefined : at;
}

/**
 * A source-routed packet's header names the next hop, but checksums cover the last. Undefined where a
 * routing header hides that address, as RPL's compression does.
 */
export function finalDestinationAt(packet: Packet, transportStart: number): number | undefined {
  const { bytes, network } = packet;
  if (network.addressBytes === 4)
    return sourceRouteEndAt(bytes, network.start, transportStart) ?? network.destinationAt;
  const at = extensionAt(packet, NextHeader.routing, transportStart);
  if (at === undefined || bytes[at + 3] === 0) return network.destinationAt;
  const [addresses, type] = [bytes[at + 1] >> 1, bytes[at + 2]];
  if (addresses === 0) return undefined;
  if (type === RoutingType.segments) return at + 8;
  return type === RoutingType.source || type === RoutingType.mobile
    ? at + 8 + 16 * (addresses - 1)
    : undefined;
}

/** Whether more of the transport's message follows in other fragments. */
export function isInFragment(packet: Packet, transportStart: number): boolean {
  const { bytes, network } = packet;
  // A header that lies before the packet's start is that of a reassembled datagram.
  if (network.addressBytes === 0 || network.start < packet.start) return false;
  if (network.addressBytes === 4) return (bytes[network.start + 6] & 0x20) !== 0;
  const at = extensionAt(packet, NextHeader.fragment, transportStart);
  return at !== undefined && (bytes[at + 3] & 1) !== 0;
}
