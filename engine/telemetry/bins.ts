import type { View } from '../plots/reducers';
import type { HopValue, Run, Samples } from './samples';
import { Spread } from './spread';

export interface Grid {
  readonly startNs: number;
  readonly binNs: number;
  readonly count: number;
}

const MIN_BINS = 12;
/** Bins widen until a typical row has this many samples in each. */
const SAMPLES_PER_BIN = 3;

export function gridOf(view: View, binPixels: number, samplesInView: number): Grid {
  const most = Math.max(1, Math.floor(view.pixels / binPixels));
  const count = Math.min(most, Math.max(MIN_BINS, Math.floor(samplesInView / SAMPLES_PER_BIN)));
  return { startNs: view.startNs, binNs: Math.max(1, view.endNs - view.startNs) / count, count };
}

/** One bin's samples that have a value. */
export interface Bin {
  readonly index: number;
  readonly count: number;
  readonly median: number;
  readonly medianFrame: number;
  readonly maximum: number;
  readonly maximumFrame: number;
}

const spread = new Spread();

/** The bins that are not empty, in order. The run lies within the grid, in time order. */
export function binsOf(samples: Samples, { hops, traces }: Run, grid: Grid, valueOf: HopValue): Bin[] {
  const binAt = (at: number): number =>
    Math.min(grid.count - 1, Math.floor((samples.timeOf(traces[at]) - grid.startNs) / grid.binNs));
  const frameWith = (value: number, from: number): number => {
    let at = from;
    while (valueOf(hops[at]) !== value) at++;
    return samples.store.traces.frame.get(traces[at]);
  };
  const bins: Bin[] = [];
  for (let start = 0, end = 0; start < hops.length; start = end) {
    const index = binAt(start);
    end = start + 1;
    for (let high = hops.length; end < high;) {
      const middle = (end + high) >>> 1;
      if (binAt(middle) === index) end = middle + 1;
      else high = middle;
    }
    spread.clear();
    for (let at = start; at < end; at++) spread.add(valueOf(hops[at]));
    const { count, max: maximum } = spread;
    if (count === 0) continue;
    const median = spread.percentile(0.5);
    const [medianFrame, maximumFrame] = [frameWith(median, start), frameWith(maximum, start)];
    bins.push({ index, count, median, medianFrame, maximum, maximumFrame });
  }
  return bins;
}
