import type { DataPacket, SimPacket } from './packet';
import type { Scenario } from './scenario';
import type { Reading, Stamp } from './stamps/stamp';
import type { PortIdentity } from './topology';

/** What an analyzer must find for one port, under the keys of `spindrift hops`. */
export interface PortTruth {
  node: number | null;
  egress_port: number | null;
  packets: number;
  queue_p50: number | null;
  queue_max: number | null;
  delay_p50_ns: number | null;
  delay_p99_ns: number | null;
  delay_max_ns: number | null;
  load_level_max: number | null;
}

export interface PathTruth {
  /** The flow's id. */
  readonly flow: number;
  /** Indexes into `HopTruth.ports`. */
  readonly ports: number[];
  readonly entropy_values: number[];
  packets: number;
}

export interface HopTruth {
  /** HPCC shows a port once for each path through it. */
  readonly ports: { readonly at: PortIdentity; readonly figures: PortTruth }[];
  readonly paths: PathTruth[];
}

interface PortLog {
  readonly index: number;
  readonly first: Reading;
  readonly delaysNs: number[];
  readonly queues: number[];
  readonly loadLevels: number[];
  packets: number;
}

/** By nearest rank. */
function quantiles(values: readonly number[], ...shares: number[]): (number | null)[] {
  const sorted = Float64Array.from(values).toSorted();
  return shares.map((share) => sorted[Math.ceil(share * sorted.length) - 1] ?? null);
}

function figuresOf({ first, packets, delaysNs, queues, loadLevels }: PortLog): PortTruth {
  const [delay_p50_ns, delay_p99_ns, delay_max_ns] = quantiles(delaysNs, 0.5, 0.99, 1);
  const [queue_p50, queue_max] = quantiles(queues, 0.5, 1);
  const [load_level_max] = quantiles(loadLevels, 1);
  const [node, egress_port] = [first.node ?? null, first.port ?? null];
  return {
    node,
    egress_port,
    packets,
    queue_p50,
    queue_max,
    delay_p50_ns,
    delay_p99_ns,
    delay_max_ns,
    load_level_max,
  };
}

/** The truth about the ports and paths of the packets whose stamps reach the tap. */
export class HopTruthKeeper {
  private readonly ports = new Map<string, PortLog>();
  private readonly paths = new Map<string, PathTruth>();

  constructor(
    private readonly stamp: Stamp,
    private readonly tap: Scenario['tap'],
  ) {}

  see(packet: SimPacket, flow: number): void {
    // At a receiver, an echo repeats what the data has already shown.
    const subject = packet.kind === 'data' ? packet : this.tap === 'senders' && this.stamp.echoOf?.(packet);
    if (subject) this.seeJourney(subject, flow);
  }

  truth(): HopTruth {
    return {
      ports: [...this.ports.values()].map((log) => ({
        at: log.first.at,
        figures: figuresOf(log),
      })),
      paths: [...this.paths.values()].map((path) => ({
        ...path,
        entropy_values: path.entropy_values.toSorted((a, b) => a - b),
      })),
    };
  }

  private seeJourney(packet: DataPacket, flow: number): void {
    const ports = this.stamp.readingsOf(packet).map((reading) => this.log(reading));
    if (ports.length === 0) return;
    const key = `${flow} ${ports.join()}`;
    const path = this.paths.get(key) ?? { flow, ports, entropy_values: [], packets: 0 };
    this.paths.set(key, path);
    path.packets++;
    if (!path.entropy_values.includes(packet.entropy)) path.entropy_values.push(packet.entropy);
  }

  /** Returns the port's index. */
  private log(reading: Reading): number {
    const key = `${reading.at.interfaceId} ${reading.path}`;
    let log = this.ports.get(key);
    if (!log) {
      log = { index: this.ports.size, first: reading, delaysNs: [], queues: [], loadLevels: [], packets: 0 };
      this.ports.set(key, log);
    }
    log.packets++;
    if (reading.delayNs !== undefined) log.delaysNs.push(reading.delayNs);
    if (reading.queueBytes !== undefined) log.queues.push(reading.queueBytes);
    if (reading.loadLevel !== undefined) log.loadLevels.push(reading.loadLevel);
    return log.index;
  }
}
