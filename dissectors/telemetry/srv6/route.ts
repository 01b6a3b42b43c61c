/** The route that an IPv6 packet's destination and segment list ask for, with compressed SIDs expanded. */
import { readUint16, type Packet } from '../../core';
import { Chain, extensionEnd, IPV6_HEADER_BYTES, NextHeader, NOWHERE } from '../../ip/ipv6-chain';
import {
  blocksSetting,
  guessSetting,
  isInBlock,
  segmentIn,
  WELL_KNOWN,
  WELL_KNOWN_IN_TUNNELS,
  type Block,
} from './blocks';
import {
  ADDRESS_BYTES,
  entryAt,
  SEGMENT_ROUTING,
  segmentCount,
  SEGMENTS_LEFT_AT,
  tlvsAt,
} from './segment-list';

export interface Segment {
  readonly address: Uint8Array;
  /** For a compressed one. */
  readonly block?: Block;
  readonly csid?: Uint8Array;
}

export interface IntendedRoute {
  /** In travel order. */
  readonly segments: readonly Segment[];
  /** How many of them lie behind the packet. Without a list, that is unknown. */
  readonly visited: number | undefined;
  /** Those that the destination address holds. */
  readonly inDestination: readonly Segment[];
}

const TUNNELLED: readonly number[] = [NextHeader.ipv4, NextHeader.ipv6, NextHeader.ethernet];
const isZero = (bytes: Uint8Array): boolean => bytes.every((byte) => byte === 0);
const isSame = (a: Segment | undefined, b: Segment): boolean =>
  a?.address.every((byte, i) => byte === b.address[i]) ?? false;

const compressed = (block: Block, address: Uint8Array, csid: Uint8Array): Segment => ({
  address: segmentIn(block, address, csid),
  block,
  csid,
});

/** By Cisco's convention, 0xFFF0 to 0xFFF7 begin a local ID of 32 bits. */
const isWide = (address: Uint8Array, at: number): boolean =>
  at + 4 <= ADDRESS_BYTES && readUint16(address, at) >> 3 === 0xfff0 >> 3;

/** An address with bits after a zero CSID is no container, such as a host's in the same prefix. */
function expand(address: Uint8Array, blocks: readonly Block[]): Segment[] {
  const block = blocks.find((candidate) => isInBlock(address, candidate));
  if (!block) return [{ address }];
  const segments: Segment[] = [];
  let at = block.blockBytes;
  while (at + block.csidBytes <= ADDRESS_BYTES) {
    const csid = address.subarray(
      at,
      at + (block.flavour === 'next' && isWide(address, at) ? 4 : block.csidBytes),
    );
    if (isZero(csid)) break;
    segments.push(compressed(block, address, csid));
    if (block.flavour === 'replace') return segments;
    at += csid.length;
  }
  return segments.length > 0 && isZero(address.subarray(at)) ? segments : [{ address }];
}

const positionsIn = (block: Block): number => ADDRESS_BYTES / block.csidBytes;

/** A REPLACE-CSID entry is used from its least significant end, up to a zero. */
function unpack(entry: Uint8Array, block: Block, address: Uint8Array): Segment[] {
  const segments: Segment[] = [];
  for (let end = ADDRESS_BYTES; end > 0; end -= block.csidBytes) {
    const csid = entry.subarray(end - block.csidBytes, end);
    if (isZero(csid)) break;
    segments.push(compressed(block, address, csid));
  }
  return segments;
}

/** The segments of each entry, in travel order. `before` is the segment that comes before the first. */
function expandList(entries: readonly Uint8Array[], blocks: readonly Block[], before?: Segment): Segment[][] {
  let run = before;
  return entries.map((entry) => {
    const own = expand(entry, blocks);
    if (run?.block?.flavour !== 'replace' || own[0].block) {
      run = own[0];
      return own;
    }
    const packed = unpack(entry, run.block, run.address);
    if (packed.length < positionsIn(run.block)) run = undefined;
    return packed;
  });
}

/** Where the destination lies among its entry's segments, or -1. */
function positionOf(
  destination: Uint8Array,
  current: readonly Segment[],
  active: readonly Segment[],
): number {
  const { block } = current[0];
  if (block?.flavour === 'replace' && active.length > 1) {
    const position = positionsIn(block) - 1 - (destination[ADDRESS_BYTES - 1] % positionsIn(block));
    return isSame(active[position], current[0]) ? position : -1;
  }
  const position = active.length - current.length;
  return current.every((segment, i) => isSame(active[position + i], segment)) ? position : -1;
}

function routeByList(
  bytes: Uint8Array,
  at: number,
  destination: Uint8Array,
  blocks: readonly Block[],
): IntendedRoute {
  const count = segmentCount(bytes, at);
  const entries = Array.from({ length: count }, (_, i) =>
    bytes.subarray(entryAt(at, count - 1 - i), entryAt(at, count - i)),
  );
  const inDestination = expand(destination, blocks);
  // In a reduced header the first segment is in no entry, and `index` starts at -1.
  const index = count - 1 - bytes[at + SEGMENTS_LEFT_AT];
  const startsInList = entries
    .slice(0, index + 1)
    .some((entry) => expand(entry, blocks)[0].block?.flavour === 'replace');
  const lists = expandList(entries, blocks, startsInList ? undefined : inDestination[0]);
  const behind = lists.slice(0, Math.max(0, index)).flat();
  const position = index < 0 ? -1 : positionOf(destination, inDestination, lists[index]);
  return {
    segments: [...behind, ...(position < 0 ? inDestination : lists[index]), ...lists.slice(index + 1).flat()],
    visited: behind.length + Math.max(0, position),
    inDestination,
  };
}

/** For the IPv6 header at `start`. Undefined if it is not segment-routed, or its list is cut or unsound. */
export function intendedRoute(
  { bytes, settings }: Packet,
  start: number,
  limit: number,
): IntendedRoute | undefined {
  const chain = new Chain().after(bytes, start, limit);
  const at = chain.find(NextHeader.routing);
  const hasSrh = at !== NOWHERE && bytes[at + 2] === SEGMENT_ROUTING;
  if (!hasSrh && chain.kind === NextHeader.routing) return undefined;
  const guesses = hasSrh || TUNNELLED.includes(chain.kind) ? WELL_KNOWN_IN_TUNNELS : WELL_KNOWN;
  const blocks = [...settings.get(blocksSetting), ...(settings.get(guessSetting) ? guesses : [])];
  const destination = bytes.subarray(start + IPV6_HEADER_BYTES - ADDRESS_BYTES, start + IPV6_HEADER_BYTES);
  const count = hasSrh ? segmentCount(bytes, at) : 0;
  if (count === 0) {
    const segments = expand(destination, blocks);
    return segments[0].block ? { segments, visited: undefined, inDestination: segments } : undefined;
  }
  const isSound =
    tlvsAt(bytes, at) <= Math.min(limit, extensionEnd(bytes, at)) && bytes[at + SEGMENTS_LEFT_AT] <= count;
  return isSound ? routeByList(bytes, at, destination, blocks) : undefined;
}
