import { closeSync, existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { FileError, reasonOf } from '../support/errors';
import { createScratchFile, scratchFailure } from './scratch';

export interface Spool {
  /** Open it with `follow`, and stop following once `finished` settles. */
  readonly path: string;
  /** Resolves when the stream has ended or `remove` was called. Rejects with a `FileError`. */
  readonly finished: Promise<void>;
  /** Stops the copying and deletes the file. A capture that has it open can still read it. */
  readonly remove: () => void;
}

/** Whether a path has to be spooled: a named pipe, or what a shell's `<(command)` gives. */
export function isPipe(path: string): boolean {
  try {
    const status = statSync(path);
    return status.isFIFO() || status.isSocket();
  } catch {
    return false;
  }
}

/** Copies a pipe into a private temporary file, because packets are read again by position. */
export function spool(stream: Readable): Spool {
  const { folder, path, descriptor } = createScratchFile();
  // Linux can open a deleted file through its descriptor, so there even a killed process leaves nothing.
  const alias = `/proc/${process.pid}/fd/${descriptor}`;
  const hasAlias = process.platform === 'linux' && existsSync(alias);
  let isRemoved = false;

  function remove(): void {
    if (isRemoved) return;
    isRemoved = true;
    process.off('exit', remove);
    stream.destroy();
    closeSync(descriptor);
    rmSync(path, { force: true });
  }

  function append(chunk: Uint8Array): void {
    try {
      if (!isRemoved) writeFileSync(descriptor, chunk);
    } catch (error) {
      throw scratchFailure(folder, reasonOf(error));
    }
  }

  async function copy(): Promise<void> {
    try {
      for await (const chunk of stream) append(chunk as Uint8Array);
    } catch (error) {
      if (isRemoved) return;
      throw error instanceof FileError ? error : new FileError(`Cannot read the pipe: ${reasonOf(error)}.`);
    }
  }

  if (hasAlias) rmSync(path);
  else process.on('exit', remove);
  const finished = copy();
  // The caller may come to await it only later.
  finished.catch(() => {});
  return { path: hasAlias ? alias : path, finished, remove };
}
