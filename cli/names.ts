import { closeSync, openSync, readSync } from 'node:fs';
import { MAX_NAMES_BYTES, parseNames } from '../engine/names/import';
import type { Names } from '../engine/names/names';
import { reasonOf, UsageError } from '../engine/support/errors';

/** Stops one byte past the limit, as the path may be a pipe or a device that never ends. */
function readBounded(path: string): Uint8Array {
  const bytes = Buffer.allocUnsafe(MAX_NAMES_BYTES + 1);
  const file = openSync(path, 'r');
  try {
    let length = 0;
    for (let count = 1; count > 0 && length < bytes.length; length += count)
      count = readSync(file, bytes, length, bytes.length - length, null);
    return bytes.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

export function readNames(path: string): Names {
  let bytes: Uint8Array;
  try {
    bytes = readBounded(path);
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
  return parseNames(bytes, path);
}
