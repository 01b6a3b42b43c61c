/** What ICMP and ICMPv6 show of a ping's other half. */
import { fact, valueField, type FieldInfo, type Packet, type PartSink } from '../core';

export interface EchoPairing {
  /** The frame of the reply to this request, or of the request for this reply. */
  readonly otherFrame: number;
  /** For a reply; NaN where a frame has no time. */
  readonly delayNs: number;
}

/** `null` for a request that nothing in the capture answers. */
export const echoPairing = fact<EchoPairing | null | undefined>('icmp.echo_pairing', undefined);
/** When an ICMP message was captured, in nanoseconds since 1970. */
export const echoTimeNs = fact<bigint | undefined>('icmp.echo_time', undefined);

export type EchoFields = Record<'reply' | 'request' | 'delay' | 'unanswered', FieldInfo>;

export const echoFields = (prefix: string): EchoFields => ({
  reply: valueField(`${prefix}.resp_in`, 'Reply in frame', 'framenum'),
  request: valueField(`${prefix}.resp_to`, 'Request in frame', 'framenum'),
  delay: valueField(`${prefix}.resptime`, 'Response time', 'double', { unit: 'ms' }),
  unanswered: valueField(`${prefix}.no_resp`, 'No reply seen', 'none', { severity: 'warning' }),
});

export function listPairing(fields: EchoFields, isRequest: boolean, packet: Packet, sink: PartSink): void {
  const pairing = packet.isQuoted ? undefined : packet.context.get(echoPairing);
  if (pairing === null) sink.generated(fields.unanswered);
  if (!pairing) return;
  sink.generated(isRequest ? fields.reply : fields.request, pairing.otherFrame);
  if (!isRequest && !Number.isNaN(pairing.delayNs)) sink.generated(fields.delay, pairing.delayNs / 1e6);
}

/** Ends an echo's Info line. */
export function describePairing(isRequest: boolean, packet: Packet): string {
  const pairing = packet.context.get(echoPairing);
  if (pairing === null) return ' (no reply seen)';
  return pairing ? ` (${isRequest ? 'reply' : 'request'} in ${pairing.otherFrame})` : '';
}
