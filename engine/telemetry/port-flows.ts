import { finiteOrNull } from '../figures/numbers';
import { Delay } from './delays';
import type { Labels } from './labels';
import type { Run, Samples } from './samples';
import { Spread } from './spread';
import type { Port } from './topology';
import type { PortFlow } from './types';

/** A port's list ends here; the shares still count all. */
export const MAX_PORT_FLOWS = 1000;

interface Tally {
  readonly firstTrace: number;
  packets: number;
  bytes: number;
  worst: number;
  worstTrace: number;
  delays?: Spread;
}

/** The largest share first. Packets in no flow are grouped by their addresses. */
export function flowsOfRun(samples: Samples, port: Port, { hops, traces }: Run, labels: Labels): PortFlow[] {
  const { owners, store } = samples;
  const keyOf = (trace: number): number =>
    owners.flow(trace) || -(owners.host(trace, 'source') * 2 ** 26 + owners.host(trace, 'destination'));
  const delayOf = samples.valueOf(port, 'delay');
  const badnessOf = port.delayKind === Delay.none ? samples.valueOf(port, 'queue') : delayOf;
  const tallies = new Map<number, Tally>();
  let totalBytes = 0;
  traces.forEach((trace, index) => {
    let tally = tallies.get(keyOf(trace));
    if (!tally)
      tallies.set(
        keyOf(trace),
        (tally = { firstTrace: trace, packets: 0, bytes: 0, worst: -Infinity, worstTrace: trace }),
      );
    const bytes = owners.bytes(trace);
    const badness = badnessOf(hops[index]);
    tally.packets++;
    tally.bytes += bytes;
    totalBytes += bytes;
    if (!(badness > tally.worst)) return;
    tally.worst = badness;
    tally.worstTrace = trace;
  });
  const largest = [...tallies.values()].sort((a, b) => b.bytes - a.bytes).slice(0, MAX_PORT_FLOWS);
  if (port.delayKind > Delay.raw) {
    for (const tally of largest) tally.delays = new Spread();
    traces.forEach((trace, index) => tallies.get(keyOf(trace))!.delays?.add(delayOf(hops[index])));
  }
  return largest.map(({ firstTrace, packets, bytes, worstTrace, delays }) => {
    const [from, to] = (['source', 'destination'] as const).map((end) =>
      labels.host(owners.host(firstTrace, end)),
    );
    return {
      flow: owners.flow(firstTrace) || null,
      label: `${from} → ${to}${owners.isBack(firstTrace) ? ' (replies)' : ''}`,
      packets,
      bytes,
      share: totalBytes > 0 ? bytes / totalBytes : 0,
      delayP50Ns: finiteOrNull(delays?.percentile(0.5) ?? NaN),
      delayMaxNs: finiteOrNull(delays?.max ?? NaN),
      worstFrame: store.traces.frame.get(worstTrace),
    };
  });
}
