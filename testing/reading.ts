/** For tests of how files are read. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';
import { contentOf } from '../engine/capture/record';
import { memorySource } from '../engine/capture/source';
import { Capture } from '../engine/index/capture';
import { reread } from '../engine/packets/reread';
import { scratchFolder } from './command';

/** Gives a function that writes a file and returns its path. The files go when the suite ends. */
export function scratchFiles() {
  const folder = scratchFolder();
  afterAll(folder.remove);
  return (name, bytes) => {
    writeFileSync(join(folder.path, name), bytes);
    return join(folder.path, name);
  };
}

/** `file` is a file's bytes, or what `Capture.open` takes. The capture is closed when the test ends. */
export function openCapture(file, options) {
  const capture =
    file instanceof Uint8Array
      ? new Capture(memorySource(file), 'test', options)
      : Capture.open(file, options);
  onTestFinished(() => capture.close());
  return capture;
}

export const hexOf = (bytes) => Buffer.from(bytes).toString('hex');
export const framesOf = (capture) => Array.from({ length: capture.frames.count }, (_, i) => i + 1);
export const packetsOf = (capture) =>
  framesOf(capture).map((frame) => hexOf(contentOf(reread(capture, frame).record)));
export const messagesOf = (capture) => capture.notices.map(({ message }) => message);
