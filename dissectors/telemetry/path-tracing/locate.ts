/** Finds the pieces of a Path Tracing packet, which lie in up to three headers. Nothing here allocates. */
import type { Packet } from '../../core';
import {
  extensionEnd,
  IPV6_HEADER_BYTES,
  NEXT_HEADER_AT,
  NextHeader,
  NOWHERE,
  optionEnd,
  type Chain,
} from '../../ip/ipv6-chain';
import { SEGMENT_ROUTING, tlvsAt } from '../srv6/segment-list';
import { optionTypeSetting, stackTypeSetting } from './settings';

export const SLOT_BYTES = 3;
const TLV_TYPE = 128;
const TLV_LENGTH = 14;
const OPTION_LENGTH = 12;
const PADN = 1;
/** Options with a meaning of their own, which are never guessed to be a stamp. */
const ASSIGNED_OPTIONS = new Set([
  PADN,
  0x04,
  0x05,
  0x07,
  0x08,
  0x0f,
  0x11,
  0x12,
  0x26,
  0x30,
  0x31,
  0x63,
  0x6d,
  0x8b,
  0x8c,
  0xc2,
  0xc9,
]);

/** How a source or sink wrote its stamp: its interface, load and full time. */
export const Form = { none: 0, guessedOption: 1, option: 2, tlv: 3 } as const;
export type Form = (typeof Form)[keyof typeof Form];

export function isStack({ bytes, settings }: Packet, at: number): boolean {
  return bytes[at] > PADN && settings.get(stackTypeSetting).includes(bytes[at]);
}

/** Of the slots from `start` that end by `limit`, how many come before the all-zero ones at the end. */
export function usedSlots(bytes: Uint8Array, start: number, limit: number): number {
  let count = Math.floor((limit - start) / SLOT_BYTES);
  for (let at = start + (count - 1) * SLOT_BYTES; count > 0; at -= SLOT_BYTES, count--)
    if ((bytes[at] | bytes[at + 1] | bytes[at + 2]) !== 0) break;
  return count;
}

/** For an option or TLV at `at`, in an extension header of the given kind. */
export function formOf({ bytes, settings }: Packet, headerKind: number, at: number): Form {
  if (headerKind === NextHeader.routing)
    return bytes[at] === TLV_TYPE && bytes[at + 1] === TLV_LENGTH ? Form.tlv : Form.none;
  if (bytes[at] <= PADN || bytes[at + 1] !== OPTION_LENGTH) return Form.none;
  if (settings.get(optionTypeSetting).includes(bytes[at])) return Form.option;
  return headerKind === NextHeader.destination && !ASSIGNED_OPTIONS.has(bytes[at])
    ? Form.guessedOption
    : Form.none;
}

/** Where a stamp lies. It is reused from packet to packet. */
export class StampPlace {
  form: Form = Form.none;
  at = NOWHERE;

  /** Takes the surest whole stamp among the headers, and leaves the chain on their payload. */
  search(packet: Packet, chain: Chain, limit: number): void {
    const { bytes } = packet;
    this.form = Form.none;
    for (; chain.isOnExtension; chain.step()) {
      const isRouting = chain.kind === NextHeader.routing;
      if (chain.kind === NextHeader.fragment || (isRouting && bytes[chain.at + 2] !== SEGMENT_ROUTING))
        continue;
      const end = Math.min(limit, extensionEnd(bytes, chain.at));
      for (let at = isRouting ? tlvsAt(bytes, chain.at) : chain.at + 2; at < end;) {
        const next = optionEnd(bytes, at, end);
        const form = next <= end ? formOf(packet, chain.kind, at) : Form.none;
        if (form > this.form) {
          this.form = form;
          this.at = at;
        }
        at = next;
      }
    }
  }
}

/** Whether the chain's payload is a packet with a midpoint stack, as in a sink's encapsulation. */
export function wrapsStack(packet: Packet, chain: Chain, limit: number): boolean {
  return chain.toPayload().kind === NextHeader.ipv6 && hasStack(packet, chain.at, limit);
}

/** Whether the IPv6 header at `start` has a midpoint stack. */
export function hasStack(packet: Packet, start: number, limit: number): boolean {
  const { bytes } = packet;
  const headerAt = start + IPV6_HEADER_BYTES;
  if (headerAt + 2 > limit || bytes[start + NEXT_HEADER_AT] !== NextHeader.hopByHop) return false;
  const end = Math.min(limit, extensionEnd(bytes, headerAt));
  for (let at = headerAt + 2; at < end; at = optionEnd(bytes, at, end)) if (isStack(packet, at)) return true;
  return false;
}
