/** xxHash with seed 0, the checksum of lz4 and zstd, over bytes that come in pieces. The libraries skip it. */

/** Hands whole stripes on, in a buffer that can be read in words. Only little-endian machines run this. */
abstract class StripedHash {
  protected totalBytes = 0;
  /** What is left after the last whole stripe. */
  protected tail = new Uint8Array(0);

  constructor(private readonly stripeBytes: number) {}

  update(piece: Uint8Array): this {
    const bytes = new Uint8Array(this.tail.length + piece.length);
    bytes.set(this.tail);
    bytes.set(piece, this.tail.length);
    const wholeBytes = bytes.length - (bytes.length % this.stripeBytes);
    this.absorb(bytes.buffer, wholeBytes);
    this.tail = bytes.slice(wholeBytes);
    this.totalBytes += piece.length;
    return this;
  }

  protected abstract absorb(buffer: ArrayBuffer, bytes: number): void;
}

const { imul } = Math;
const [P1, P2, P3, P4, P5] = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f, 0x165667b1].map(
  (prime) => prime | 0,
);
const rotate32 = (value: number, bits: number): number => (value << bits) | (value >>> (32 - bits));

export class Xxh32 extends StripedHash {
  private readonly lanes = Int32Array.of(P1 + P2, P2, 0, -P1);

  constructor() {
    super(16);
  }

  digest(): number {
    const { lanes, tail, totalBytes } = this;
    const merged = [1, 7, 12, 18].reduce((sum, bits, lane) => sum + rotate32(lanes[lane], bits), 0);
    let hash = ((totalBytes >= 16 ? merged : P5) + totalBytes) | 0;
    for (const word of new Int32Array(tail.buffer, 0, tail.length >> 2))
      hash = imul(rotate32(hash + imul(word, P3), 17), P4);
    for (const byte of tail.subarray(tail.length & ~3)) hash = imul(rotate32(hash + imul(byte, P5), 11), P1);
    hash = imul(hash ^ (hash >>> 15), P2);
    hash = imul(hash ^ (hash >>> 13), P3);
    return (hash ^ (hash >>> 16)) >>> 0;
  }

  protected absorb(buffer: ArrayBuffer, bytes: number): void {
    const { lanes } = this;
    const words = new Int32Array(buffer, 0, bytes / 4);
    for (let i = 0; i < words.length; i++)
      lanes[i & 3] = imul(rotate32((lanes[i & 3] + imul(words[i], P2)) | 0, 13), P1);
  }
}

const Q1 = 0x9e3779b185ebca87n;
const Q2 = 0xc2b2ae3d27d4eb4fn;
const Q3 = 0x165667b19e3779f9n;
const Q4 = 0x85ebca77c2b2ae63n;
const Q5 = 0x27d4eb2f165667c5n;
const wrap = (value: bigint): bigint => BigInt.asUintN(64, value);
const rotate64 = (value: bigint, bits: bigint): bigint =>
  wrap((value << bits) | (wrap(value) >> (64n - bits)));
const mix = (word: bigint): bigint => wrap(rotate64(word * Q2, 31n) * Q1);

/** The top half of the product of two unsigned words. The double is off by far less than the low half tells. */
const productHigh = (a: number, b: number): number => Math.round((a * b - (imul(a, b) >>> 0)) / 2 ** 32);
const halvesOf = (value: bigint): number[] => [Number(value & 0xffffffffn), Number(value >> 32n)];
const [Q1_LOW, Q1_HIGH] = halvesOf(Q1);
const [Q2_LOW, Q2_HIGH] = halvesOf(Q2);

export class Xxh64 extends StripedHash {
  private readonly lanes = BigUint64Array.of(Q1 + Q2, Q2, 0n, -Q1);

  constructor() {
    super(32);
  }

  /** All that zstd keeps. */
  lowWord(): number {
    const { lanes, tail, totalBytes } = this;
    let hash = [1n, 7n, 12n, 18n].reduce((sum, bits, lane) => sum + rotate64(lanes[lane], bits), 0n);
    for (const lane of lanes) hash = (hash ^ mix(lane)) * Q1 + Q4;
    hash = (totalBytes >= 32 ? hash : Q5) + BigInt(totalBytes);
    for (const word of new BigUint64Array(tail.buffer, 0, tail.length >> 3))
      hash = rotate64(wrap(hash ^ mix(word)), 27n) * Q1 + Q4;
    for (const word of new Uint32Array(tail.buffer, tail.length & ~7, (tail.length >> 2) & 1))
      hash = rotate64(wrap(hash ^ (BigInt(word) * Q1)), 23n) * Q2 + Q3;
    for (const byte of tail.subarray(tail.length & ~3))
      hash = rotate64(wrap(hash ^ (BigInt(byte) * Q5)), 11n) * Q1;
    hash = wrap(hash);
    hash = wrap((hash ^ (hash >> 33n)) * Q2);
    hash = wrap((hash ^ (hash >> 29n)) * Q3);
    return halvesOf(hash ^ (hash >> 32n))[0];
  }

  /** Each lane becomes `rotate(lane + word * Q2, 31) * Q1`, worked in halves because BigInts allocate. */
  protected absorb(buffer: ArrayBuffer, bytes: number): void {
    const halves = new Uint32Array(this.lanes.buffer);
    const words = new Uint32Array(buffer, 0, bytes / 4);
    for (let i = 0; i < words.length; i += 2) {
      const lane = i & 7;
      const word = words[i];
      const low = (halves[lane] + imul(word, Q2_LOW)) >>> 0;
      const carry = low < halves[lane] ? 1 : 0;
      const high =
        (halves[lane + 1] +
          carry +
          productHigh(word, Q2_LOW) +
          imul(word, Q2_HIGH) +
          imul(words[i + 1], Q2_LOW)) |
        0;
      const turnedLow = ((low << 31) | (high >>> 1)) >>> 0;
      const turnedHigh = (high << 31) | (low >>> 1);
      halves[lane] = imul(turnedLow, Q1_LOW);
      halves[lane + 1] = productHigh(turnedLow, Q1_LOW) + imul(turnedLow, Q1_HIGH) + imul(turnedHigh, Q1_LOW);
    }
  }
}
