import type { Header } from '../../dissectors/core/layout';
import type { NetworkLayer, Packet } from '../../dissectors/core/packet';
import { routingHeader } from '../../dissectors/ip/ipv6-routing';

const SEGMENT_ROUTING = 4;
const SEGMENTS_AT = 8;
const ADDRESS_BYTES = 16;

/** Finds the address of the host that a packet is for. Under segment routing, the IPv6 header names only the next node. */
export class Destination {
  private readonly network: NetworkLayer;
  private readonly routing: Header<typeof routingHeader.specs>;

  constructor(packet: Packet) {
    this.network = packet.network;
    this.routing = packet.header(routingHeader);
  }

  /** An offset into the current packet's bytes. */
  get at(): number {
    const { network, routing } = this;
    if (network.addressBytes !== ADDRESS_BYTES || routing.captured < SEGMENTS_AT + ADDRESS_BYTES)
      return network.destinationAt;
    const isRouted =
      routing.start > network.start &&
      routing.type === SEGMENT_ROUTING &&
      routing.segleft > 0 &&
      routing.payloadStart - routing.start > SEGMENTS_AT;
    // The list's first entry is the last segment.
    return isRouted ? routing.start + SEGMENTS_AT : network.destinationAt;
  }
}
