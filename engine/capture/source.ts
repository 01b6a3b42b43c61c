import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { FileError, reasonOf } from '../support/errors';

/** Bytes that can be read by position. */
export interface ByteSource {
  readonly size: number;
  /** Returns how many bytes were read; 0 at the end. */
  read(target: Uint8Array, targetStart: number, length: number, position: number): number;
  close(): void;
}

export function openFileSource(path: string): ByteSource {
  const failure = (reason: string): FileError => new FileError(`Cannot read ${path}: ${reason}.`);
  const attempt = <T>(action: () => T): T => {
    try {
      return action();
    } catch (error) {
      throw failure(reasonOf(error));
    }
  };
  // Looked at before it is opened, because opening a pipe waits for its writer.
  const status = attempt(() => statSync(path));
  if (status.isDirectory()) throw failure('it is a folder');
  if (!status.isFile()) throw failure('it is a pipe or a device. Save the capture to a file first');
  const descriptor = attempt(() => openSync(path, 'r'));
  return {
    size: status.size,
    read: (target, start, length, position) =>
      attempt(() => readSync(descriptor, target, start, length, position)),
    close: () => closeSync(descriptor),
  };
}

export function memorySource(bytes: Uint8Array): ByteSource {
  return {
    size: bytes.length,
    read(target, targetStart, length, position) {
      const piece = bytes.subarray(position, position + length);
      target.set(piece, targetStart);
      return piece.length;
    },
    close() {},
  };
}
