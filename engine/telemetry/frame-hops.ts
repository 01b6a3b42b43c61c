import { Packet } from '../../dissectors/core/packet';
import { Hop, Trace, Traces, type TraceFormat } from '../../dissectors/core/trace';
import { linkType } from '../../dissectors/tables';
import type { Figures } from '../figures/figures';
import type { Capture } from '../index/capture';
import { reread } from '../packets/reread';
import { Delays } from './delays';
import { hopFiguresOf, type HopFigures } from './hop-figures';
import type { HopStore } from './store';
import type { Port } from './topology';

const NO_TRACE = new Trace();
const NO_HOP = new Hop();
const packets = new WeakMap<Capture, Packet>();

/**
 * A cursor over one frame's traces and hops. What the index does not keep comes from the frame, which is read
 * again only if asked for; that ends the life of any other record's bytes.
 */
export class FrameHops {
  frame = 0;
  /** Rows of the trace table: the frame's are from `firstTrace` up to `endTrace`. */
  firstTrace = 0;
  endTrace = 0;
  traceRow = 0;
  position = 0;
  hopRow = 0;
  readonly store: HopStore;
  private readonly traces: Traces;
  private readonly delays = new Delays();
  private frameStart = 0;
  private dissectedFrame = 0;
  private measuredTrace = 0;

  /** The capture must have telemetry. */
  constructor(readonly figures: Figures) {
    this.store = figures.capture.telemetry!;
    this.traces = new Traces(figures.capture.lessons.known);
  }

  get hopFigures(): HopFigures {
    return hopFiguresOf(this.figures);
  }

  /** Undefined past the limit on ports. */
  get port(): Port | undefined {
    const id = this.store.hops.port(this.hopRow);
    return id === 0 ? undefined : this.store.topology.port(id);
  }

  get format(): TraceFormat {
    return this.store.formats[this.store.traces.format(this.traceRow)];
  }

  /** From the start of the frame. */
  get recordBytes(): { start: number; length: number } {
    const { start, length } = this.hop;
    return length > 0 && start >= this.frameStart
      ? { start: start - this.frameStart, length }
      : { start: 0, length: 0 };
  }

  get hopCount(): number {
    return this.store.traces.hopCount(this.traceRow);
  }

  get trace(): Trace {
    if (this.dissectedFrame !== this.frame) this.dissect();
    const index = this.traceRow - this.firstTrace;
    return index < this.traces.count ? this.traces.list[index] : NO_TRACE;
  }

  get hop(): Hop {
    const { hops, count } = this.trace;
    return this.position < count ? hops[this.position] : NO_HOP;
  }

  get linkNs(): number {
    const { trace } = this;
    if (this.measuredTrace !== this.traceRow) this.delays.measure(trace);
    this.measuredTrace = this.traceRow;
    return this.position < trace.count ? this.delays.linkNs[this.position] : NaN;
  }

  moveTo(frame: number): this {
    const { traces } = this.store;
    const isNext =
      frame > this.frame &&
      this.endTrace > 0 &&
      this.endTrace <= traces.count &&
      traces.frame.get(this.endTrace) >= frame;
    let row = (this.firstTrace = isNext ? this.endTrace : traces.firstFrom(frame));
    while (row <= traces.count && traces.frame.get(row) === frame) row++;
    this.frame = frame;
    this.endTrace = row;
    return this;
  }

  turnTo(traceRow: number, position = 0): this {
    this.traceRow = traceRow;
    this.position = position;
    this.hopRow = this.store.traces.firstHop.get(traceRow) + position;
    return this;
  }

  mapTraces<T>(visit: () => T): T[] {
    return Array.from({ length: this.endTrace - this.firstTrace }, (_, index) => {
      this.turnTo(this.firstTrace + index);
      return visit();
    });
  }

  /** Over the current trace. */
  mapHops<T>(visit: () => T): T[] {
    return Array.from({ length: this.hopCount }, (_, position) => {
      this.turnTo(this.traceRow, position);
      return visit();
    });
  }

  private dissect(): void {
    const { capture } = this.figures;
    let packet = packets.get(capture);
    if (!packet) packets.set(capture, (packet = new Packet(capture.registry)));
    const { bytes, start, capturedBytes, fcsBytes, source } = reread(capture, this.frame).record;
    packet.traces = this.traces;
    packet.declaredFcsBytes = fcsBytes ?? -1;
    packet.dissect(
      bytes,
      start,
      capturedBytes,
      capture.frames.wireBytes.get(this.frame),
      linkType.lookup(source.linkType),
    );
    this.frameStart = start;
    this.dissectedFrame = this.frame;
  }
}
