import { readUint16, type Packet, type Route } from '../../core';
import { udpPort } from '../../tables';
import { streamRoute, tcp } from '../../transport/tcp';

/** Where the payload would have led if nothing had been inserted before it. */
export function payloadRoute(packet: Packet): Route {
  const { insertion } = packet;
  if (insertion.isStream) return streamRoute(packet.header(tcp), packet);
  return udpPort.between(readUint16(packet.bytes, insertion.transportStart), insertion.port, packet);
}
