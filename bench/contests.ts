/** What is timed against what. Each check runs first, because a fast wrong answer is worth nothing. */
import { deepStrictEqual } from 'node:assert';
import { formatCount, formatShare } from '../display/units';
import type { FlowSummary } from '../engine/figures/types';
import type { PortSummary } from '../engine/telemetry/types';
import { DEFAULT_WIRE, type Scenario } from '../samples/simulator/scenario';
import { STAMPS } from '../samples/simulator/stamps';
import { incastScenario, type Workload } from './workload';

export interface Contest {
  readonly tsharkTable: string;
  readonly settings: readonly string[];
  readonly targetRatio: number;
  scenarioFor(frames: number): Scenario;
  /** Throws unless the JSON output equals the truth. Returns what the file holds. */
  check(output: string, workload: Workload): string;
}

function expectRows(found: readonly object[], truths: readonly object[]): void {
  deepStrictEqual(found.length, truths.length);
  truths.forEach((truth, index) => deepStrictEqual(found[index], { ...found[index], ...truth }));
}

const byPort = (a: Pick<PortSummary, 'node' | 'egress_port'>, b: typeof a): number =>
  Number(a.node) - Number(b.node) || a.egress_port! - b.egress_port!;

/** By Spindrift's command. */
export const CONTESTS: Readonly<Record<string, Contest>> = {
  flows: {
    tsharkTable: 'conv,ip',
    settings: [],
    targetRatio: 20,
    scenarioFor: incastScenario,
    check(output, { flows }) {
      expectRows((JSON.parse(output) as { flows: FlowSummary[] }).flows, flows);
      const sum = (key: 'trim_nacks' | 'unique_packets' | 'retransmissions'): number =>
        flows.reduce((total, flow) => total + flow[key], 0);
      const trimmed = formatShare(sum('trim_nacks'), sum('unique_packets') + sum('retransmissions'));
      return `${formatCount(flows.length)} flows, ${trimmed} of data packets trimmed`;
    },
  },
  hops: {
    tsharkTable: 'conv,ipv6',
    settings: STAMPS.ioam.settings,
    targetRatio: 15,
    scenarioFor: (frames) => ({
      ...incastScenario(frames),
      wire: { ...DEFAULT_WIRE, ip: 6, crc: false, stamp: 'ioam' },
      tap: 'receivers',
    }),
    check(output, { ports }) {
      const { hops } = JSON.parse(output) as { hops: PortSummary[] };
      expectRows(hops.toSorted(byPort), ports.map(({ figures }) => figures).toSorted(byPort));
      const records = ports.reduce((total, { figures }) => total + figures.packets, 0);
      return `${formatCount(records)} IOAM hop records from ${formatCount(ports.length)} ports`;
    },
  },
};
