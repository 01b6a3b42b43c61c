/** Which records count, grouped so that a port's or a flow's can be had without a look at the others. */
import type { TimeWindow } from '../../display/track';
import type { FlowModel } from '../flows/model';
import type { FrameSet } from '../index/frame-set';
import { Delay } from './delays';
import { Owners } from './owners';
import type { HopStore } from './store';
import type { Port } from './topology';
import type { HopMeasure } from './types';

/** Rows of the hop table and of the trace table, in pairs, by capture time. Those without a time come last. */
export interface Run {
  readonly hops: Int32Array;
  readonly traces: Int32Array;
}

/** A value of a hop's row; NaN where it has none. */
export type HopValue = (hop: number) => number;

/** For each trace, 1 if it is shown and is the fullest of those that are shown of its packet. */
function findCounted({ traces, repeats }: HopStore, shown: FrameSet | undefined): Uint8Array {
  const counted = new Uint8Array(traces.count + 1).fill(shown ? 0 : 1, 1);
  for (let row = 1, index = 0; shown && row <= traces.count; row++) {
    const frame = traces.frame.get(row);
    while (index < shown.count && shown.at(index) < frame) index++;
    if (index < shown.count && shown.at(index) === frame) counted[row] = 1;
  }
  if (repeats === 0) return counted;
  const fullest = new Int32Array(counted.length);
  for (let row = 1; row < counted.length; row++) {
    if (counted[row] === 0) continue;
    const packet = traces.original.get(row) || row;
    const rival = fullest[packet];
    if (rival !== 0 && traces.hopCount(rival) >= traces.hopCount(row)) counted[row] = 0;
    else {
      counted[rival] = 0;
      fullest[packet] = row;
    }
  }
  return counted;
}

/** Turns counts, each one place after its key, into where each key's items begin. */
function accumulate(starts: Int32Array): Int32Array {
  for (let key = 1; key < starts.length; key++) starts[key] += starts[key - 1];
  return starts.slice();
}

export class Samples {
  readonly counted: Uint8Array;
  readonly owners: Owners;
  private byPort?: Run & { readonly starts: Int32Array };
  private byFlow?: { readonly traces: Int32Array; readonly starts: Int32Array };
  private readonly timedRuns = new Map<number, Run>();

  constructor(
    readonly store: HopStore,
    readonly model: FlowModel,
    shown?: FrameSet,
  ) {
    this.counted = findCounted(store, shown);
    this.owners = new Owners(store, model);
  }

  timeOf(trace: number): number {
    return this.model.frames.timeNs.get(this.store.traces.frame.get(trace));
  }

  /** In file order. */
  ofPort(port: number): Run {
    const { hops, traces, starts } = (this.byPort ??= this.groupByPort());
    const [start, end] = port + 1 < starts.length ? [starts[port], starts[port + 1]] : [0, 0];
    return { hops: hops.subarray(start, end), traces: traces.subarray(start, end) };
  }

  /** By time. */
  ofPortWithin(port: number, window: TimeWindow): Run {
    let run = this.timedRuns.get(port);
    if (!run) this.timedRuns.set(port, (run = this.byTime(this.ofPort(port))));
    return this.within(run, window);
  }

  /** The traces with hops that go the way of the flow's data, in file order. */
  ofFlow(flow: number): Int32Array {
    const { traces, starts } = (this.byFlow ??= this.groupByFlow());
    return flow + 1 < starts.length ? traces.subarray(starts[flow], starts[flow + 1]) : traces.subarray(0, 0);
  }

  byTime(run: Run): Run {
    const { hops, traces } = run;
    let sorted = 0;
    for (
      let latestNs = -Infinity;
      sorted < traces.length && this.timeOf(traces[sorted]) >= latestNs;
      sorted++
    )
      latestNs = this.timeOf(traces[sorted]);
    if (sorted === traces.length) return run;
    const times = Float64Array.from(traces, (trace) => this.timeOf(trace));
    const order = traces
      .map((_, index) => index)
      .filter((index) => !Number.isNaN(times[index]))
      .sort((a, b) => times[a] - times[b] || a - b);
    return { hops: order.map((index) => hops[index]), traces: order.map((index) => traces[index]) };
  }

  /** For a run that is in time order. */
  within({ hops, traces }: Run, { startNs, endNs }: TimeWindow): Run {
    const [start, end] = [startNs, Math.floor(endNs) + 1].map((timeNs) => {
      let low = 0;
      for (let high = traces.length; low < high;) {
        const middle = (low + high) >>> 1;
        if (this.timeOf(traces[middle]) < timeNs) low = middle + 1;
        else high = middle;
      }
      return low;
    });
    return { hops: hops.subarray(start, end), traces: traces.subarray(start, end) };
  }

  /** Delays are only those of the port's own kind, which may be raw. Utilisation is in percent. */
  valueOf(port: Port, measure: HopMeasure): HopValue {
    const { hops } = this.store;
    if (measure === 'delay')
      return (hop) => (hops.delayKind(hop) === port.delayKind ? hops.delay.get(hop) : NaN);
    if (measure === 'utilisation') return (hop) => 100 * hops.utilisation.get(hop);
    return (hop) => hops[measure].get(hop);
  }

  /** The sum of a trace's delays; NaN if none is in nanoseconds. */
  totalDelayNs(trace: number): number {
    const { traces, hops } = this.store;
    let total = NaN;
    for (let hop = traces.firstHop.get(trace), end = hop + traces.hopCount(trace); hop < end; hop++)
      if (hops.delayKind(hop) > Delay.raw) total = (total || 0) + hops.delay.get(hop);
    return total;
  }

  private groupByPort(): NonNullable<Samples['byPort']> {
    const { counted } = this;
    const { traces, hops, topology } = this.store;
    const starts = new Int32Array(topology.ports.length + 2);
    for (let trace = 1; trace < counted.length; trace++) {
      const first = traces.firstHop.get(trace);
      for (let hop = first + counted[trace] * traces.hopCount(trace) - 1; hop >= first; hop--)
        starts[hops.port(hop) + 1]++;
    }
    const next = accumulate(starts);
    const [hopRows, traceRows] = [0, 1].map(() => new Int32Array(starts.at(-1)!));
    for (let trace = 1; trace < counted.length; trace++) {
      const first = traces.firstHop.get(trace);
      for (let hop = first, end = first + counted[trace] * traces.hopCount(trace); hop < end; hop++) {
        const at = next[hops.port(hop)]++;
        hopRows[at] = hop;
        traceRows[at] = trace;
      }
    }
    return { hops: hopRows, traces: traceRows, starts };
  }

  private groupByFlow(): NonNullable<Samples['byFlow']> {
    const { counted, owners, store } = this;
    const flowOf = (trace: number): number =>
      counted[trace] && store.traces.hopCount(trace) > 0 && !owners.isBack(trace) ? owners.flow(trace) : 0;
    const starts = new Int32Array(this.model.flows.length + 2);
    for (let trace = 1; trace < counted.length; trace++) starts[flowOf(trace) + 1]++;
    const next = accumulate(starts);
    const traces = new Int32Array(starts.at(-1)!);
    for (let trace = 1; trace < counted.length; trace++) traces[next[flowOf(trace)]++] = trace;
    return { traces, starts };
  }
}
