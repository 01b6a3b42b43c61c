import { closeSync, readSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { reasonOf } from '../../support/errors';
import { MIN_FREE_DISK_BYTES } from '../limits';
import { createScratchFile, scratchFailure } from '../scratch';

const BYTES_BETWEEN_DISK_CHECKS = MIN_FREE_DISK_BYTES / 4;

/**
 * Holds decompressed bytes. It is deleted as soon as it is made, so the system takes its room back when the
 * descriptor closes, as happens when a worker thread or the process ends in any way.
 */
export class CacheFile {
  size = 0;
  private readonly file = createScratchFile();
  private checkedSize = 0;

  constructor() {
    this.attempt(() => rmSync(this.file.path));
  }

  append(bytes: Uint8Array): void {
    if (this.size - this.checkedSize > BYTES_BETWEEN_DISK_CHECKS) this.checkDisk();
    this.attempt(() => writeFileSync(this.file.descriptor, bytes));
    this.size += bytes.length;
  }

  read(target: Uint8Array, targetStart: number, length: number, position: number): number {
    const wanted = Math.max(0, Math.min(length, this.size - position));
    return this.attempt(() => readSync(this.file.descriptor, target, targetStart, wanted, position));
  }

  close(): void {
    closeSync(this.file.descriptor);
  }

  private checkDisk(): void {
    this.checkedSize = this.size;
    const { blocks, bavail, bsize } = this.attempt(() => statfsSync(this.file.folder));
    // A file system without a size of its own reports no blocks at all.
    if (blocks > 0 && bavail * bsize < MIN_FREE_DISK_BYTES)
      throw scratchFailure(this.file.folder, 'the disk is nearly full');
  }

  private attempt<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw scratchFailure(this.file.folder, reasonOf(error));
    }
  }
}
