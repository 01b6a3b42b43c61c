/** The bits of an IOAM trace type (RFC 9197, 4.4.1), which say what each node's record holds. */
export const Has = {
  node: 0x800000,
  ports: 0x400000,
  seconds: 0x200000,
  fraction: 0x100000,
  transit: 0x080000,
  namespaceData: 0x040000,
  queue: 0x020000,
  checksum: 0x010000,
  wideNode: 0x008000,
  widePorts: 0x004000,
  wideNamespaceData: 0x002000,
  buffer: 0x001000,
  undefinedWords: 0x000ffc,
  snapshot: 0x000002,
} as const;

export const Kind = {
  preallocated: 0,
  incremental: 1,
  proofOfTransit: 2,
  edgeToEdge: 3,
  directExport: 4,
} as const;

/** Offsets from an option's type byte. */
export const KIND_AT = 3;
export const BODY_AT = 4;
export const TRACE_DATA_AT = 12;

const TWO_WORDS = Has.wideNode | Has.widePorts | Has.wideNamespaceData;
const FIXED_SIZE = 0xfffffc;

function countBits(word: number): number {
  let count = 0;
  for (let left = word; left !== 0; left &= left - 1) count++;
  return count;
}

/** What NodeLen must be: a record's words without its opaque snapshot. */
export const wordsOf = (type: number): number => countBits(type & FIXED_SIZE) + countBits(type & TWO_WORDS);

/** RFC 9486 has 0x31 for what may change on the way and 0x11 for the rest, but senders mix them. */
export const isIoamOption = (type: number): boolean => type === 0x31 || type === 0x11;
