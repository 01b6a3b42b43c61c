const PIECE_BYTES = 1024 * 1024;

/** Collects little-endian output in large pieces. A piece that was handed over is never written to again. */
export class Pieces {
  private readonly full: Uint8Array[] = [];
  private buffer = new Uint8Array(0);
  private view = new DataView(this.buffer.buffer);
  private at = 0;

  get hasFullPiece(): boolean {
    return this.full.length > 0;
  }

  /** Makes room for the next `bytes`, which stay in one piece. Every write must have been announced so. */
  reserve(bytes: number): this {
    if (this.at + bytes <= this.buffer.length) return this;
    if (this.at > 0) this.full.push(this.buffer.subarray(0, this.at));
    this.buffer = new Uint8Array(Math.max(PIECE_BYTES, bytes));
    this.view = new DataView(this.buffer.buffer);
    this.at = 0;
    return this;
  }

  uint16(value: number): this {
    this.view.setUint16(this.at, value, true);
    this.at += 2;
    return this;
  }

  uint32(value: number): this {
    this.view.setUint32(this.at, value, true);
    this.at += 4;
    return this;
  }

  /** Zeros fill what `bytes` leave of `room`. */
  bytes(bytes: Uint8Array, room = bytes.length): this {
    this.buffer.set(bytes, this.at);
    this.at += room;
    return this;
  }

  takeFull(): Uint8Array[] {
    return this.full.splice(0);
  }

  takeAll(): Uint8Array[] {
    if (this.at > 0) this.full.push(this.buffer.subarray(0, this.at));
    this.buffer = new Uint8Array(0);
    this.at = 0;
    return this.takeFull();
  }
}
