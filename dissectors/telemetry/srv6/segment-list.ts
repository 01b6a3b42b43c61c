/** Where the parts of a segment routing header (RFC 8754) lie. `at` is the header's start. */
export const SEGMENT_ROUTING = 4;
export const ADDRESS_BYTES = 16;
export const SEGMENTS_LEFT_AT = 3;
const LAST_ENTRY_AT = 4;
const LIST_AT = 8;
/** VPP's way to send TLVs with no list. No header is long enough for 256 segments. */
const NO_SEGMENTS = 255;

/** As Last Entry has it. Counting by the header's length would turn TLVs into addresses. */
export function segmentCount(bytes: Uint8Array, at: number): number {
  return bytes[at + LAST_ENTRY_AT] === NO_SEGMENTS ? 0 : bytes[at + LAST_ENTRY_AT] + 1;
}

/** Entry 0 is the final segment. */
export const entryAt = (at: number, entry: number): number => at + LIST_AT + ADDRESS_BYTES * entry;

export const tlvsAt = (bytes: Uint8Array, at: number): number => entryAt(at, segmentCount(bytes, at));
