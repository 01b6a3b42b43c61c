const WORD = 2 ** 32;
const BINARY = 0x80;

export const MICROSECONDS = 6;
export const NANOSECONDS = 9;

/** Turns a 64-bit count of ticks into seconds and nanoseconds, exactly and without a BigInt. */
export class TickClock {
  readonly tickNs: number;
  private readonly exponent: number;
  private readonly ticksPerSecond: number;

  /** `resolution` is pcapng's `if_tsresol`: 10^-n seconds, or 2^-n with the top bit set. */
  constructor(
    private readonly resolution: number,
    private readonly offsetSeconds = 0,
  ) {
    this.exponent = resolution & ~BINARY;
    this.ticksPerSecond = (resolution & BINARY ? 2 : 10) ** this.exponent;
    this.tickNs = 1e9 / this.ticksPerSecond;
  }

  stamp(high: number, low: number, time: { seconds: number; nanoseconds: number }): void {
    if (this.resolution & BINARY) this.stampBinary(high, low, time);
    else this.stampDecimal(high, low, time);
    time.seconds += this.offsetSeconds;
  }

  private stampDecimal(high: number, low: number, time: { seconds: number; nanoseconds: number }): void {
    for (let digits = this.exponent; digits > NANOSECONDS; digits--) {
      low = Math.floor(((high % 10) * WORD + low) / 10);
      high = Math.floor(high / 10);
    }
    const perSecond = Math.min(this.ticksPerSecond, 1e9);
    // The quotient in doubles is off by at most one. The remainder is small, so 32-bit arithmetic finds it.
    const estimate = Math.floor((high * WORD + low) / perSecond);
    const remainder = (low - Math.imul(estimate, perSecond)) | 0;
    const carry = Math.floor(remainder / perSecond);
    time.seconds = estimate + carry;
    time.nanoseconds = (remainder - carry * perSecond) * (1e9 / perSecond);
  }

  private stampBinary(high: number, low: number, time: { seconds: number; nanoseconds: number }): void {
    // A word times 1e9 is exact in a double: 1e9 has only 21 significant bits.
    const perSecond = this.ticksPerSecond;
    if (perSecond <= WORD) {
      time.seconds = high * (WORD / perSecond) + Math.floor(low / perSecond);
      time.nanoseconds = Math.floor(((low % perSecond) * 1e9) / perSecond);
    } else {
      const wordsPerSecond = perSecond / WORD;
      time.seconds = Math.floor(high / wordsPerSecond);
      // Cancelling the powers of two in 1e9 keeps the sum below 2^53, where it is exact.
      const common = Math.min(wordsPerSecond, 2 ** 9);
      const factor = 1e9 / common;
      const sum = (high % wordsPerSecond) * factor + Math.floor((low * factor) / WORD);
      time.nanoseconds = Math.floor(sum / (wordsPerSecond / common));
    }
  }
}
