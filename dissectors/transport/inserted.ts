/** What TCP and UDP do alike about a header that a switch put before their payload. */
import { valueField, type FieldInfo, type Header, type Packet, type PartSink } from '../core';
import { ChecksumStatus, statusOfSum, transportSum } from '../ip/checksum';

/** The destination port that the sender used. */
export const sentPort = (h: { dstport: number }, { insertion }: Packet): number =>
  insertion.bytes > 0 ? insertion.port : h.dstport;

/** Many switches insert without updating the checksum, so a mismatch then says nothing about the link. */
export function sumUnlessStale(packet: Packet, h: Header, protocolNumber: number): number | undefined {
  const sum = transportSum(packet, h, protocolNumber);
  return packet.insertion.bytes > 0 && statusOfSum(sum) === ChecksumStatus.bad ? undefined : sum;
}

export const hintField = (transport: string): FieldInfo =>
  valueField(`${transport}.telemetry_hint`, 'Possibly telemetry', 'string', { severity: 'note' });

export function listHint(field: FieldInfo, h: Header, packet: Packet, sink: PartSink): void {
  const hint = packet.insertion.hintAfter(h.start);
  if (hint) sink.generated(field, hint);
}
