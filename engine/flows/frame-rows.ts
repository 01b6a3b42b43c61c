import { Table } from '../index/column';

/** Rows for only some frames, added in their order, so that other traffic costs nothing. */
export class FrameRows extends Table {
  readonly frame = this.ints();

  addFrame(frame: number): number {
    const row = this.addRow();
    this.frame.set(row, frame);
    return row;
  }

  /** 0 for a frame that has no row. */
  rowOf(frame: number): number {
    let low = 1;
    for (let high = this.count; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.frame.get(middle) < frame) low = middle + 1;
      else high = middle;
    }
    return low <= this.count && this.frame.get(low) === frame ? low : 0;
  }
}
