import { Table } from './column';

/** Rows for a few of the frames, added in the order of those. */
export class FrameRows extends Table {
  readonly frame = this.ints();

  /** 0 if the frame has no row. */
  rowOf(frame: number): number {
    for (let low = 1, high = this.count; low <= high;) {
      const middle = (low + high) >>> 1;
      const found = this.frame.get(middle);
      if (found === frame) return middle;
      if (found < frame) low = middle + 1;
      else high = middle - 1;
    }
    return 0;
  }
}
