import type { Packet } from '../../dissectors/core/packet';
import type { FragmentShare, ReassembledDatagram } from '../../dissectors/ip/fragment-fields';
import { ipv4 } from '../../dissectors/ip/ipv4';
import { ipv6 } from '../../dissectors/ip/ipv6';
import { ipProtocol } from '../../dissectors/tables';
import type { FragmentTable } from './table';

function networkHeaderOf({ bytes, network, payloadStart }: Packet): ReassembledDatagram['networkHeader'] {
  const route = network.addressBytes === 4 ? ipv4.route : ipv6.route;
  return { bytes: Uint8Array.from(bytes.subarray(network.start, payloadStart)), route };
}

/** Where fragments overlap, the one with the lower offset stands, and of equals the earlier, as in Wireshark. */
export function assemble(
  { fragments, datagrams }: FragmentTable,
  datagram: number,
  dissect: (frame: number) => Packet,
): ReassembledDatagram {
  const bytes = new Uint8Array(datagrams.bytes.get(datagram));
  const shares: FragmentShare[] = [];
  let networkHeader: ReassembledDatagram['networkHeader'] | undefined;
  let filled = 0;
  for (let row = datagrams.first.get(datagram); row !== 0; row = fragments.next.get(row)) {
    const [frame, offset, length] = [fragments.frame, fragments.offset, fragments.length].map((column) =>
      column.get(row),
    );
    const packet = dissect(frame);
    networkHeader ??= networkHeaderOf(packet);
    const fitting = Math.max(0, Math.min(length, bytes.length - offset));
    const own = packet.bytes.subarray(packet.payloadStart, packet.payloadStart + fitting);
    const repeated = own.subarray(0, Math.max(0, filled - offset));
    const differs = repeated.some((byte, index) => byte !== bytes[offset + index]);
    if (own.length > repeated.length) bytes.set(own.subarray(repeated.length), offset + repeated.length);
    filled = Math.max(filled, offset + own.length);
    shares.push({
      frame,
      offset,
      length,
      overlap: differs ? 'conflict' : repeated.length > 0 ? 'same' : undefined,
    });
  }
  return {
    title: `Reassembled ${networkHeader!.route === ipv4.route ? 'IPv4' : 'IPv6'}`,
    bytes,
    route: ipProtocol.lookup(datagrams.protocol.get(datagram)),
    networkHeader: networkHeader!,
    shares,
  };
}
