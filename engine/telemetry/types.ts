/** What the hop analysis gives to the command line, the reports and the app. Null is unknown. */
import type { QueueUnit, TraceKind } from '../../dissectors/core/trace';
import type { Unit } from '../../display/units';

/** `hop-to-hop` includes a link, and is charged to the node that queued. `queue` is estimated from depth and speed. */
export type DelayKind = 'residence' | 'hop-to-hop' | 'queue';

/** One switch port. Scripts depend on these keys. */
export interface PortSummary {
  /** Small integer, stable for the same input; `hop.port_id` in filters. */
  id: number;
  format: string;
  /** An id past 2^53 is a decimal string. */
  node: number | string | null;
  position: number;
  egress_port: number | null;
  packets: number;
  queue_max: number | null;
  queue_unit: QueueUnit | null;
  delay_p50_ns: number | null;
  delay_p99_ns: number | null;
  delay_max_ns: number | null;
  utilisation_max: number | null;
  scope: number;
  /** For display: the user's names, or such as "Node 100" and "port 49". The second is '' where the format has no ports. */
  node_name: string;
  port_name: string;
  bytes: number;
  flows: number;
  queue_p50: number | null;
  delay_kind: DelayKind | null;
  /** The least hop-to-hop or link delay where that is negative, which shows that two clocks differ. */
  clock_offset_ns: number | null;
  load_level_max: number | null;
  drops: number | null;
  /** 1 is the hottest, by median delay or, without delays, by median queue. Null with neither. */
  rank: number | null;
  /** The format's own id for the path, where it names neither node nor port. */
  path_id: number | null;
  /** Time in the node as a count of an unknown unit, where `delay_p50_ns` cannot be given. */
  delay_p50_raw: number | null;
  delay_max_raw: number | null;
  link_bps: number | null;
  /** From the byte counter, also where the link's speed is unknown. */
  rate_max_bps: number | null;
}

export interface PathGraph {
  /** `tier` counts from 0 at the senders. Many hosts are folded into one node. */
  readonly nodes: {
    readonly id: string;
    readonly label: string;
    readonly isHost: boolean;
    readonly tier: number;
  }[];
  /** `port` is the id of the port by which the link leaves a switch; null from a host. */
  readonly links: {
    readonly from: string;
    readonly to: string;
    readonly port: number | null;
    readonly packets: number;
    readonly bytes: number;
  }[];
  /** Ports that were left out to keep it readable. The hottest never are. */
  readonly portsLeftOut: number;
}

export type HopMeasure = 'delay' | 'queue' | 'utilisation' | 'load';
export type HopStatistic = 'median' | 'maximum';

export interface HeatRow {
  readonly port: number;
  /** For each bin: null where no packet sampled it; the packets; the one that had the bin's value. */
  readonly values: (number | null)[];
  readonly counts: number[];
  readonly frames: number[];
}

export interface Heatmap {
  readonly startNs: number;
  readonly binNs: number;
  readonly unit: Unit;
  /** What the numbers count where `unit` is `count`, such as "packets" or "raw units". */
  readonly unitName?: string;
  /** In the order of the ids that were asked for. */
  readonly rows: HeatRow[];
}

/** A flow's part in a port's traffic. `flow` is null for the packets that are in no flow. */
export interface PortFlow {
  readonly flow: number | null;
  readonly label: string;
  readonly packets: number;
  readonly bytes: number;
  /** Of the port's bytes in the window, from 0 to 1. */
  readonly share: number;
  readonly delayP50Ns: number | null;
  readonly delayMaxNs: number | null;
  readonly worstFrame: number;
}

/** One way through the fabric that a flow's packets took. Scripts depend on these keys. */
export interface PathSummary {
  flow: number;
  /** Small integer; `hop.path` in filters. */
  path: number;
  ports: number[];
  /** Such as "100:49 → 200:3 → 102:1", with the user's names. */
  route: string;
  packets: number;
  share: number;
  /** The sum of a packet's hop delays. */
  delay_p50_ns: number | null;
  delay_p99_ns: number | null;
  entropy_values: number[];
  first_frame: number;
  worst_frame: number;
}

export interface JourneyHop {
  readonly port: number;
  readonly nodeName: string;
  readonly portName: string;
  readonly ingressPort: number | null;
  /** From the previous hop's egress to this one's ingress. Negative where the clocks differ. */
  readonly linkNs: number | null;
  /** Charged to this node, and what kind it is. */
  readonly delayNs: number | null;
  readonly delayKind: DelayKind | null;
  /** The port's median, to compare with. */
  readonly typicalDelayNs: number | null;
  readonly queueDepth: number | null;
  readonly queueUnit: QueueUnit;
  readonly utilisation: number | null;
  readonly loadLevel: number | null;
  readonly dropped: boolean;
  /** The record's bytes in the frame. */
  readonly start: number;
  readonly length: number;
}

/** One trace of one packet. */
export interface Journey {
  readonly title: string;
  readonly kind: TraceKind;
  readonly hops: JourneyHop[];
  /** Sentences: missing hops, clock offsets, unknown units, a bottleneck tag's value. */
  readonly notes: string[];
}

/** Something that the figures rest on, or that the reader should know. */
export interface HopNote {
  readonly message: string;
  readonly isWarning: boolean;
  /** The setting that changes it, and values worth trying. */
  readonly setting?: string;
  readonly suggestions?: readonly string[];
}

export interface HopOverview {
  /** Titles of the formats found. Empty for a capture without telemetry. */
  readonly formats: string[];
  readonly packets: number;
  readonly ports: number;
  readonly paths: number;
  /** The measures that some port has. */
  readonly measures: HopMeasure[];
  /** The id of the port of rank 1, and a sentence or two that say which port queued, how long and for whom. */
  readonly hottest: number | null;
  readonly verdict: string;
  readonly notes: HopNote[];
}

/** One hop's record of one packet, as `hops --per-packet` gives it. Scripts depend on these keys. */
export interface HopRecord {
  frame: number;
  /** Since the first frame. */
  time_ns: number | null;
  flow: number | null;
  format: string;
  kind: TraceKind;
  path: number | null;
  position: number;
  port_id: number | null;
  node: number | string | null;
  node_name: string;
  ingress_port: number | null;
  egress_port: number | null;
  queue_id: number | null;
  queue: number | null;
  queue_unit: QueueUnit | null;
  delay_ns: number | null;
  delay_kind: DelayKind | null;
  delay_raw: number | null;
  link_delay_ns: number | null;
  utilisation: number | null;
  load_level: number | null;
  dropped: boolean;
  /** Another frame has the same record, and the figures count that one. */
  repeated: boolean;
}

/** A flow, or one entropy value of a sprayed flow, moved to another path. Scripts depend on these keys. */
export interface PathChange {
  flow: number;
  frame: number;
  time_ns: number | null;
  entropy_value: number | null;
  from_path: number;
  to_path: number;
}
