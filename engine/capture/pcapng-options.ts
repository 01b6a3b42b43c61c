/** The options that end a pcapng block. */
import { MAX_OPTIONS } from './limits';
import type { RawOption } from './record';
import type { FileWindow } from './window';

export const COMMENT = 1;
export const SectionOption = { hardware: 2, os: 3, application: 4 } as const;
export const InterfaceOption = {
  name: 2,
  description: 3,
  resolution: 9,
  filter: 11,
  fcsLength: 13,
  offset: 14,
} as const;
export const PacketOption = { flags: 2, dropCount: 4, packetId: 5, queue: 6, verdict: 7 } as const;
export const StatisticsOption = { droppedByInterface: 5, droppedBySystem: 7 } as const;

/** For each option that holds integers, the bytes in one of them. The rest have no byte order. */
type WordSizes = Readonly<Record<number, number>>;
export const INTERFACE_WORDS: WordSizes = { 8: 8, 10: 4, 14: 8, 16: 8, 17: 8 };
export const PACKET_WORDS: WordSizes = { 2: 4, 4: 8, 5: 8, 6: 4, 7: 8, 8: 4 };
export const STATISTICS_WORDS: WordSizes = { 2: 4, 3: 4, 4: 8, 5: 8, 6: 8, 7: 8, 8: 8 };

/** These start with an enterprise number. */
const CUSTOM = new Set([2988, 2989]);
const CUSTOM_NOT_COPIED = new Set([19372, 19373]);

export const padded = (length: number): number => (length + 3) & ~3;

function makeLittleEndian([code, value]: RawOption, words: WordSizes): void {
  // oxlint-disable unicorn/no-array-reverse
  if (CUSTOM.has(code)) value.subarray(0, 4).reverse();
  // Counted from the end, because a verdict has one byte before its integer.
  for (let end = value.length; end >= words[code]; end -= words[code])
    value.subarray(end - words[code], end).reverse();
  // oxlint-enable unicorn/no-array-reverse
}

/** Of the block at the window's position. An option that runs past the block ends the list. */
export function readOptions(
  window: FileWindow,
  littleEndian: boolean,
  bodyBytes: number,
  blockBytes: number,
  words: WordSizes = {},
): RawOption[] {
  const options: RawOption[] = [];
  const end = window.at + blockBytes - 4;
  for (let at = window.at + 8 + bodyBytes; at + 4 <= end && options.length < MAX_OPTIONS;) {
    const code = window.view.getUint16(at, littleEndian);
    const length = window.view.getUint16(at + 2, littleEndian);
    if (code === 0 || at + 4 + length > end) break;
    if (!CUSTOM_NOT_COPIED.has(code)) options.push([code, window.bytes.slice(at + 4, at + 4 + length)]);
    at += 4 + padded(length);
  }
  if (!littleEndian) for (const option of options) makeLittleEndian(option, words);
  return options;
}

const utf8 = new TextDecoder();
export const textOf = (value: Uint8Array): string => utf8.decode(value).split('\0')[0];

export const textsOf = (options: readonly RawOption[], wanted: number): string[] =>
  options.filter(([code]) => code === wanted).map(([, value]) => textOf(value));

/** The first such option that has the right length. */
export function valueOf(options: readonly RawOption[], wanted: number, bytes: number): DataView | undefined {
  const found = options.find(([code, value]) => code === wanted && value.length === bytes);
  return found && new DataView(found[1].buffer);
}

export function uint64Bytes(value: bigint): Uint8Array {
  const bytes = new Uint8Array(8);
  new DataView(bytes.buffer).setBigUint64(0, value, true);
  return bytes;
}
