/** Where the parts of an INT header lie, in any version and carrier, and how well its bytes fit. */
import { Missing, readUint16, readWord, type Packet, type Traces } from '../../../core';
import { beginTrace, dialects, fillHop, metadataBytes, type Dialect } from './metadata';

export type Carrier = 'transport' | 'gpe' | 'gre' | 'geneve';
export type Version = '2.x' | '1.0' | '0.5' | '0.4';

export const IntType = { md: 1, destination: 2, mx: 3 } as const;
/** What the last two bytes of a 2.x shim hold after TCP or UDP. */
export const NextProtocolType = { dscp: 0, port: 1, protocol: 2 } as const;

/** In rising order. */
export const Fit = {
  /** Not INT. */
  none: 0,
  /** The type and version are known. */
  loose: 1,
  /** Nothing that was captured contradicts itself, and reserved bits are zero. */
  sound: 2,
  /** The header was captured, and its bitmap explains every byte of the stack. */
  exact: 3,
} as const;

export const WORD = 4;
export const SHIM_BYTES = 4;
const HEADER_BYTES = 12;
const OLD_HEADER_BYTES = 8;

/** Reused for every packet. Positions are offsets into the packet's bytes. */
export class Stack {
  carrier: Carrier = 'transport';
  /** Undefined where the captured bytes do not tell. */
  version: Version | undefined = undefined;
  isOld = false;
  type = 0;
  dialect: Dialect = dialects.v2;
  start = 0;
  hopsAt = 0;
  /** Of a 0.5 tail; `end` without one. */
  tailAt = 0;
  end = 0;
  bitmap = 0;
  hopBytes = 0;
  hops = 0;
  isCopy = false;
  missing = 0;
  problem = '';

  /** `start` is the shim's, or the Geneve option's. */
  read(carrier: Carrier, bytes: Uint8Array, start: number, limit: number): number {
    this.carrier = carrier;
    this.start = start;
    this.version = undefined;
    this.isCopy = this.isOld = false;
    this.type = this.bitmap = this.hopBytes = this.hops = this.missing = 0;
    this.problem = '';
    this.hopsAt = this.tailAt = this.end = start + SHIM_BYTES;
    if (start >= limit) return Fit.loose;
    const headerAt = start + SHIM_BYTES;
    if (carrier === 'geneve') {
      this.isOld = headerAt < limit && bytes[headerAt] >> 4 < 2;
      this.type = bytes[start + 2] & 0x7f;
    } else {
      this.isOld = bytes[start] === IntType.md && carrier !== 'gre';
      this.type = this.isOld ? IntType.md : bytes[start] >> 4;
    }
    if (this.type < IntType.md || this.type > (this.isOld ? IntType.md : IntType.mx)) return Fit.none;
    if (headerAt > limit) return Fit.sound;

    if (carrier === 'geneve') this.end += (bytes[start + 3] & 0x1f) * WORD;
    else this.end = this.isOld ? start + bytes[start + 2] * WORD : headerAt + bytes[start + 1] * WORD;
    this.tailAt = this.end;
    if (this.type === IntType.destination) return Fit.loose;
    this.hopsAt = headerAt + (this.isOld ? OLD_HEADER_BYTES : HEADER_BYTES);
    if (this.hopsAt > this.end) return Fit.none;
    if (this.hopsAt > limit) return headerAt >= limit || bytes[headerAt] >> 4 <= 2 ? Fit.sound : Fit.none;

    this.bitmap = readUint16(bytes, headerAt + 4);
    const first = readWord(bytes, headerAt);
    if (!this.isOld) return first >>> 28 === 2 ? this.readVersion2(first) : Fit.none;
    if (carrier === 'gpe' && first >>> 30 === 0 && this.marksBottom(bytes, limit) && this.countsFit(first, 0))
      return this.readCounted(first, '0.4');
    if (first >>> 28 === 1) return this.readVersion1(first);
    if (first >>> 28 !== 0) return Fit.none;
    if (carrier === 'transport' && this.countsFit(first, WORD)) this.tailAt -= WORD;
    const fit = this.readCounted(first, '0.5');
    // Only the last word tells 0.4 from 0.5.
    if (carrier === 'gpe' && this.end > limit) this.version = undefined;
    return fit;
  }

