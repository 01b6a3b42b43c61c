/** Locator blocks: the prefixes whose addresses hold compressed segment IDs (RFC 9800). Nothing on the wire marks them. */
import { booleanSetting, formatIpv6 } from '../../core';
import type { Setting } from '../../core/setting';
import { ADDRESS_BYTES } from './segment-list';

export interface Block {
  readonly prefix: Uint8Array;
  readonly prefixBits: number;
  readonly blockBytes: number;
  readonly csidBytes: number;
  readonly flavour: 'next' | 'replace';
}

function parseAddress(text: string): Uint8Array | undefined {
  const halves = text.split('::').map((half) => (half === '' ? [] : half.split(':')));
  const given = halves.flat();
  const isComplete = halves.length === 2 ? given.length < 8 : halves.length === 1 && given.length === 8;
  if (!isComplete || !given.every((group) => /^[\da-f]{1,4}$/.test(group))) return undefined;
  const groups = [...halves[0], ...Array.from({ length: 8 - given.length }, () => '0'), ...(halves[1] ?? [])];
  return Uint8Array.from(
    groups.map((group) => parseInt(group, 16)).flatMap((group) => [group >> 8, group & 0xff]),
  );
}

const BLOCK = /^([\da-f:]+)\/(\d+)(?:\/block=(\d+))?(?:\/csid=(16|32))?(?:\/(next|replace))?$/;

function parseBlock(text: string): Block | undefined {
  const [, address = '', length, block = length, csid, flavour] = BLOCK.exec(text) ?? [];
  const prefix = parseAddress(address);
  const isReplace = flavour === 'replace';
  const [prefixBits, blockBytes] = [Number(length), Number(block) / 8];
  const csidBytes = Number(csid ?? (isReplace ? 32 : 16)) / 8;
  // REPLACE-CSID keeps its position in the address's last byte.
  const room = ADDRESS_BYTES - csidBytes - (isReplace ? 1 : 0);
  const isValid =
    Number.isInteger(blockBytes) && prefixBits > 0 && prefixBits <= 8 * blockBytes && blockBytes <= room;
  return prefix && isValid
    ? { prefix, prefixBits, blockBytes, csidBytes, flavour: isReplace ? 'replace' : 'next' }
    : undefined;
}

export const blocksSetting: Setting<readonly Block[]> = {
  name: 'srv6.blocks',
  description: 'Prefixes whose addresses hold compressed segment IDs (uSID)',
  fallback: [],
  expects:
    'prefixes separated by commas, each as PREFIX/LENGTH[/block=BITS][/csid=16|32][/replace], with a block of whole bytes',
  parse(text) {
    const blocks = text
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean)
      .map(parseBlock);
    return blocks.every((block) => block !== undefined)
      ? blocks.toSorted((a, b) => b.prefixBits - a.prefixBits)
      : undefined;
  },
};

export const guessSetting = booleanSetting(
  'srv6.guess_blocks',
  'Take well-known prefixes for uSID blocks.',
  true,
);

const blocksOf = (text: string): readonly Block[] => blocksSetting.parse(text)!;

/** Blocks that vendors' guides use, and little else does. */
export const WELL_KNOWN = blocksOf('fcbb:bb00::/32, fcbb:bbbb::/32, fdbb:bbbb::/32');
/** Hosts are numbered from fc00:N::/32 too, so this is guessed only for a tunnel or with an SRH. */
export const WELL_KNOWN_IN_TUNNELS = [...WELL_KNOWN, ...blocksOf('fc00::/16/block=32')];

export function isInBlock(address: Uint8Array, { prefix, prefixBits }: Block): boolean {
  const whole = prefixBits >> 3;
  for (let i = 0; i < whole; i++) if (address[i] !== prefix[i]) return false;
  return (address[whole] ^ prefix[whole]) >> (8 - (prefixBits & 7)) === 0;
}

/** The block of `address`, followed by `csid` and zeros: the segment as its node would be addressed alone. */
export function segmentIn(
  block: Block,
  address: Uint8Array,
  csid: Uint8Array = new Uint8Array(0),
): Uint8Array {
  const segment = new Uint8Array(ADDRESS_BYTES);
  segment.set(address.subarray(0, block.blockBytes));
  segment.set(csid, block.blockBytes);
  return segment;
}

export const describeBlock = (block: Block, address: Uint8Array): string =>
  `${formatIpv6(segmentIn(block, address), 0)}/${8 * block.blockBytes}`;
