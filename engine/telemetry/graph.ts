import type { Labels } from './labels';
import type { PortFigures } from './port-summaries';
import type { Samples } from './samples';
import type { PathGraph } from './types';

const MAX_SWITCHES = 48;
const MAX_PORTS = 200;
/** On each side. More are folded into one node for each switch, and then into one for all. */
const MAX_HOSTS = 6;
const ALWAYS_KEPT = 10;

type Side = 'source' | 'destination';

interface Traffic {
  packets: number;
  bytes: number;
}

/** Traffic by path, and by the host and path at each end. */
function tally({ store, counted, owners }: Samples): Record<Side | 'path', Map<number, Traffic>> {
  const maps = { path: new Map<number, Traffic>(), source: new Map(), destination: new Map() };
  function add(map: Map<number, Traffic>, key: number, bytes: number): void {
    let traffic = map.get(key);
    if (!traffic) map.set(key, (traffic = { packets: 0, bytes: 0 }));
    traffic.packets++;
    traffic.bytes += bytes;
  }
  const { traces, hops } = store;
  for (let trace = 1; trace < counted.length; trace++) {
    const path = traces.path.get(trace);
    if (!counted[trace] || path === 0) continue;
    const bytes = owners.bytes(trace);
    const first = traces.firstHop.get(trace);
    const last = first + traces.hopCount(trace) - 1;
    add(maps.path, path, bytes);
    add(maps.source, owners.host(trace, 'source') * PORT_KEYS + hops.port(first), bytes);
    add(maps.destination, owners.host(trace, 'destination') * PORT_KEYS + hops.port(last), bytes);
  }
  return maps;
}

const PORT_KEYS = 65_536;

/** The hottest ports, and then the busiest, by id with the key of their node. */
function keptPorts(figures: readonly PortFigures[], labels: Labels): Map<number, string> {
  const priority = ({ summary }: PortFigures): number => Math.min(summary.rank ?? Infinity, ALWAYS_KEPT + 1);
  const kept = new Map<number, string>();
  const nodes = new Set<string>();
  for (const { port } of figures.toSorted(
    (a, b) => priority(a) - priority(b) || b.summary.packets - a.summary.packets,
  )) {
    const node = labels.nodeKey(port);
    if (kept.size >= MAX_PORTS || (nodes.size >= MAX_SWITCHES && !nodes.has(node))) continue;
    nodes.add(node);
    kept.set(port.id, node);
  }
  return kept;
}

export function graphOf(samples: Samples, figures: readonly PortFigures[], labels: Labels): PathGraph {
  const { topology } = samples.store;
  const kept = keptPorts(figures, labels);
  const nodes = new Map<string, PathGraph['nodes'][number]>();
  const links = new Map<string, Omit<PathGraph['links'][number], keyof Traffic> & Traffic>();
  function link(from: string, to: string, port: number | null, { packets, bytes }: Traffic): void {
    const key = JSON.stringify([from, to, port]);
    const known = links.get(key) ?? { from, to, port, packets: 0, bytes: 0 };
    links.set(key, { ...known, packets: known.packets + packets, bytes: known.bytes + bytes });
  }

  // A node's tier is where most of its packets meet it.
  const busiest = new Map<string, number>();
  for (const { port, summary } of figures) {
    const id = kept.get(port.id);
    if (id === undefined || summary.packets <= (busiest.get(id) ?? 0)) continue;
    busiest.set(id, summary.packets);
    nodes.set(id, { id, label: labels.node(port), isHost: false, tier: port.position + 1 });
  }
  const traffic = tally(samples);
  for (const [path, amount] of traffic.path) {
    const ports = topology.portsOf(path);
    ports.slice(1).forEach((next, index) => {
      const [from, to] = [kept.get(ports[index]), kept.get(next)];
      if (from !== undefined && to !== undefined) link(from, to, ports[index], amount);
    });
  }

  const lastTier = Math.max(0, ...[...nodes.values()].map(({ tier }) => tier)) + 1;
  for (const side of ['source', 'destination'] as const) {
    const ends = [...traffic[side]].flatMap(([key, amount]) => {
      const node = kept.get(key % PORT_KEYS);
      return node === undefined
        ? []
        : [{ host: Math.floor(key / PORT_KEYS), port: key % PORT_KEYS, node, amount }];
    });
    type End = (typeof ends)[number];
    const foldings = [({ host }: End): string => String(host), ({ node }: End): string => node];
    const groupOf =
      foldings.find((fold) => new Set(ends.map(fold)).size <= MAX_HOSTS) ?? ((): string => 'all');
    for (const group of new Set(ends.map(groupOf))) {
      const members = ends.filter((end) => groupOf(end) === group);
      const id = `${side} ${group}`;
      const hosts = new Set(members.map(({ host }) => host));
      const many = `${hosts.size} ${side === 'source' ? 'senders' : 'receivers'}`;
      const label = hosts.size === 1 ? labels.host(members[0].host) : many;
      nodes.set(id, { id, label, isHost: true, tier: side === 'source' ? 0 : lastTier });
      for (const { node, port, amount } of members) {
        if (side === 'source') link(id, node, null, amount);
        else link(node, id, port, amount);
      }
    }
  }
  return {
    nodes: [...nodes.values()].sort(
      (a, b) => a.tier - b.tier || a.label.localeCompare(b.label, 'en', { numeric: true }),
    ),
    links: [...links.values()],
    portsLeftOut: figures.length - kept.size,
  };
}
