/** Headers that a switch puts between TCP or UDP and their payload. No field of the transport announces them. */
import type { Packet } from './packet';
import { readUint16 } from './read';
import { NO_ROUTE, type Route } from './table';

export interface InsertFinder {
  /** What the header may begin with. Only such payloads are looked at, so other packets pay one look-up. */
  readonly firstBytes: readonly number[];
  /** Calls `site.accept` if its header is there. It must not allocate. */
  find(site: Insertion, packet: Packet): void;
}

const EVERY_BYTE = new Uint8Array(256).fill(0xff);

/** What follows the innermost TCP or UDP header. Positions are offsets into `packet.bytes`. */
export class Insertion {
  /** Its size. With 0 nothing is inserted, and the rest may be left from an earlier packet. */
  bytes = 0;
  route: Route = NO_ROUTE;
  /** The destination port that the sender used. */
  port = 0;
  /** The transport's own length was not updated, so the enclosing layer bounds the packet. */
  isUncounted = false;
  /** The transport header came with it, and the sender's own follows. */
  addedTransport = false;
  /** It was recognised by its bytes, and no setting says that it is there. */
  isGuess = false;

  isStream = false;
  transportStart = 0;
  start = 0;
  /** By UDP's length, or else by the enclosing layer's. */
  declaredEnd = 0;
  limit = 0;

  /** By a payload's first byte: a bit for each finder to ask. Past eight, finders share bits. */
  gate: Uint8Array;
  private readonly firstBytes = new Uint8Array(256);
  private hint = '';
  private hintSerial = -1;

  constructor(
    private readonly packet: Packet,
    private readonly finders: readonly InsertFinder[],
  ) {
    finders.forEach((finder, index) => {
      for (const byte of finder.firstBytes) this.firstBytes[byte] |= 1 << (index & 7);
    });
    this.gate = this.firstBytes;
  }

  /** An earlier header announces one: ask the finders at the next transport, whatever its payload begins with. */
  expect(): void {
    this.gate = EVERY_BYTE;
  }

  search(
    isStream: boolean,
    transportStart: number,
    start: number,
    enclosingEnd: number,
    limit: number,
  ): void {
    const { finders, packet } = this;
    const asked = this.gate[packet.bytes[start]];
    this.gate = this.firstBytes;
    this.isStream = isStream;
    this.transportStart = transportStart;
    this.start = start;
    const length = isStream ? 0 : readUint16(packet.bytes, transportStart + 4);
    this.declaredEnd = length === 0 ? enclosingEnd : transportStart + length;
    this.limit = limit;
    this.port = readUint16(packet.bytes, transportStart + 2);
    this.isUncounted = this.addedTransport = this.isGuess = false;
    this.hintSerial = -1;
    for (let i = 0; i < finders.length && this.bytes === 0; i++)
      if (asked & (1 << (i & 7))) finders[i].find(this, packet);
  }

  accept(route: Route, bytes: number): void {
    this.route = route;
    this.bytes = bytes;
  }

  /** For bytes that look like a header, but could be payload: a constant sentence on how to decode them. */
  suggest(hint: string): void {
    this.hint = hint;
    this.hintSerial = this.packet.serial;
  }

  hintAfter(transportStart: number): string | undefined {
    return this.hintSerial === this.packet.serial && this.transportStart === transportStart
      ? this.hint
      : undefined;
  }

  isAt(start: number): boolean {
    return this.bytes > 0 && this.start === start;
  }
}
