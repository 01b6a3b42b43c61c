import { randomBytes } from 'node:crypto';
import { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { FileError, reasonOf } from './errors';

/** Readers see the old file or the whole new one, and a failure leaves nothing behind. */
export function writeAtomically(path: string, pieces: Iterable<string | Uint8Array>): void {
  const draft = join(dirname(path), `.${basename(path).slice(0, 64)}.${randomBytes(6).toString('hex')}.tmp`);
  let created = false;
  try {
    const descriptor = openSync(draft, 'wx');
    created = true;
    try {
      for (const piece of pieces) writeFileSync(descriptor, piece);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, path);
  } catch (error) {
    if (created) rmSync(draft, { force: true });
    throw new FileError(`Cannot write ${path}: ${reasonOf(error)}.`);
  }
}
