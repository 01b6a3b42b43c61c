/** Looks along IPv6 extension headers and their options, ahead of the dissection. Nothing here allocates. */
export const NextHeader = {
  hopByHop: 0,
  ipv4: 4,
  ipv6: 41,
  routing: 43,
  fragment: 44,
  none: 59,
  destination: 60,
  ethernet: 143,
} as const;

export const IPV6_HEADER_BYTES = 40;
export const NEXT_HEADER_AT = 6;
export const NOWHERE = -1;
const PAD1 = 0;

/** Where an option, or a TLV of a segment routing header, ends. Without its length byte, that is past `limit`. */
export function optionEnd(bytes: Uint8Array, at: number, limit: number): number {
  return bytes[at] === PAD1 ? at + 1 : at + 2 + (at + 1 < limit ? bytes[at + 1] : 0);
}

/** For any extension header but a fragment's. */
export const extensionEnd = (bytes: Uint8Array, at: number): number => at + 8 + 8 * bytes[at + 1];

/** A reusable cursor over a run of extension headers. Past the last, it rests on the payload. */
export class Chain {
  kind: number = NextHeader.none;
  at = 0;
  private bytes: Uint8Array = new Uint8Array(0);
  private limit = 0;

  from(bytes: Uint8Array, kind: number, at: number, limit: number): this {
    this.bytes = bytes;
    this.kind = kind;
    this.at = at;
    this.limit = limit;
    return this;
  }

  /** Starts after the IPv6 header at `start`. */
  after(bytes: Uint8Array, start: number, limit: number): this {
    return this.from(bytes, bytes[start + NEXT_HEADER_AT], start + IPV6_HEADER_BYTES, limit);
  }

  /** Whether it rests on an extension header whose first eight bytes can be read. */
  get isOnExtension(): boolean {
    const { kind } = this;
    const isChained =
      kind === NextHeader.hopByHop ||
      kind === NextHeader.routing ||
      kind === NextHeader.fragment ||
      kind === NextHeader.destination;
    return isChained && this.at + 8 <= this.limit;
  }

  step(): void {
    const { bytes, at } = this;
    const isFragment = this.kind === NextHeader.fragment;
    const isLaterFragment = isFragment && (bytes[at + 2] !== 0 || bytes[at + 3] >= 8);
    this.kind = isLaterFragment ? NOWHERE : bytes[at];
    this.at = isFragment ? at + 8 : extensionEnd(bytes, at);
  }

  /** Moves to the next header of one kind, and returns where it starts. */
  find(kind: number): number {
    for (; this.isOnExtension; this.step()) if (this.kind === kind) return this.at;
    return NOWHERE;
  }

  toPayload(): this {
    while (this.isOnExtension) this.step();
    return this;
  }
}
