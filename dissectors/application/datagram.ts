import type { Header, Packet, PartSink } from '../core';
import type { Hooks } from '../core/protocol';
import { treeFields } from '../core/tree';
import { udpPort } from '../tables';
import { sentPort } from '../transport/inserted';
import { udp } from '../transport/udp';
import { Cursor, readMessage, type MessageReader } from './cursor';

/** RoCEv2, VXLAN, VXLAN-GPE, Geneve, MPLS in UDP and UET: their source port is a hash, and may be any number. */
const ENTROPY_DESTINATIONS = [4791, 4789, 4790, 6081, 6635, 4793];

/**
 * An `accepts` hook for a protocol on a UDP port. A datagram that came here by its source port alone
 * must look like the protocol in its first `bytes` bytes, as that port may be a fabric's entropy value.
 */
export function acceptsDatagram(
  bytes: number,
  looksRight: (bytes: Uint8Array, at: number, length: number) => boolean,
): (h: Header, packet: Packet) => boolean {
  return (h, packet) => {
    if (h.limit <= h.start) return false;
    const datagram = packet.header(udp);
    if (!datagram.present || datagram.payloadStart + packet.insertion.bytes !== h.start) return true;
    const port = sentPort(datagram, packet);
    if (packet.isClaimed(udpPort.lookup(port))) return true;
    if (ENTROPY_DESTINATIONS.includes(port) || h.limit - h.start < bytes) return false;
    return looksRight(packet.bytes, h.start, h.end - h.start);
  };
}

/** The hooks of a protocol whose one message fills what carries it. */
export function oneMessage(read: MessageReader): Pick<Hooks<Header>, 'length' | 'summary' | 'listParts'> {
  function run(h: Header, packet: Packet, sink?: PartSink): string {
    const isSnapped = h.limit === packet.capturedEnd && h.limit < packet.wireEnd;
    const cursor = new Cursor(packet, h.start, h.end, h.limit, sink);
    return readMessage(cursor, read, isSnapped ? treeFields.snapped : treeFields.shortened);
  }
  return { length: (h) => h.limit - h.start, summary: run, listParts: run };
}
