/** What the decompressors share. Each is a generator, so that it can break off and go on later. */
import type { FileWindow } from '../window';

/** Yielded when the input has run out for now. */
export const STARVED = Symbol('starved');
/** Yielded after work that gave no output, so that the caller can keep time. */
export const NOTHING = new Uint8Array(0);

/** A piece of output is good until the next is asked for. */
export type Decoding<Result = void> = Generator<Uint8Array | typeof STARVED, Result, void>;

/** The message completes the sentence "The gzip data …". */
export class StreamFault extends Error {}

export const cutShort = (input: FileWindow): StreamFault =>
  new StreamFault(`is cut short at byte ${input.position + input.available}.`);
export const corrupt = (input: FileWindow): StreamFault =>
  new StreamFault(`is damaged near byte ${input.position}.`);
export const wrongChecksum = (input: FileWindow): StreamFault =>
  new StreamFault(`fails the checksum near byte ${input.position}, so some packets may be wrong.`);
export const unsupported = (what: string): StreamFault =>
  new StreamFault(`${what}. Decompress the file first.`);

/** Waits for `count` bytes. False if they will never come. */
export function* arrives(input: FileWindow, count: number): Decoding<boolean> {
  while (!input.has(count)) {
    if (!input.source.mayGrow) return false;
    yield STARVED;
  }
  return true;
}

export function* need(input: FileWindow, count: number): Decoding {
  if (!(yield* arrives(input, count))) throw cutShort(input);
}

export function* takeUint32(input: FileWindow): Decoding<number> {
  yield* need(input, 4);
  input.at += 4;
  return input.view.getUint32(input.at - 4, true);
}
