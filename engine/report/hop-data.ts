/** The rows that telemetry adds to a report, for one flow or for all. */
import type { Figures } from '../figures/figures';
import type { Flow } from '../flows/flow';
import { hopFiguresOf } from '../telemetry';
import type { PathChange, PathSummary, PortSummary } from '../telemetry/types';

const rankOf = ({ rank }: PortSummary): number => rank ?? Number.MAX_SAFE_INTEGER;

/** With a flow, those on its paths. Their figures still cover all traffic. */
export function hottestPorts(figures: Figures, flow?: Flow): PortSummary[] {
  const hops = hopFiguresOf(figures);
  const ports = flow ? hops.portsOfFlow(flow) : hops.ports();
  return ports.toSorted((a, b) => rankOf(a) - rankOf(b));
}

export function* pathRows(figures: Figures, only?: Flow): Generator<PathSummary> {
  for (const flow of only ? [only] : figures.model.flows) yield* hopFiguresOf(figures).paths(flow);
}

export function* pathChangeRows(figures: Figures, only?: Flow): Generator<PathChange> {
  for (const flow of only ? [only] : figures.model.flows) yield* hopFiguresOf(figures).pathChanges(flow);
}

export const FLOW_HOP_KEYS = [
  'paths',
  'path_changes',
  'path_shares',
  'hottest_port',
  'hottest_port_rank',
  'hottest_port_delay_p50_ns',
  'hottest_port_queue_max',
] as const;

/** A spreadsheet's cell holds 32,767 characters. */
const PATHS_IN_A_CELL = 64;

/** A CSV file holds one table, so each flow's paths and hottest port go into its row. */
export function flowHopCells(
  figures: Figures,
  flow: Flow,
): Record<(typeof FLOW_HOP_KEYS)[number], string | number | null> {
  const hops = hopFiguresOf(figures);
  const paths = hops.paths(flow);
  const hottest = hottestPorts(figures, flow).find(({ rank }) => rank !== null);
  const shares = paths.slice(0, PATHS_IN_A_CELL).map(({ route, share }) => `${route} = ${share.toFixed(4)}`);
  return {
    paths: paths.length || null,
    path_changes: paths.length > 0 ? hops.pathChanges(flow).length : null,
    path_shares: shares.join('; '),
    hottest_port: hottest ? `${hottest.node_name} ${hottest.port_name}`.trim() : null,
    hottest_port_rank: hottest?.rank ?? null,
    hottest_port_delay_p50_ns: hottest?.delay_p50_ns ?? null,
    hottest_port_queue_max: hottest?.queue_max ?? null,
  };
}
