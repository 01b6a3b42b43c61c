import { CHUNK_ROWS, type Column } from '../index/column';

const CHUNK_BITS = Math.log2(CHUNK_ROWS);
const ROW_MASK = CHUNK_ROWS - 1;
const ABSENT = -0x80000000;

/**
 * Numbers that are NaN until set. A chunk takes no memory while all its rows are absent, four bytes a row while
 * they are 32-bit integers, and eight after that: each format fills few of the columns, mostly with integers.
 */
export class MeasureColumn implements Column {
  private readonly narrow: (Int32Array | undefined)[] = [];
  private readonly wide: (Float64Array | undefined)[] = [];

  get isEmpty(): boolean {
    return this.narrow.every((chunk, index) => chunk === undefined && this.wide[index] === undefined);
  }

  grow(): void {
    this.narrow.push(undefined);
    this.wide.push(undefined);
  }

  get(row: number): number {
    const narrow = this.narrow[row >>> CHUNK_BITS];
    if (narrow !== undefined) {
      const value = narrow[row & ROW_MASK];
      return value === ABSENT ? NaN : value;
    }
    const wide = this.wide[row >>> CHUNK_BITS];
    return wide === undefined ? NaN : wide[row & ROW_MASK];
  }

  /** Setting NaN does nothing. */
  set(row: number, value: number): void {
    if (Number.isNaN(value)) return;
    const chunk = row >>> CHUNK_BITS;
    const wide = this.wide[chunk];
    if (wide !== undefined) wide[row & ROW_MASK] = value;
    else if ((value | 0) === value && value !== ABSENT)
      (this.narrow[chunk] ??= new Int32Array(CHUNK_ROWS).fill(ABSENT))[row & ROW_MASK] = value;
    else this.widen(chunk)[row & ROW_MASK] = value;
  }

  private widen(chunk: number): Float64Array {
    const wide = new Float64Array(CHUNK_ROWS);
    for (let row = 0; row < CHUNK_ROWS; row++) wide[row] = this.get(chunk * CHUNK_ROWS + row);
    this.narrow[chunk] = undefined;
    return (this.wide[chunk] = wide);
  }
}
