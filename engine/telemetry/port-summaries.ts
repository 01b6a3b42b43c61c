import { finiteOrNull } from '../figures/numbers';
import { Delay, DELAY_KINDS } from './delays';
import { nodeValue, type Labels } from './labels';
import type { Samples } from './samples';
import { Spread } from './spread';
import type { Port } from './topology';
import type { PortSummary } from './types';

/** All of a port's figures that do not depend on the user's names, and the least of its delays. */
export interface PortFigures {
  readonly port: Port;
  readonly summary: Omit<PortSummary, 'node_name' | 'port_name'>;
  readonly leastDelay: number;
}

function highest(rows: Int32Array, column: { get(row: number): number; isEmpty: boolean }): number | null {
  let most = -Infinity;
  for (let index = column.isEmpty ? rows.length : 0; index < rows.length; index++) {
    const value = column.get(rows[index]);
    if (value > most) most = value;
  }
  return finiteOrNull(most);
}

/** Any flow may be in `lastPortOfFlow`, so that counting a port's flows needs no set. */
function trafficOf(
  { owners }: Samples,
  port: Port,
  traces: Int32Array,
  lastPortOfFlow: Int32Array,
): { bytes: number; flows: number } {
  let bytes = 0;
  let flows = 0;
  for (let index = 0; index < traces.length; index++) {
    const flow = owners.flow(traces[index]);
    bytes += owners.bytes(traces[index]);
    if (flow !== 0 && lastPortOfFlow[flow] !== port.id) flows++;
    lastPortOfFlow[flow] = port.id;
  }
  return { bytes, flows };
}

/** The ports that some counted record names, in path order, ranked. */
export function measurePorts(samples: Samples): PortFigures[] {
  const { hops, topology } = samples.store;
  const [delays, queues] = [new Spread(), new Spread()];
  const lastPortOfFlow = new Int32Array(samples.model.flows.length + 1);
  const figures = topology.ports.flatMap((port): PortFigures[] => {
    const { hops: rows, traces } = samples.ofPort(port.id);
    if (rows.length === 0) return [];
    delays.clear();
    queues.clear();
    let drops = 0;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      if (hops.delayKind(row) === port.delayKind) delays.add(hops.delay.get(row));
      queues.add(hops.queue.get(row));
      if (hops.dropped(row)) drops++;
    }
    const isRaw = port.delayKind === Delay.raw;
    const median = finiteOrNull(delays.percentile(0.5));
    const utilisation = highest(rows, hops.utilisation);
    const leastAcross = Math.min(port.leastLinkInNs, (port.delayKind === Delay.hopToHop && delays.min) || 0);
    const summary: PortFigures['summary'] = {
      id: port.id,
      format: port.format.name,
      node: nodeValue(port.node),
      position: port.position,
      egress_port: finiteOrNull(port.egressPort),
      packets: rows.length,
      queue_max: finiteOrNull(queues.max),
      queue_unit: queues.count > 0 ? port.queueUnit : null,
      delay_p50_ns: isRaw ? null : median,
      delay_p99_ns: isRaw ? null : finiteOrNull(delays.percentile(0.99)),
      delay_max_ns: isRaw ? null : finiteOrNull(delays.max),
      utilisation_max: utilisation,
      scope: port.scope,
      ...trafficOf(samples, port, traces, lastPortOfFlow),
      queue_p50: finiteOrNull(queues.percentile(0.5)),
      delay_kind: delays.count > 0 ? DELAY_KINDS[port.delayKind] : null,
      // A clock's step can make a short link seem negative.
      clock_offset_ns: leastAcross <= -port.timeStepNs ? leastAcross : null,
      load_level_max: highest(rows, hops.load),
      // Only a report can tell of a drop: a dropped packet carries its own trace nowhere.
      drops: drops > 0 || samples.store.traces.kind(traces[0]) === 'report' ? drops : null,
      rank: null,
      path_id: finiteOrNull(port.pathId),
      delay_p50_raw: isRaw ? median : null,
      delay_max_raw: isRaw ? finiteOrNull(delays.max) : null,
      link_bps: finiteOrNull(port.linkBps),
      rate_max_bps: finiteOrNull(Math.round(highest(rows, hops.rate) ?? (utilisation ?? NaN) * port.linkBps)),
    };
    return [{ port, summary, leastDelay: delays.min }];
  });
  rank(figures);
  return figures.sort((a, b) => inPathOrder(a.port, b.port));
}

const inPathOrder = (a: Port, b: Port): number =>
  a.format.name.localeCompare(b.format.name, 'en') ||
  a.scope - b.scope ||
  a.position - b.position ||
  Number(a.node) - Number(b.node) ||
  a.egressPort - b.egressPort ||
  a.pathId - b.pathId ||
  a.id - b.id;

/** Once any clocks differ, a hop-to-hop delay may hold an offset of either sign, and only its excess can be trusted. */
export const clocksDiffer = (figures: readonly PortFigures[]): boolean =>
  figures.some(({ summary }) => summary.clock_offset_ns !== null);

function rank(figures: readonly PortFigures[]): void {
  const usesExcess = clocksDiffer(figures);
  const heatOf = ({ summary, leastDelay }: PortFigures): (number | null)[] => {
    const floor = usesExcess && summary.delay_kind === 'hop-to-hop' ? leastDelay : 0;
    const delays = [summary.delay_p50_ns, summary.delay_p99_ns, summary.delay_max_ns];
    return [
      ...delays.map((ns) => (ns === null ? null : ns - floor)),
      summary.delay_p50_raw,
      summary.queue_p50,
      summary.queue_max,
    ];
  };
  figures
    .map((port) => ({ summary: port.summary, heat: heatOf(port) }))
    .filter(({ heat }) => heat.some((value) => value !== null))
    .sort((a, b) => {
      const at = a.heat.findIndex((value, index) => value !== b.heat[index]);
      return at < 0 ? 0 : (b.heat[at] ?? -Infinity) - (a.heat[at] ?? -Infinity);
    })
    .forEach(({ summary }, index) => (summary.rank = index + 1));
}

export const withNames = ({ port, summary }: PortFigures, labels: Labels): PortSummary => ({
  ...summary,
  node_name: labels.node(port),
  port_name: labels.port(port),
});
