import { Missing } from '../../dissectors/core/trace';
import { finiteOrNull } from '../figures/numbers';
import type { Flow } from '../flows/flow';
import { KeyMap } from '../index/key-map';
import type { Labels } from './labels';
import type { Samples } from './samples';
import { Spread } from './spread';
import type { PathChange, PathSummary } from './types';

interface Tally {
  readonly firstFrame: number;
  readonly delays: Spread;
  readonly entropies: Set<number>;
  packets: number;
  worstFrame: number;
}

/** The most used first. */
export function pathsOf(samples: Samples, flow: Flow, labels: Labels): PathSummary[] {
  const { traces, topology } = samples.store;
  const own = samples.ofFlow(flow.id);
  const tallies = new Map<number, Tally>();
  for (const trace of own) {
    const path = traces.path.get(trace);
    if (path === 0) continue;
    const frame = traces.frame.get(trace);
    let tally = tallies.get(path);
    if (!tally) {
      tally = {
        firstFrame: frame,
        delays: new Spread(),
        entropies: new Set(),
        packets: 0,
        worstFrame: frame,
      };
      tallies.set(path, tally);
    }
    const delayNs = samples.totalDelayNs(trace);
    const entropy = samples.owners.entropy(trace);
    if (delayNs > tally.delays.max) tally.worstFrame = frame;
    tally.packets++;
    tally.delays.add(delayNs);
    if (!Number.isNaN(entropy)) tally.entropies.add(entropy);
  }
  return [...tallies]
    .sort(([a, one], [b, other]) => other.packets - one.packets || a - b)
    .map(([path, { packets, delays, entropies, firstFrame, worstFrame }]) => {
      const ports = topology.portsOf(path);
      return {
        flow: flow.id,
        path,
        ports,
        route: labels.route(ports.map((id) => topology.port(id))),
        packets,
        share: packets / own.length,
        delay_p50_ns: finiteOrNull(delays.percentile(0.5)),
        delay_p99_ns: finiteOrNull(delays.percentile(0.99)),
        entropy_values: [...entropies].sort((a, b) => a - b),
        first_frame: firstFrame,
        worst_frame: worstFrame,
      };
    });
}

/**
 * For each trace at which its flow, or its entropy value, has moved: the path before. A path that only begins
 * the other is no change, and neither is one node's report after another's.
 */
export function findPathChanges({ store, counted, owners }: Samples): Int32Array {
  const { traces, topology } = store;
  const before = new Int32Array(counted.length);
  const current = new KeyMap();
  for (let trace = 1; trace < counted.length; trace++) {
    const path = traces.path.get(trace);
    const isPart =
      (traces.missing(trace) & Missing.start) !== 0 ||
      (traces.kind(trace) === 'report' && traces.hopCount(trace) === 1);
    const flow = owners.flow(trace);
    if (!counted[trace] || path === 0 || isPart || flow === 0) continue;
    const way = (traces.format(trace) << 1) | Number(owners.isBack(trace));
    const entropy = owners.entropy(trace) | 0;
    const scope = topology.port(store.hops.port(traces.firstHop.get(trace))).scope | 0;
    const last = current.get(flow, entropy, way, scope);
    if (last === path) continue;
    const isChange = last !== 0 && !topology.overlap(last, path);
    if (isChange) before[trace] = last;
    if (isChange || last === 0 || topology.isLonger(path, last)) current.set(flow, entropy, way, scope, path);
  }
  return before;
}

export function changesOf(samples: Samples, flow: Flow, before: Int32Array): PathChange[] {
  const { traces } = samples.store;
  return Array.from(
    samples.ofFlow(flow.id).filter((trace) => before[trace] > 0),
    (trace) => ({
      flow: flow.id,
      frame: traces.frame.get(trace),
      time_ns: finiteOrNull(samples.timeOf(trace)),
      entropy_value: finiteOrNull(samples.owners.entropy(trace)),
      from_path: before[trace],
      to_path: traces.path.get(trace),
    }),
  );
}
