/** Sums by port. Each is one walk through the records in file order, which is far quicker than a walk for each port. */
import { KeyMap } from '../index/key-map';
import type { MeasureColumn } from './measure-column';
import type { Samples } from './samples';

/** All by port id. */
export class PortTotals {
  readonly packets: Int32Array;
  readonly bytes: Float64Array;
  readonly flows: Int32Array;
  readonly drops: Int32Array;
  /** Only a report can tell of a drop: a dropped packet carries its own trace nowhere. */
  readonly isReported: Uint8Array;
  private scratch?: Float64Array;

  constructor(private readonly samples: Samples) {
    const size = samples.store.topology.ports.length + 1;
    this.packets = new Int32Array(size);
    this.bytes = new Float64Array(size);
    this.flows = new Int32Array(size);
    this.drops = new Int32Array(size);
    this.isReported = new Uint8Array(size);
    this.count();
  }

  /**
   * Each port's values of a column, without the absent ones, until the next call. With `delayKinds`, only those of
   * the kind of delay that it gives for the port.
   */
  valuesOf(column: MeasureColumn, delayKinds?: Uint8Array): (port: number) => Float64Array {
    if (column.isEmpty) return () => new Float64Array(0);
    const { counted } = this.samples;
    const { traces, hops } = this.samples.store;
    let total = 0;
    const starts = this.packets.map((count) => (total += count) - count);
    const ends = starts.slice();
    const values = (this.scratch ??= new Float64Array(total));
    for (let trace = 1; trace < counted.length; trace++) {
      const first = traces.firstHop.get(trace);
      for (let hop = first, end = first + counted[trace] * traces.hopCount(trace); hop < end; hop++) {
        const port = hops.port(hop);
        const value = column.get(hop);
        const isWanted = delayKinds === undefined || delayKinds[port] === hops.delayKind(hop);
        if (isWanted && !Number.isNaN(value)) values[ends[port]++] = value;
      }
    }
    return (port) => values.subarray(starts[port], ends[port]);
  }

  private count(): void {
    const { counted, owners } = this.samples;
    const { traces, hops, topology } = this.samples.store;
    const crossings = new KeyMap();
    // Most packets are of the flow that took their path last, and need no look-up.
    const lastFlowOfPath = new Int32Array(topology.pathCount + 1);
    for (let trace = 1; trace < counted.length; trace++) {
      const count = counted[trace] * traces.hopCount(trace);
      if (count === 0) continue;
      const path = traces.path.get(trace);
      const flow = owners.flow(trace);
      const bytes = owners.bytes(trace);
      const isReport = traces.kind(trace) === 'report';
      const mayBeNew = flow !== 0 && (path === 0 || lastFlowOfPath[path] !== flow);
      lastFlowOfPath[path] = flow;
      for (let hop = traces.firstHop.get(trace), end = hop + count; hop < end; hop++) {
        const port = hops.port(hop);
        this.packets[port]++;
        this.bytes[port] += bytes;
        if (isReport) this.isReported[port] = 1;
        if (hops.dropped(hop)) this.drops[port]++;
        if (!mayBeNew || crossings.get(port, flow, 0, 0) !== 0) continue;
        crossings.set(port, flow, 0, 0, 1);
        this.flows[port]++;
      }
    }
  }
}
