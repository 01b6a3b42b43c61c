/** A compressed file: any number of gzip members, zstd or lz4 frames and skippable frames, in a row. */
import type { FileWindow } from '../window';
import { gzipMember } from './gzip';
import { arrives, cutShort, need, NOTHING, StreamFault, takeUint32, type Decoding } from './input';
import { lz4Frame } from './lz4';
import { zstdFrame } from './zstd';

export const MAGIC_BYTES = 4;

function* skippableFrame(input: FileWindow): Decoding {
  yield* takeUint32(input);
  for (let left = yield* takeUint32(input); left > 0;) {
    yield* need(input, 1);
    const skipped = Math.min(left, input.available);
    input.at += skipped;
    left -= skipped;
    yield NOTHING;
  }
}

interface Method {
  readonly name?: string;
  /** The first four bytes, as a little-endian word, under the mask. */
  readonly magic: number;
  readonly mask: number;
  readonly decode: (input: FileWindow) => Decoding;
}

const METHODS: readonly Method[] = [
  { name: 'gzip', magic: 0x00088b1f, mask: 0xe0ffffff, decode: gzipMember },
  { name: 'zstd', magic: 0xfd2fb528, mask: 0xffffffff, decode: zstdFrame },
  { name: 'lz4', magic: 0x184d2204, mask: 0xffffffff, decode: lz4Frame },
  { magic: 0x184d2a50, mask: 0xfffffff0, decode: skippableFrame },
];

const methodAt = ({ view, at, available }: FileWindow): Method | undefined =>
  METHODS.find(
    ({ magic, mask }) => available >= MAGIC_BYTES && (view.getUint32(at, true) & mask) >>> 0 === magic,
  );

export const isCompressed = (head: FileWindow): boolean => methodAt(head) !== undefined;

/** Adds the name of each method to `methods` as it is met. */
export function* decompress(input: FileWindow, methods: Set<string>): Decoding {
  while (yield* arrives(input, 1)) {
    // Tapes and some copying programs pad a file with zeros.
    if (input.bytes[input.at] === 0) {
      while (input.available > 0 && input.bytes[input.at] === 0) input.at++;
    } else {
      if (!(yield* arrives(input, MAGIC_BYTES))) throw cutShort(input);
      const method = methodAt(input);
      if (!method) throw new StreamFault(`is followed by something else at byte ${input.position}.`);
      if (method.name) methods.add(method.name);
      yield* method.decode(input);
    }
    yield NOTHING;
  }
}
