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

/** For each format, how far a count read in that format strays from a time that is known in nanoseconds. */
class Fit {
  private readonly errorsNs = new Float64Array(FORMATS.length);
  /** The error that a fraction which never moved would have. */
  baselineNs = 0;
  samples = 0;
  /** The next sample. Passing it as arguments would allocate. */
  count = NaN;
  knownNs = NaN;

  add(): void {
    if (Number.isNaN(this.count + this.knownNs)) return;
    for (let i = 0; i < STEPS_NS.length; i++)
      this.errorsNs[i] += distanceNs(this.count * STEPS_NS[i] - this.knownNs);
    this.baselineNs += distanceNs(this.knownNs);
    this.samples++;
  }

  /** The format whose error is under `limitNs`, and `margin` times smaller than any other's. */
  best(formats: readonly TimestampFormat[], limitNs: number, margin: number): TimestampFormat | undefined {
    const errorOf = (format: TimestampFormat): number => this.errorsNs[FORMATS.indexOf(format)];
    const [first, second] = formats.toSorted((a, b) => errorOf(a) - errorOf(b));
    return errorOf(first) < limitNs && errorOf(first) * margin < errorOf(second) ? first : undefined;
  }
}

export class TimestampEvidence {
  fractions = 0;
  private overMillion = 0;
  private overBillion = 0;
  private compared = 0;
  private since1900 = 0;
  /** The last node's stamp against the frame's time. */
  private readonly clock = new Fit();
  /** The same from one packet to the next, which a constant clock offset does not disturb. */
  private readonly pace = new Fit();
  /** From one packet to the next, the time between the first two nodes against the first's transit delay. */
  private readonly transit = new Fit();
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
    if (Object.is(hop.node, previous.node)) pace.add();
    previous.node = hop.node;
    previous.fraction = hop.rawTime;
    previous.frameNs = frameNs;
  }

  private compareWithTransit(from: Hop, to: Hop): void {
    const { transit, previous } = this;
    const gap = to.rawTime - from.rawTime;
    transit.count = gap - previous.gap;
    transit.knownNs = from.residenceNs - previous.transitNs;
    if (Object.is(from.node, previous.from) && Object.is(to.node, previous.to)) transit.add();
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
      [pace.best(formats, pace.baselineNs / 2, 2), "they then keep pace with the frames' own times"],
      [
        transit.best(formats, transit.baselineNs / 2, 2),
        'the time between nodes then follows the transit delay',
      ],
      [clock.best(formats, clock.samples * NEAR_NS, 10), "they then agree with the frames' own times"],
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
