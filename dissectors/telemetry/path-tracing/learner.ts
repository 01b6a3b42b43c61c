/** Finds the shifts that fit a capture. It only suggests them, because several often do. */
import type { Guess, Trace, TraceLearner } from '../../core';
import { KeyedValue } from '../keyed-setting';
import { PathClock, periodNs, SECOND_NS } from './clock';
import { MAX_SHIFT, shiftSetting } from './settings';

/** Those of SAI, VPP and the Linux patch. Others are suggested only if none of these fits. */
const TEMPLATES: readonly number[] = [8, 12, 14, 16, 18, 19, 20, 24, 25];
const EVERY_SHIFT = Array.from({ length: MAX_SHIFT + 1 }, (_, shift) => shift);
const MAX_TESTED_TRACES = 2048;
/** A hop that is slower than a period fails the true shift too. */
const FITTING_SHARE = 0.9;
/** A frame's time says nothing about a probe that seems to be older than this. */
const MAX_AGE_NS = 0.25 * SECOND_NS;

/** How many traces each candidate fitted, against one kind of later time. */
class Tally {
  tested = 0;
  readonly fits: Uint32Array;
  /** From the source's time to the later one. Passing it as an argument would allocate. */
  spanNs = NaN;
  private readonly clock = new PathClock();

  constructor(private readonly candidates: readonly KeyedValue<number>[]) {
    this.fits = new Uint32Array(candidates.length);
  }

  add(trace: Trace): void {
    if (this.tested === MAX_TESTED_TRACES) return;
    this.tested++;
    for (let i = 0; i < this.candidates.length; i++)
      if (this.explains(trace, this.candidates[i])) this.fits[i]++;
  }

  accepts(candidate: number): boolean {
    return this.fits[candidate] >= this.tested * FITTING_SHARE;
  }

  private explains({ hops, count }: Trace, shifts: KeyedValue<number>): boolean {
    const { clock } = this;
    let finest = MAX_SHIFT;
    clock.set(hops[0].egressNs | 0);
    for (let i = 1; i < count && hops[i].rawTime >= 0; i++) {
      const shift = shifts.of(hops[i].egressPort | 0);
      if (!clock.advance(hops[i].rawTime | 0, shift)) return false;
      finest = Math.min(finest, shift);
    }
    const lastLegNs = this.spanNs - (clock.seconds * SECOND_NS + clock.ns - hops[0].egressNs);
    return lastLegNs >= 0 && lastLegNs <= periodNs(finest);
  }
}

export class ShiftLearner implements TraceLearner {
  private readonly bySink: Tally;
  private readonly byFrame: Tally;
  private hasMidpoints = false;

  constructor(private readonly chosen: KeyedValue<number>) {
    // A suggestion keeps the user's exceptions. The last candidate is the setting itself.
    const candidates = [...EVERY_SHIFT.map((shift) => new KeyedValue(shift, chosen.exceptions)), chosen];
    this.bySink = new Tally(candidates);
    this.byFrame = new Tally(candidates);
  }

  observe(trace: Trace, captureSeconds: number, captureNs: number): void {
    const { hops, count } = trace;
    if (count === 0 || !(hops[0].rawTime >= 0 || (count > 1 && hops[1].rawTime >= 0))) return;
    this.hasMidpoints = true;
    const source = hops[0];
    if (source.rawTime >= 0 || Number.isNaN(source.egressNs)) return;
    const sink = hops[count - 1];
    const hasSink = sink.ingressNs >= 0;
    const tally = hasSink ? this.bySink : this.byFrame;
    const seconds = (hasSink ? sink.ingressSeconds : captureSeconds) - source.egressSeconds;
    tally.spanNs = seconds * SECOND_NS + (hasSink ? sink.ingressNs : captureNs) - source.egressNs;
    if (hasSink || (tally.spanNs > 0 && tally.spanNs < MAX_AGE_NS)) tally.add(trace);
  }

  conclude(): { changed: boolean; guesses: Guess[] } {
    const guess = this.hasMidpoints ? this.judge() : undefined;
    return { changed: false, guesses: guess ? [guess] : [] };
  }

  private judge(): Guess | undefined {
    const { chosen } = this;
    const isDefault = chosen === shiftSetting.fallback;
    const assumption = `Midpoint timestamps are read with ${isDefault ? 'the default' : 'the'} shift ${chosen.toString()}`;
    const [tally, times] =
      this.bySink.tested > 0 ? [this.bySink, "the sink's times"] : [this.byFrame, "the frames' own times"];
    if (tally.tested === 0)
      return isDefault
        ? { setting: shiftSetting, message: `${assumption}, which nothing in the capture can check.` }
        : undefined;
    const isFitting = tally.accepts(EVERY_SHIFT.length);
    if (isFitting && !isDefault) return undefined;
    const fitting = EVERY_SHIFT.filter((shift) => tally.accepts(shift));
    const usual = fitting.filter((shift) => TEMPLATES.includes(shift));
    const others = (usual.length > 0 ? usual : fitting).filter((shift) => shift !== chosen.usual);
    const alternatives =
      others.length > 0 ? `; ${others.join(' or ')} ${isFitting ? 'would too' : 'would'}` : '';
    const verdict = isFitting
      ? `fits ${times}${alternatives}`
      : `does not fit ${times}${alternatives || '; no other does, so a hop may be slower than the timestamps can count, the clocks may disagree or the interfaces differ'}`;
    return {
      setting: shiftSetting,
      message: `${assumption}, which ${verdict}.`,
      isWarning: !isFitting,
      suggestions: others.map((shift) => new KeyedValue(shift, chosen.exceptions).toString()),
    };
  }
}
