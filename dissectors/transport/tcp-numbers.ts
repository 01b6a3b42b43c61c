import type { Packet } from '../core';
import { relativeNumbersSetting, segmentFacts } from './tcp-facts';

/** A sequence number as it is shown. It stays raw where no connection is known, as in an ICMP error. */
export function shownNumber(raw: number, base: 'sequenceBase' | 'ackBase', packet: Packet): number {
  const facts = packet.settings.get(relativeNumbersSetting) ? packet.context.get(segmentFacts) : undefined;
  return (raw - (facts?.[base] ?? 0)) >>> 0;
}
