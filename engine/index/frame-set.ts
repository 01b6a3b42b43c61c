import { Table } from './column';

/** Frames in rising order, such as those that a filter has matched so far. It costs four bytes for each. */
export class FrameSet extends Table {
  private readonly frames = this.ints();

  /** `frame` is higher than all that are in the set. */
  add(frame: number): void {
    this.frames.set(this.addRow(), frame);
  }

  /** Indexes count from 0. */
  at(index: number): number {
    return this.frames.get(index + 1);
  }

  /** How many frames of the set come before this one. */
  rank(frame: number): number {
    let low = 0;
    for (let high = this.count; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.at(middle) < frame) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  has(frame: number): boolean {
    const index = this.rank(frame);
    return index < this.count && this.at(index) === frame;
  }
}
