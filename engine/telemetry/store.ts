import type { Trace, TraceFormat } from '../../dissectors/core/trace';
import { Counters } from './counters';
import { Delays } from './delays';
import { mix, Sightings } from './sightings';
import { SubjectTable } from './subjects';
import { HopTable, TraceTable } from './tables';
import { Topology, type Port } from './topology';
import type { FrameTable } from '../index/frames';

/** Rows are 32-bit signed integers. This many take about 3 GB. */
export const MAX_HOP_RECORDS = 200_000_000;
/** Two sights of one packet are no further apart, even by the clocks of two capturing hosts. */
const SAME_PACKET_NS = 2e9;
/** A port can send several packets in one such step of its clock. */
const COARSE_STEP_NS = 100;
const MAX_PROBLEMS = 32;

/** Where and when a trace was seen, and whose it is. One object serves for all. */
export class Sight {
  frame = 0;
  /** Rows of the address table, in the direction of the hops. */
  source = 0;
  destination = 0;
  /** A hash of what differs between capture points. */
  place = 0;
  /** These tell packets apart where their records cannot: the entropy value or source port, and the sequence number. */
  entropy = 0;
  sequence = 0;
  /** Readings of a nameless port's counter are paired only within this. */
  stream = 0;
}

/** A tag that holds only a path's worst value. */
export interface SignalTally {
  readonly lowerIsWorse: boolean;
  packets: number;
  worstBucket: number;
  worstLocator: number;
  worstFrame: number;
}

/** Every trace of a capture, in columns. */
export class HopStore {
  readonly traces = new TraceTable();
  readonly hops = new HopTable();
  readonly subjects = new SubjectTable();
  readonly topology = new Topology();
  readonly formats: TraceFormat[] = [];
  /** How many traces had each problem. */
  readonly problems = new Map<string, number>();
  readonly signals = new Map<string, SignalTally>();
  repeats = 0;
  /** The first frame whose telemetry was left out, for the limit on records. */
  fullAtFrame = 0;
  private readonly delays = new Delays();
  private readonly sightings = new Sightings();
  private readonly counters = new Counters();

  constructor(private readonly frames: FrameTable) {}

  /** Returns the trace's row, or 0 if the store is full. */
  add(trace: Trace, sight: Sight): number {
    const { traces, hops, topology, formats } = this;
    if (hops.count + traces.count >= MAX_HOP_RECORDS) {
      this.fullAtFrame ||= sight.frame;
      return 0;
    }
    let format = formats.indexOf(trace.format);
    if (format < 0) format = formats.push(trace.format) - 1;
    const row = traces.addRow();
    traces.frame.set(row, sight.frame);
    traces.firstHop.set(row, hops.count + 1);
    traces.path.set(row, topology.place(trace, format, sight.destination));
    traces.describe(row, format, trace.kind, trace.missing, trace.count);
    if (trace.problem !== '') this.noteProblem(trace.problem);
    if (trace.signal !== '') this.noteSignal(trace, sight.frame);
    if (trace.count > 0) this.addHops(trace, sight, this.earlierSightOf(trace, row, sight));
    return row;
  }

  private addHops(trace: Trace, sight: Sight, earlier: number): void {
    const { hops, topology, delays } = this;
    delays.measure(trace);
    for (let index = 0; index < trace.count; index++) {
      const hop = trace.hops[index];
      const id = topology.portOfHop[index];
      const row = hops.addRow();
      const kind = delays.kinds[index];
      hops.describe(row, id, kind, !Number.isNaN(hop.dropReason));
      hops.delay.set(row, delays.charged[index]);
      hops.queue.set(row, hop.queueDepth);
      if (!Number.isNaN(hop.loadLevel)) hops.load.set(row, hop.loadLevel);
      if (!Number.isNaN(hop.utilisation)) hops.utilisation.set(row, hop.utilisation);
      if (id === 0) continue;
      const port = topology.port(id);
      if (kind > port.delayKind) port.delayKind = kind;
      if (delays.linkNs[index] < port.leastLinkInNs) port.leastLinkInNs = delays.linkNs[index];
      if (hop.timeStepNs > port.timeStepNs) port.timeStepNs = hop.timeStepNs;
      if (hop.linkBps > 0) port.linkBps = hop.linkBps;
      if (!Number.isNaN(hop.txBytes) && trace.timesAreNs) this.addCounter(trace, index, port, sight, earlier);
    }
  }

