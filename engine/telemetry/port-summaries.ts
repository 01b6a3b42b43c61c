import { finiteOrNull } from '../figures/numbers';
import { Delay, DELAY_KINDS } from './delays';
import { nodeValue, type Labels } from './labels';
import { PortTotals } from './port-totals';
import type { Samples } from './samples';
import { nearestRank, select } from './spread';
import type { Port } from './topology';
import type { PortSummary } from './types';

/** All of a port's figures that do not depend on the user's names, and the least of its delays. */
export interface PortFigures {
  readonly port: Port;
  readonly summary: Omit<PortSummary, 'node_name' | 'port_name'>;
  readonly leastDelay: number;
}

type Figure = 'min' | 'median' | 'p99' | 'max';

/** Reorders the values. Without any, each figure is NaN. */
function spreadOf(values: Float64Array): Record<Figure, number> {
  let min = values.length === 0 ? NaN : values[0];
  let max = min;
  for (let index = 1; index < values.length; index++) {
    if (values[index] < min) min = values[index];
    if (values[index] > max) max = values[index];
  }
  if (!(min < max)) return { min, median: min, p99: min, max };
  const middle = nearestRank(0.5, values.length);
  const median = select(values, middle, values.length);
  const upper = values.subarray(middle);
  return { min, median, p99: select(upper, nearestRank(0.99, values.length) - middle, upper.length), max };
}

/** The ports that some counted record names, in path order, ranked. */
export function measurePorts(samples: Samples): PortFigures[] {
  const { hops, topology } = samples.store;
  const totals = new PortTotals(samples);
  const ports = topology.ports.filter(({ id }) => totals.packets[id] > 0);
  const delayKinds = Uint8Array.from([Delay.none, ...topology.ports.map(({ delayKind }) => delayKind)]);
  const [delays, queues, utilisations, rates, loads] = [
    hops.delay,
    hops.queue,
    hops.utilisation,
    hops.rate,
    hops.load,
  ].map((column) => {
    const valuesOf = totals.valuesOf(column, column === hops.delay ? delayKinds : undefined);
    return ports.map(({ id }) => spreadOf(valuesOf(id)));
  });
  const figures = ports.map((port, index): PortFigures => {
    const { id } = port;
    const [delay, queue, utilisation] = [delays[index], queues[index], utilisations[index].max];
    const isRaw = port.delayKind === Delay.raw;
    const inNs = (figure: Figure): number | null => (isRaw ? null : finiteOrNull(delay[figure]));
    const raw = (figure: Figure): number | null => (isRaw ? finiteOrNull(delay[figure]) : null);
    const leastAcross = Math.min(port.leastLinkInNs, (port.delayKind === Delay.hopToHop && delay.min) || 0);
    const summary: PortFigures['summary'] = {
      id,
      format: port.format.name,
      node: nodeValue(port.node),
      position: port.position,
      egress_port: finiteOrNull(port.egressPort),
      packets: totals.packets[id],
      queue_max: finiteOrNull(queue.max),
      queue_unit: Number.isNaN(queue.max) ? null : port.queueUnit,
      delay_p50_ns: inNs('median'),
      delay_p99_ns: inNs('p99'),
      delay_max_ns: inNs('max'),
      utilisation_max: finiteOrNull(utilisation),
      scope: port.scope,
      bytes: totals.bytes[id],
      flows: totals.flows[id],
      queue_p50: finiteOrNull(queue.median),
      delay_kind: Number.isNaN(delay.max) ? null : DELAY_KINDS[port.delayKind],
      // A clock's step can make a short link seem negative.
      clock_offset_ns: leastAcross <= -port.timeStepNs ? leastAcross : null,
      load_level_max: finiteOrNull(loads[index].max),
      drops: totals.drops[id] > 0 || totals.isReported[id] ? totals.drops[id] : null,
      rank: null,
      path_id: finiteOrNull(port.pathId),
      delay_p50_raw: raw('median'),
      delay_max_raw: raw('max'),
      link_bps: finiteOrNull(port.linkBps),
      rate_max_bps: finiteOrNull(
        Math.round(port.linkBps > 0 ? utilisation * port.linkBps : rates[index].max),
      ),
    };
    return { port, summary, leastDelay: delay.min };
  });
  rank(figures);
  return figures.sort((a, b) => inPathOrder(a.port, b.port));
}

const inPathOrder = (a: Port, b: Port): number =>
  Number(a.format.name > b.format.name) - Number(a.format.name < b.format.name) ||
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
