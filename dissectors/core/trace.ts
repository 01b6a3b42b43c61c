/** One record for the in-band telemetry of every format. Analyses and screens read only this. */
import { PacketContext } from './context';
import type { Setting } from './setting';
import { NO_ROUTE, type Route } from './table';

/** Far above any real path; it bounds the work that one packet can cause. */
export const MAX_HOPS = 64;
const MAX_TRACES = 32;

/** What one node said about one packet. NaN is absent, which is never 0. */
export class Hop {
  /** The low 32 bits of the node's id, and any above them. */
  node = NaN;
  nodeHigh = 0;
  ingressPort = NaN;
  egressPort = NaN;
  /** On the node's own clock. A clock without seconds has them 0, and wraps as `Trace.timeWrapNs` says. */
  ingressSeconds = 0;
  ingressNs = NaN;
  egressSeconds = 0;
  egressNs = NaN;
  /** The time field as it is on the wire, for a `TraceLearner`. */
  rawTime = NaN;
  /** The step of this node's clock, where it is coarser than a nanosecond. */
  timeStepNs = 1;
  /** Inside the node, from ingress to egress. */
  residenceNs = NaN;
  queueId = NaN;
  /** In `Trace.queueUnit`. */
  queueDepth = NaN;
  bufferOccupancy = NaN;
  linkBps = NaN;
  /** The port's running total, which wraps as `Trace.txBytesWrap` says. */
  txBytes = NaN;
  /** A fraction of the link's speed, where the record itself gives one. */
  utilisation = NaN;
  /** An ordinal from 0 to 15, not a share. */
  loadLevel = NaN;
  hopLimit = NaN;
  /** 1 or 0: the node reported congestion. */
  congested = NaN;
  /** Set if the node dropped the packet: its own code for why, or 0. */
  dropReason = NaN;
  /** The record's bytes, as offsets into `packet.bytes`. */
  start = 0;
  length = 0;

  clear(): this {
    this.node = this.ingressPort = this.egressPort = this.ingressNs = this.egressNs = this.rawTime = NaN;
    this.residenceNs = this.queueId = this.queueDepth = this.bufferOccupancy = this.linkBps = NaN;
    this.txBytes = this.utilisation = this.loadLevel = this.hopLimit = this.congested = this.dropReason = NaN;
    this.nodeHigh = this.ingressSeconds = this.egressSeconds = this.start = this.length = 0;
    this.timeStepNs = 1;
    return this;
  }
}

/**
 * - `live`: the packet is traffic, and carries its own trace.
 * - `clone`: a switch's copy of a packet that is on the wire too. It is no traffic and no retransmission.
 * - `probe`: a packet sent only to be measured.
 * - `echo`: an acknowledgement returns the trace of the data that came the other way.
 * - `report`: a node tells a collector about another packet, which `subjectRoute` leads to.
 */
export type TraceKind = 'live' | 'clone' | 'probe' | 'echo' | 'report';

/** `raw`: neither the wire nor a setting says. */
export type QueueUnit = 'bytes' | 'packets' | 'buffers' | 'raw';

/** Bits that say which hops left no record. */
export const Missing = { start: 1, end: 2, between: 4 } as const;

/** A choice that was made from the capture, because its setting was left to that, or a hint for one. */
export interface Guess {
  readonly setting: Setting;
  /** One sentence: what is assumed, and why. */
  readonly message: string;
  /** The capture contradicts the value in force, so the figures may be wrong. */
  readonly isWarning?: boolean;
  /** Other values of the setting that fit the capture, as `-o` takes them. */
  readonly suggestions?: readonly string[];
}

/** Works out from many packets what the wire does not state, such as the unit of a timestamp. */
export interface TraceLearner {
  /** Runs for every trace of the format, and must not allocate. The time is the frame's, since 1970. */
  observe(trace: Trace, captureSeconds: number, captureNs: number): void;
  /** May be called at any time. Sets facts in `known`; `changed` means that traces would now read otherwise. */
  conclude(known: PacketContext): {
    readonly changed: boolean;
    readonly guesses: readonly Guess[];
    /** Why it could learn nothing. */
    readonly failure?: string;
  };
}

export interface TraceFormat {
  /** In JSON and in `hop.format`. */
  readonly name: string;
  readonly title: string;
  /** Node ids in scope 0 are IPv4 addresses, and are shown so. */
  readonly nodesAreAddresses?: boolean;
  /** Those that give its units, which the Hops screen shows beside the figures. */
  readonly settings: readonly Setting[];
  createLearner?(settings: { get<T>(setting: Setting<T>): T }): TraceLearner;
}

/** The hops that one header tells of. */
export class Trace {
  format!: TraceFormat;
  kind: TraceKind = 'live';
  /** The namespace or domain within which node ids mean something. */
  scope = 0;
  /** Tells paths apart in a format that names no node. */
  pathId = NaN;
  /** `Missing` bits. */
  missing = 0;
  queueUnit: QueueUnit = 'raw';
  /** False while times and residences are raw counts of an unknown unit. */
  timesAreNs = true;
  /** Whether the times of different nodes may be subtracted. */
  clocksAgree = true;
  timeWrapNs = Infinity;
  txBytesWrap = Infinity;
  /** Why a part of it cannot be trusted: a constant sentence, or ''. What it spoils is left out of the hops. */
  problem = '';
  /** For a report: the packet that it is about, as offsets into `packet.bytes`. */
  subjectRoute: Route = NO_ROUTE;
  subjectStart = 0;
  subjectEnd = 0;
  /** For a tag that holds only the path's worst value: its name, whether lower is worse, its bucket, and who set it. */
  signal = '';
  lowerIsWorse = false;
  bucket = NaN;
  locator = NaN;

  /** The first `count` are this packet's, in travel order. */
  readonly hops: Hop[] = [];
  count = 0;
  private readonly spare = new Hop();

  /** Hops past `MAX_HOPS` are dropped, and count as a missing end. */
  addHop(): Hop {
    if (this.count < MAX_HOPS) return (this.hops[this.count++] ??= new Hop()).clear();
    this.missing |= Missing.end;
    return this.spare.clear();
  }

  /** For a format whose newest record comes first. */
  reverse(): void {
    const { hops } = this;
    for (let low = 0, high = this.count - 1; low < high; low++, high--) {
      const hop = hops[low];
      hops[low] = hops[high];
      hops[high] = hop;
    }
  }

  begin(format: TraceFormat, kind: TraceKind): this {
    this.format = format;
    this.kind = kind;
    this.scope = this.missing = this.count = this.subjectStart = this.subjectEnd = 0;
    this.pathId = this.bucket = this.locator = NaN;
    this.queueUnit = 'raw';
    this.timesAreNs = this.clocksAgree = true;
    this.timeWrapNs = this.txBytesWrap = Infinity;
    this.problem = this.signal = '';
    this.lowerIsWorse = false;
    this.subjectRoute = NO_ROUTE;
    return this;
  }
}

/** The traces of the current packet. All its objects are reused for the next. */
export class Traces {
  readonly list: Trace[] = [];
  count = 0;
  private readonly spare = new Trace();

  /** `known` holds what the formats' learners have concluded. */
  constructor(readonly known = new PacketContext()) {}

  add(format: TraceFormat, kind: TraceKind = 'live'): Trace {
    return (this.count < MAX_TRACES ? (this.list[this.count++] ??= new Trace()) : this.spare).begin(
      format,
      kind,
    );
  }
}
