import { FileError } from '../../support/errors';
import { EXPANSION_ALLOWANCE_BYTES, MAX_EXPANSION } from '../limits';
import type { Pace } from '../pace';
import type { ByteSource } from '../source';
import { FileWindow } from '../window';
import { CacheFile } from './cache-file';
import { STARVED, StreamFault, unsupported, type Decoding } from './input';
import { decompress } from './streams';

const INPUT_BYTES = 64 * 1024;

interface Run {
  readonly input: FileWindow;
  readonly pieces: Decoding;
  outputBytes: number;
}

/** None of the methods can seek, so what has been decompressed is kept in a file. Reading past it makes more. */
export class DecompressedSource implements ByteSource {
  readonly methods = new Set<string>();
  mayGrow = true;
  fault: string | undefined;
  private cache: CacheFile | undefined;
  private run: Run | undefined;
  /** Of the file on disk, to give what is in the cache. */
  private consumedBytes = 0;

  constructor(
    private readonly compressed: ByteSource,
    private readonly pace: Pace,
  ) {}

  get size(): number {
    return this.cache?.size ?? 0;
  }

  read(target: Uint8Array, targetStart: number, length: number, position: number): number {
    while (position >= this.size && this.mayGrow) {
      if (this.pace.mustPause() || !this.decompressMore()) return 0;
    }
    return this.cache?.read(target, targetStart, length, position) ?? 0;
  }

  storedPosition(position: number): number {
    return this.size === 0 ? 0 : Math.round(this.consumedBytes * (position / this.size));
  }

  /** Going on then takes a new run from the start, so this is for a source that has barely begun. */
  rest(): void {
    this.run = undefined;
    this.compressed.rest?.();
  }

  close(): void {
    this.cache?.close();
    this.cache = this.run = undefined;
    this.mayGrow = false;
  }

  /** False if that must wait for the input. */
  private decompressMore(): boolean {
    const run = (this.run ??= this.start());
    try {
      const { done, value } = run.pieces.next();
      if (value === STARVED) return false;
      this.consumedBytes = Math.max(this.consumedBytes, run.input.storedPosition);
      if (done) this.end(this.compressed.fault);
      else this.keep(run, value);
    } catch (error) {
      if (error instanceof StreamFault) {
        const method = [...this.methods].at(-1) ?? 'compressed';
        this.end(this.compressed.fault ?? `The ${method} data ${error.message}`);
      } else if (error instanceof FileError) this.end(error.message);
      else throw error;
    }
    return true;
  }

  private start(): Run {
    const input = new FileWindow(this.compressed, INPUT_BYTES);
    return { input, pieces: decompress(input, this.methods), outputBytes: 0 };
  }

  private keep(run: Run, piece: Uint8Array): void {
    run.outputBytes += piece.length;
    if (run.outputBytes > EXPANSION_ALLOWANCE_BYTES + MAX_EXPANSION * this.consumedBytes)
      throw unsupported(`grows more than ${MAX_EXPANSION} times, which is the limit`);
    const newBytes = run.outputBytes - this.size;
    if (newBytes > 0) (this.cache ??= new CacheFile()).append(piece.subarray(piece.length - newBytes));
  }

  private end(fault: string | undefined): void {
    this.fault = fault;
    this.mayGrow = false;
    this.run = undefined;
  }
}
