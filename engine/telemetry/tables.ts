/** The columns that hold a capture's telemetry: 16 bytes for a trace, and 4 for a hop and for each value that it has. */
import type { TraceKind } from '../../dissectors/core/trace';
import { Table } from '../index/column';
import type { Delay } from './delays';
import { MeasureColumn } from './measure-column';

export const TRACE_KINDS: readonly TraceKind[] = ['live', 'clone', 'probe', 'echo', 'report'];

const KIND_MASK = 7;
const MISSING_SHIFT = 3;
const COUNT_SHIFT = 8;
const FORMAT_SHIFT = 16;

export class TraceTable extends Table {
  /** Never falls from one row to the next. */
  readonly frame = this.ints();
  readonly firstHop = this.ints();
  /** 0 without hops, or past the limit on paths. */
  readonly path = this.ints();
  private readonly shape = this.ints();
  /** For a further sight of one packet: the row of the first. */
  readonly original = this.column(new MeasureColumn());
  /** These three are set where the frame's own flow does not tell whose packet it was. */
  readonly subject = this.column(new MeasureColumn());
  readonly subjectEntropy = this.column(new MeasureColumn());
  readonly subjectBytes = this.column(new MeasureColumn());

  describe(row: number, format: number, kind: TraceKind, missing: number, hopCount: number): void {
    const code = kind === 'live' ? 0 : TRACE_KINDS.indexOf(kind);
    this.shape.set(
      row,
      code | ((missing & 7) << MISSING_SHIFT) | (hopCount << COUNT_SHIFT) | (format << FORMAT_SHIFT),
    );
  }

  kind(row: number): TraceKind {
    return TRACE_KINDS[this.shape.get(row) & KIND_MASK];
  }

  missing(row: number): number {
    return (this.shape.get(row) >> MISSING_SHIFT) & 7;
  }

  hopCount(row: number): number {
    return (this.shape.get(row) >> COUNT_SHIFT) & 0xff;
  }

  /** A place in the store's formats. */
  format(row: number): number {
    return this.shape.get(row) >>> FORMAT_SHIFT;
  }

  /** The first row of this frame or a later one; one past the last row if there is none. */
  firstFrom(frame: number): number {
    let low = 1;
    for (let high = this.count + 1; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.frame.get(middle) < frame) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

const DELAY_MASK = 7;
const DROPPED = 8;
const PORT_SHIFT = 4;

/** A trace's hops are in consecutive rows, in travel order. */
export class HopTable extends Table {
  private readonly place = this.ints();
  readonly delay = this.column(new MeasureColumn());
  readonly queue = this.column(new MeasureColumn());
  readonly load = this.column(new MeasureColumn());
  readonly utilisation = this.column(new MeasureColumn());
  /** In bits a second, where the link's speed is unknown. */
  readonly rate = this.column(new MeasureColumn());
  /** The byte counter, and the node's time when it was read. */
  readonly txBytes = this.column(new MeasureColumn());
  readonly counterNs = this.column(new MeasureColumn());

  describe(row: number, port: number, delay: number, dropped: boolean): void {
    this.place.set(row, (port << PORT_SHIFT) | (dropped ? DROPPED : 0) | delay);
  }

  /** 0 past the limit on ports. */
  port(row: number): number {
    return this.place.get(row) >> PORT_SHIFT;
  }

  delayKind(row: number): Delay {
    return (this.place.get(row) & DELAY_MASK) as Delay;
  }

  dropped(row: number): boolean {
    return (this.place.get(row) & DROPPED) !== 0;
  }
}