  private addCounter(trace: Trace, index: number, port: Port, sight: Sight, earlier: number): void {
    const { hops, traces } = this;
    const hop = trace.hops[index];
    const row = hops.count;
    const isEgress = !Number.isNaN(hop.egressNs);
    // Seconds since 1970 would cost the nanoseconds their last digits.
    const seconds = (isEgress ? hop.egressSeconds : hop.ingressSeconds) % 2 ** 20;
    hops.txBytes.set(row, hop.txBytes);
    hops.counterNs.set(row, seconds * 1e9 + (isEgress ? hop.egressNs : hop.ingressNs));
    if (earlier !== 0 && index < traces.hopCount(earlier)) {
      const same = traces.firstHop.get(earlier) + index;
      hops.utilisation.set(row, hops.utilisation.get(same));
      hops.rate.set(row, hops.rate.get(same));
    } else {
      const stream = port.isNameless ? sight.stream : 0;
      this.counters.read(hops, row, port, stream, this.frames.timeNs.get(sight.frame));
    }
  }

  /** Links the trace to the packet's first, and returns the fullest so far; 0 for a new packet. */
  private earlierSightOf(trace: Trace, row: number, sight: Sight): number {
    const { traces, topology, sightings } = this;
    const hop = trace.hops[0];
    const hasTime = !Number.isNaN(hop.ingressNs) || !Number.isNaN(hop.egressNs);
    // Not the destination, which segment routing rewrites on the way.
    let who = mix(traces.format(row), sight.source);
    if (!hasTime || hop.timeStepNs >= COARSE_STEP_NS)
      who = mix(mix(who, sight.entropy), hasTime ? 0 : sight.sequence);
    let record = mix(mix(mix(hop.ingressNs | 0, hop.egressNs | 0), hop.node | 0), hop.egressPort | 0);
    record = mix(mix(mix(record, hop.ingressSeconds | 0), hop.queueDepth | 0), hop.txBytes | 0);
    const place = mix(
      mix(sight.place, trace.count),
      trace.kind === 'echo' || trace.kind === 'report' ? 1 : 0,
    );
    const earlier = sightings.match(who, mix(record, hop.residenceNs | 0), place, row);
    if (earlier === 0) return 0;
    const { timeNs } = this.frames;
    const isTooLate =
      Math.abs(timeNs.get(sight.frame) - timeNs.get(traces.frame.get(earlier))) > SAME_PACKET_NS;
    // A nameless path's id changes at every hop.
    const isSamePath =
      !Number.isNaN(trace.pathId) || topology.overlap(traces.path.get(earlier), traces.path.get(row));
    const isSame = isSamePath && !isTooLate;
    if (!isSame || trace.count > traces.hopCount(earlier)) sightings.replace(row);
    if (!isSame) return 0;
    traces.original.set(row, traces.original.get(earlier) || earlier);
    this.repeats++;
    return earlier;
  }

  private noteProblem(problem: string): void {
    const count = this.problems.get(problem) ?? 0;
    if (count > 0 || this.problems.size < MAX_PROBLEMS) this.problems.set(problem, count + 1);
  }

  private noteSignal({ signal, lowerIsWorse, bucket, locator }: Trace, frame: number): void {
    let tally = this.signals.get(signal);
    if (Number.isNaN(bucket) || (!tally && this.signals.size >= MAX_PROBLEMS)) return;
    if (!tally) {
      tally = { lowerIsWorse, packets: 0, worstBucket: bucket, worstLocator: locator, worstFrame: frame };
      this.signals.set(signal, tally);
    }
    tally.packets++;
    if (lowerIsWorse ? bucket >= tally.worstBucket : bucket <= tally.worstBucket) return;
    tally.worstBucket = bucket;
    tally.worstLocator = locator;
    tally.worstFrame = frame;
  }
}
