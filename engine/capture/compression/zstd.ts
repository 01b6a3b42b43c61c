/** Frames as in RFC 8878. fzstd gets one block at a time, which bounds its output and its time. */
import { Decompress } from 'fzstd';
import type { FileWindow } from '../window';
import {
  arrives,
  corrupt,
  cutShort,
  need,
  NOTHING,
  takeUint32,
  unsupported,
  wrongChecksum,
  type Decoding,
} from './input';
import { Xxh64 } from './xxhash';

const MEBIBYTE = 1024 * 1024;
/** The zstd program has the same limit unless it is told otherwise. */
const MAX_WINDOW_BYTES = 128 * MEBIBYTE;
/** fzstd misreads a match from further back than this. */
const MAX_DISTANCE_BYTES = 63 * MEBIBYTE;
const MAX_BLOCK_BYTES = 128 * 1024;
const BLOCK_HEADER_BYTES = 3;
const HAS_CHECKSUM = 4;
const BlockType = { raw: 0, repeatedByte: 1 } as const;

interface FrameHeader {
  readonly bytes: Uint8Array;
  readonly windowBytes: number;
  readonly contentBytes: number | undefined;
  readonly hasChecksum: boolean;
}

const littleEndian = (bytes: Uint8Array): number => bytes.reduceRight((value, byte) => value * 256 + byte, 0);

/** fzstd keeps what it is given, so it must get a copy. */
function joined(first: Uint8Array, second: Uint8Array): Uint8Array {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

function* readHeader(input: FileWindow): Decoding<FrameHeader> {
  yield* need(input, 5);
  const flags = input.bytes[input.at + 4];
  const isSingleSegment = (flags & 0x20) !== 0;
  const dictionaryAt = isSingleSegment ? 5 : 6;
  const sizeAt = dictionaryAt + [0, 1, 2, 4][flags & 3];
  const sizeBytes = [isSingleSegment ? 1 : 0, 2, 4, 8][flags >> 6];
  yield* need(input, sizeAt + sizeBytes);
  const bytes = input.bytes.slice(input.at, (input.at += sizeAt + sizeBytes));
  if (littleEndian(bytes.subarray(dictionaryAt, sizeAt)) !== 0) throw unsupported('needs a dictionary');
  const size = littleEndian(bytes.subarray(sizeAt)) + (sizeBytes === 2 ? 256 : 0);
  const windowBytes = isSingleSegment ? size : 2 ** (10 + (bytes[5] >> 3)) * (1 + (bytes[5] & 7) / 8);
  // fzstd would only skip the checksum, so it is not told of it.
  bytes[4] &= ~HAS_CHECKSUM;
  if (windowBytes > MAX_WINDOW_BYTES) throw unsupported('has a window above the limit of 128 MiB');
  return {
    bytes,
    windowBytes,
    contentBytes: sizeBytes > 0 ? size : undefined,
    hasChecksum: (flags & HAS_CHECKSUM) !== 0,
  };
}

export function* zstdFrame(input: FileWindow): Decoding {
  const header = yield* readHeader(input);
  const checksum = header.hasChecksum ? new Xxh64() : undefined;
  const output: Uint8Array[] = [];
  const decoder = new Decompress((piece) => output.push(piece));
  let prefix: Uint8Array = header.bytes;
  let outputBytes = 0;
  for (let isLast = false; !isLast; prefix = NOTHING) {
    if (Math.min(header.windowBytes, outputBytes) > MAX_DISTANCE_BYTES)
      throw unsupported('has a long window, with which only the first 63 MiB can be read');
    yield* need(input, BLOCK_HEADER_BYTES);
    const word = littleEndian(input.bytes.subarray(input.at, input.at + BLOCK_HEADER_BYTES));
    const type = (word >> 1) & 3;
    if (word >> 3 > MAX_BLOCK_BYTES) throw corrupt(input);
    isLast = (word & 1) !== 0;
    const blockBytes = BLOCK_HEADER_BYTES + (type === BlockType.repeatedByte ? 1 : word >> 3);
    if (!(yield* arrives(input, blockBytes))) {
      if (type === BlockType.raw)
        yield input.bytes.subarray(input.at + BLOCK_HEADER_BYTES, input.at + input.available);
      throw cutShort(input);
    }
    try {
      decoder.push(joined(prefix, input.bytes.subarray(input.at, input.at + blockBytes)), isLast);
    } catch {
      throw corrupt(input);
    }
    input.at += blockBytes;
    for (const piece of output.splice(0)) {
      outputBytes += piece.length;
      checksum?.update(piece);
      yield piece;
    }
  }
  if (outputBytes !== (header.contentBytes ?? outputBytes)) throw wrongChecksum(input);
  if (checksum && (yield* takeUint32(input)) !== checksum.lowWord()) throw wrongChecksum(input);
}
