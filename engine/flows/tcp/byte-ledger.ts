import { Table } from '../../index/column';
import { Cause } from '../episodes';
import type { Flow } from '../flow';
import { RangeSet } from './ranges';

/** A transmission that starts further back than this many others is not followed. */
const MAX_REORDERED_TRANSMISSIONS = 65_536;
/** How many neighbours are searched for one that overlaps. An offloaded segment is resent in some dozens of pieces. */
export const MAX_NEIGHBOURS = 64;

/** One row for each data segment. Positions count from the flow's base, and do not wrap. */
export class TransmissionTable extends Table {
  readonly frame = this.ints();
  readonly start = this.doubles();
  readonly length = this.ints();
  /** The episode that this one was sent to end. */
  readonly episode = this.ints();

  end(row: number): number {
    return this.start.get(row) + this.length.get(row);
  }
}

/** What has become of each byte of one flow. */
export class ByteLedger {
  readonly seen = new RangeSet();
  readonly acknowledged = new RangeSet();
  /** Sent more than once, so that an ACK does not tell which copy it answers. */
  resent: RangeSet | undefined = undefined;
  /** Rows of transmissions, by their start. Those before `head` are below the cumulative ACK. */
  readonly rows: number[] = [];
  head = 0;
  lowest = Infinity;
  cumulative = -Infinity;
  /** Bytes above the cumulative ACK that SACK blocks cover. */
  selected = 0;

  /** The latest ACK that told the sender something: it moved on, or it reported a gap. */
  signalFrame = 0;
  /** ACKs that have repeated the cumulative one while data was outstanding. */
  duplicateAcks = 0;

  /** Resends below this belong to the recovery that is under way, and share its cause. */
  recoveryEnd = -Infinity;
  recoveryCause: Cause = Cause.unknown;

  constructor(
    readonly flow: Flow,
    private readonly table: TransmissionTable,
  ) {}

  /** The position that a relative 32-bit number stands for: the one nearest to the latest data. */
  position(sequence: number): number {
    const { highest } = this.seen;
    return highest === -Infinity ? sequence : highest + ((sequence - highest) | 0);
  }

  /** The index in `rows` of the first transmission that starts after a position. */
  indexAfter(position: number): number {
    const { rows, table } = this;
    let low = 0;
    for (let high = rows.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (table.start.get(rows[middle]) <= position) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** False if it lies too far back. */
  insert(row: number): boolean {
    const { rows, table } = this;
    const start = table.start.get(row);
    if (rows.length === 0 || table.start.get(rows[rows.length - 1]) <= start) return rows.push(row) > 0;
    const index = this.indexAfter(start);
    if (rows.length - index > MAX_REORDERED_TRANSMISSIONS) return false;
    rows.splice(index, 0, row);
    if (index < this.head) this.head = table.end(row) <= this.cumulative ? this.head + 1 : index;
    return true;
  }

  /** The latest transmission of any of these bytes, or 0. */
  latestOverlapping(start: number, end: number): number {
    const { rows, table } = this;
    const last = this.indexAfter(end - 1) - 1;
    let latest = 0;
    for (let index = last; index >= 0 && index > last - MAX_NEIGHBOURS; index--) {
      if (rows[index] > latest && table.end(rows[index]) > start) latest = rows[index];
    }
    return latest;
  }
}