  private readVersion2(first: number): number {
    this.version = '2.x';
    this.dialect = dialects.v2;
    this.isCopy = (first & 0x08000000) !== 0;
    if (this.type === IntType.mx) {
      if (first & 0x07ffffff) return Fit.loose;
      return this.hopsAt === this.end && this.bitmap !== 0 ? Fit.exact : Fit.sound;
    }
    this.missing = (first & 0x04000000 ? Missing.end : 0) | (first & 0x02000000 ? Missing.between : 0);
    return this.divide(((first >> 8) & 0x1f) * WORD, first & 0x01ffe000);
  }

  private readVersion1(first: number): number {
    const hopBytes = ((first >> 8) & 0x1f) * WORD;
    const isGeant =
      metadataBytes(dialects.v1, this.bitmap) !== hopBytes &&
      metadataBytes(dialects.geant, this.bitmap) === hopBytes;
    this.version = '1.0';
    this.dialect = isGeant ? dialects.geant : dialects.v1;
    this.isCopy = (first & 0x02000000) !== 0;
    this.missing = (first & 0x01000000 ? Missing.end : 0) | (first & 0x00800000 ? Missing.between : 0);
    return this.divide(hopBytes, first & 0x007fe000);
  }

  private readCounted(first: number, version: '0.5' | '0.4'): number {
    const flags = version === '0.4' ? first >>> 26 : first >>> 24;
    this.version = version;
    this.dialect = version === '0.4' ? dialects.v04 : dialects.v05;
    this.isCopy = (flags & 2) !== 0;
    this.missing = flags & 1 ? Missing.end : 0;
    const fit = this.divide(((first >> 16) & 0x1f) * WORD, first & 0x00e00000);
    if (this.problem || this.countsFit(first, this.end - this.tailAt)) return fit;
    return this.reject('The count of hops does not fit the length of the stack.');
  }

  private countsFit(first: number, tailBytes: number): boolean {
    return ((first >> 16) & 0x1f) * (first & 0xff) * WORD === this.end - tailBytes - this.hopsAt;
  }

  private marksBottom(bytes: Uint8Array, limit: number): boolean {
    if (this.end > limit || this.end === this.hopsAt) return false;
    for (let at = this.hopsAt; at < this.end - WORD; at += WORD) if (bytes[at] & 0x80) return false;
    return (bytes[this.end - WORD] & 0x80) !== 0;
  }

  private divide(hopBytes: number, reservedBits: number): number {
    const stackBytes = this.tailAt - this.hopsAt;
    const explained = metadataBytes(this.dialect, this.bitmap);
    if (explained > hopBytes) return this.reject('A hop is shorter than its instructions need.');
    this.hopBytes = hopBytes;
    this.hops = hopBytes === 0 ? 0 : (stackBytes / hopBytes) | 0;
    if (reservedBits !== 0) return Fit.loose;
    return explained > 0 && explained === hopBytes && stackBytes % hopBytes === 0 ? Fit.exact : Fit.sound;
  }

  private reject(problem: string): number {
    this.problem = problem;
    this.hops = 0;
    return Fit.loose;
  }

  /** The newest come first, so a cut takes the start of the path. */
  hopsBefore(limit: number): number {
    if (this.version === undefined || this.hops === 0) return 0;
    return Math.min(this.hops, ((limit - this.hopsAt) / this.hopBytes) | 0);
  }

  addTrace({ bytes, settings }: Packet, limit: number, traces: Traces): void {
    // INT-MX has no hops, but its copies must still be told from traffic.
    if (this.version === undefined || (this.type !== IntType.md && !this.isCopy)) return;
    const trace = beginTrace(traces, this.isCopy ? 'clone' : 'live', settings, this.dialect);
    const captured = this.hopsBefore(limit);
    trace.scope = this.isOld ? 0 : readUint16(bytes, this.start + SHIM_BYTES + 6);
    trace.missing = this.missing | (captured < this.hops ? Missing.start : 0);
    trace.problem = this.problem;
    for (let index = captured - 1; index >= 0; index--) {
      const hop = trace.addHop();
      hop.start = this.hopsAt + index * this.hopBytes;
      hop.length = this.hopBytes;
      fillHop(hop, this.dialect, this.bitmap, bytes, hop.start);
    }
  }
}

export const stack = new Stack();
