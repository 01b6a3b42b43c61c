/** What the traces of one namespace show about the unit of their timestamp fractions. */
import type { Hop, Trace } from '../../core';
import { FRACTION_NS, type TimestampFormat } from './units';

const SECOND_NS = 1e9;
const FORMATS: readonly TimestampFormat[] = ['posix', 'ptp', 'ntp'];
const STEPS_NS = Float64Array.from(FORMATS, (format) => FRACTION_NS[format]);
const NTP_EPOCH_SECONDS = 2_208_988_800;
const YEAR_SECONDS = 365 * 86_400;
/** Enough to compare clocks by; the range of the fractions is watched to the end. */
const MAX_COMPARED_TRACES = 4096;
/** A few damaged records must not rule a format out. */
const STRAY_SHARE = 0.01;
/** How near to the capture's clock a node's must read for that to be no accident. */
const NEAR_NS = 50e6;

export interface Verdict<T> {
  readonly value: T;
  /** Completes "…, because". */
  readonly reason: string;
}

/** Whole seconds are ignored, so neither the epoch nor a missing seconds field matters. */
const distanceNs = (ns: number): number => Math.abs(ns - Math.round(ns / SECOND_NS) * SECOND_NS);

/** Compares counts with times that are known in nanoseconds. Samples vote, so that a stray one cannot decide. */
class Poll {
  private readonly votes = new Uint32Array(FORMATS.length);
  private samples = 0;
  /** The next sample, and the most that it may be off. Passing them as arguments would allocate. */
  count = NaN;
  knownNs = NaN;
  toleranceNs = NEAR_NS;

  /** A format gets the vote if its error is `margin` times smaller than any other's. */
  constructor(private readonly margin: number) {}

  add(): void {
    if (Number.isNaN(this.count + this.knownNs) || this.toleranceNs === 0) return;
    let best = 0;
    let least = Infinity;
    let second = Infinity;
    for (let i = 0; i < STEPS_NS.length; i++) {
      const ns = this.count * STEPS_NS[i];
      if (Math.abs(ns) >= SECOND_NS) continue;
      const error = distanceNs(ns - this.knownNs);
      second = Math.min(second, Math.max(least, error));
      if (error < least) best = i;
      least = Math.min(least, error);
    }
    this.samples++;
    if (least < this.toleranceNs && least * this.margin < second) this.votes[best]++;
  }

  /** For a change from one packet to the next, which must be matched to within half its size. */
  addChange(): void {
    this.toleranceNs = distanceNs(this.knownNs) / 2;
    this.add();
  }

  majority(among: readonly TimestampFormat[]): TimestampFormat | undefined {
    return among.find((format) => this.votes[FORMATS.indexOf(format)] * 2 > this.samples);
  }
}

export class TimestampEvidence {
  fractions = 0;
  private overMillion = 0;
  private overBillion = 0;
  private compared = 0;
  private since1900 = 0;
  /** The last node's stamp against the frame's time. */
  private readonly clock = new Poll(10);
  /** The same from one packet to the next, which a constant clock offset does not disturb. */
  private readonly pace = new Poll(2);
  /** From one packet to the next, the time between the first two nodes against the first's transit delay. */
  private readonly transit = new Poll(2);
  private readonly previous = {
    node: NaN,
    fraction: NaN,
    frameNs: NaN,
    from: NaN,
    to: NaN,
    gap: NaN,
    transitNs: NaN,
  };

  observe(trace: Trace, captureSeconds: number, captureNs: number): void {
    const { hops, count } = trace;
    let last: Hop | undefined;
    for (let i = 0; i < count; i++) {
      const fraction = hops[i].rawTime;
      if (!(fraction >= 0)) continue;
      last = hops[i];
      this.fractions++;
      if (fraction >= 1e6) this.overMillion++;
      if (fraction >= 1e9) this.overBillion++;
    }
    if (last === undefined || this.compared === MAX_COMPARED_TRACES) return;
    this.compared++;
    if (Math.abs(last.ingressSeconds - NTP_EPOCH_SECONDS - captureSeconds) < YEAR_SECONDS) this.since1900++;
    this.compareWithFrame(last, captureNs);
    if (count > 1) this.compareWithTransit(hops[0], hops[1]);
  }

  private compareWithFrame(hop: Hop, frameNs: number): void {
    const { clock, pace, previous } = this;
    clock.count = hop.rawTime;
    clock.knownNs = frameNs;
    clock.add();
    pace.count = hop.rawTime - previous.fraction;
    pace.knownNs = frameNs - previous.frameNs;
    if (Object.is(hop.node, previous.node)) pace.addChange();
    previous.node = hop.node;
    previous.fraction = hop.rawTime;
    previous.frameNs = frameNs;
  }

  private compareWithTransit(from: Hop, to: Hop): void {
    const { transit, previous } = this;
    const gap = to.rawTime - from.rawTime;
    transit.count = gap - previous.gap;
    transit.knownNs = from.residenceNs - previous.transitNs;
    if (Object.is(from.node, previous.from) && Object.is(to.node, previous.to)) transit.addChange();
    previous.from = from.node;
    previous.to = to.node;
    previous.gap = gap;
    previous.transitNs = from.residenceNs;
  }

  verdict(): Verdict<TimestampFormat> {
    const { clock, pace, transit } = this;
    const strays = this.fractions * STRAY_SHARE;
    if (this.overBillion > strays) return { value: 'ntp', reason: 'fractions reach 10^9' };
    if (this.since1900 * 2 > this.compared) return { value: 'ntp', reason: 'the seconds count from 1900' };
    const fitsPosix = this.overMillion <= strays;
    const formats = fitsPosix ? FORMATS : FORMATS.slice(1);
    const tests = [
      [pace.majority(formats), "they then keep pace with the frames' own times"],
      [transit.majority(formats), 'the time between nodes then follows the transit delay'],
      [clock.majority(formats), "they then agree with the frames' own times"],
    ] as const;
    for (const [value, reason] of tests) if (value) return { value, reason };
    return fitsPosix
      ? {
          value: 'posix',
          reason: 'fractions stay below 10^6, though no other time in the capture confirms it',
        }
      : { value: 'ptp', reason: 'fractions pass 10^6 and stay below 10^9' };
  }
}
