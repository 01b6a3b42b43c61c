import { FileError } from '../support/errors';
import type { CaptureFile } from './file';
import type { Notice, RecordReader } from './record';

/** One file's part in a merge. Its reader comes into being once the file's header is there. */
export class Lane {
  reader: RecordReader | undefined;
  /** Why the file cannot be read at all. */
  refusal: FileError | undefined;
  /** Of the present record. One without a timestamp stays with the record before it. */
  private seconds = -Infinity;
  private nanoseconds = 0;
  private firstSeconds = Infinity;

  constructor(readonly file: CaptureFile) {}

  get hasEnded(): boolean {
    return this.reader?.hasEnded ?? this.refusal !== undefined;
  }

  get notices(): readonly Notice[] {
    return this.refusal
      ? [{ severity: 'damage', message: this.refusal.message }]
      : (this.reader?.notices ?? []);
  }

  open(): RecordReader | undefined {
    try {
      if (!this.refusal) this.reader ??= this.file.openReader();
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.refusal = error;
    }
    return this.reader;
  }

  advance(): boolean {
    const reader = this.reader ?? this.open();
    if (!reader?.next()) return false;
    const { seconds, nanoseconds } = reader.record;
    if (Number.isNaN(seconds)) return true;
    this.seconds = seconds;
    this.nanoseconds = nanoseconds;
    if (this.firstSeconds === Infinity) this.firstSeconds = seconds + nanoseconds / 1e9;
    return true;
  }

  /** At equal times the file that began earlier goes first, since rotated files need not sort by name. */
  precedes(other: Lane): boolean {
    const lead =
      (this.seconds - other.seconds) * 1e9 + (this.nanoseconds - other.nanoseconds) ||
      this.firstSeconds - other.firstSeconds ||
      this.file.label.index - other.file.label.index;
    return lead < 0;
  }
}
