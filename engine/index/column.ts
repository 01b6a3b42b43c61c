/**
 * Growable typed arrays. They grow by adding a chunk, never by copying: a copy would need twice the
 * memory, which Electron does not grant. Each element type has its own class so that V8 sees one
 * kind of array at each access.
 */
const CHUNK_BITS = 16;
export const CHUNK_ROWS = 1 << CHUNK_BITS;
const ROW_MASK = CHUNK_ROWS - 1;

export interface Column {
  grow(): void;
}

export class IntColumn implements Column {
  private readonly chunks: Int32Array[] = [];

  grow(): void {
    this.chunks.push(new Int32Array(CHUNK_ROWS));
  }

  get(row: number): number {
    return this.chunks[row >>> CHUNK_BITS][row & ROW_MASK];
  }

  set(row: number, value: number): void {
    this.chunks[row >>> CHUNK_BITS][row & ROW_MASK] = value;
  }

  add(row: number, amount: number): void {
    this.chunks[row >>> CHUNK_BITS][row & ROW_MASK] += amount;
  }

  setBits(row: number, bits: number): void {
    this.chunks[row >>> CHUNK_BITS][row & ROW_MASK] |= bits;
  }
}

export class DoubleColumn implements Column {
  private readonly chunks: Float64Array[] = [];

  grow(): void {
    this.chunks.push(new Float64Array(CHUNK_ROWS));
  }

  get(row: number): number {
    return this.chunks[row >>> CHUNK_BITS][row & ROW_MASK];
  }

  set(row: number, value: number): void {
    this.chunks[row >>> CHUNK_BITS][row & ROW_MASK] = value;
  }
}

/** Columns of equal length. Rows count from 1, so that 0 can mean "none"; new rows are zero. */
export class Table {
  count = 0;
  private readonly columns: Column[] = [];

  /** Returns the new row's number. */
  addRow(): number {
    if ((++this.count & ROW_MASK) === 0) for (const column of this.columns) column.grow();
    return this.count;
  }

  protected column<C extends Column>(column: C): C {
    column.grow();
    this.columns.push(column);
    return column;
  }

  protected ints(): IntColumn {
    return this.column(new IntColumn());
  }

  protected doubles(): DoubleColumn {
    return this.column(new DoubleColumn());
  }
}
