/** Decodes the body of one pcapng block that lies whole in a window. */
import { MICROSECONDS, TickClock } from './clock';
import { NO_LINK_TYPE, type CaptureInterface, type CaptureRecord } from './record';
import type { FileWindow } from './window';

export const Block = {
  section: 0x0a0d0d0a,
  interface: 1,
  obsoletePacket: 2,
  simplePacket: 3,
  statistics: 5,
  packet: 6,
  custom: 0x00000bad,
  customNotCopied: 0x40000bad,
} as const;

const Option = { end: 0, comment: 1, name: 2, description: 3, resolution: 9, offset: 14 } as const;
const StatisticsOption = { droppedByInterface: 5, droppedBySystem: 7 } as const;

export interface Section {
  readonly offset: number;
  readonly number: number;
  readonly littleEndian: boolean;
  readonly interfaces: CaptureInterface[];
}

/** Stands in for the interface of a custom block, or of a packet whose interface was never declared. */
export const UNKNOWN_INTERFACE: CaptureInterface = {
  linkType: NO_LINK_TYPE,
  snapLength: 0,
  clock: new TickClock(MICROSECONDS),
};

/** Custom blocks count as frames, because Wireshark numbers them and frame numbers must match. */
export const isFrameBlock = (type: number): boolean =>
  type === Block.packet ||
  type === Block.simplePacket ||
  type === Block.obsoletePacket ||
  type === Block.custom ||
  type === Block.customNotCopied;

const hasPacketHeader = (type: number): boolean => type === Block.packet || type === Block.obsoletePacket;
const padded = (length: number): number => (length + 3) & ~3;

/** Fills `record` from a block for which `isFrameBlock` holds. False if its lengths do not fit the block. */
export function readFrameBlock(
  window: FileWindow,
  section: Section,
  type: number,
  blockBytes: number,
  record: CaptureRecord,
): boolean {
  const { view, at } = window;
  const { littleEndian, interfaces } = section;
  record.offset = window.position;
  record.bytes = window.bytes;
  if (hasPacketHeader(type)) {
    if (blockBytes < 32) return false;
    const id =
      type === Block.packet ? view.getUint32(at + 8, littleEndian) : view.getUint16(at + 8, littleEndian);
    record.source = id < interfaces.length ? interfaces[id] : UNKNOWN_INTERFACE;
    record.source.clock.stamp(
      view.getUint32(at + 12, littleEndian),
      view.getUint32(at + 16, littleEndian),
      record,
    );
    if (record.source === UNKNOWN_INTERFACE) record.seconds = NaN;
    record.start = at + 28;
    record.capturedBytes = view.getUint32(at + 20, littleEndian);
    record.wireBytes = view.getUint32(at + 24, littleEndian);
    return record.capturedBytes <= blockBytes - 32;
  }
  if (blockBytes < 16) return false;
  const room = blockBytes - 16;
  const simple = type === Block.simplePacket;
  record.source = simple && interfaces.length > 0 ? interfaces[0] : UNKNOWN_INTERFACE;
  record.seconds = NaN;
  record.nanoseconds = 0;
  record.start = at + 12;
  record.wireBytes = simple ? view.getUint32(at + 8, littleEndian) : room;
  record.capturedBytes = Math.min(record.wireBytes, record.source.snapLength || room, room);
  return true;
}

interface BlockOption {
  readonly code: number;
  readonly at: number;
  readonly length: number;
}

/** An option that runs past its block ends the list; the block itself is kept. */
function optionsOf(
  window: FileWindow,
  littleEndian: boolean,
  bodyBytes: number,
  blockBytes: number,
): BlockOption[] {
  const options: BlockOption[] = [];
  const end = window.at + blockBytes - 4;
  for (let at = window.at + 8 + bodyBytes; at + 4 <= end;) {
    const code = window.view.getUint16(at, littleEndian);
    const length = window.view.getUint16(at + 2, littleEndian);
    if (code === Option.end || at + 4 + length > end) break;
    options.push({ code, at: at + 4, length });
    at += 4 + padded(length);
  }
  return options;
}

const utf8 = new TextDecoder();
const textOf = (window: FileWindow, { at, length }: BlockOption): string =>
  utf8.decode(window.bytes.subarray(at, at + length)).split('\0')[0];

export function readComments(
  window: FileWindow,
  section: Section,
  type: number,
  blockBytes: number,
  record: CaptureRecord,
): string[] {
  if (!hasPacketHeader(type)) return [];
  return optionsOf(window, section.littleEndian, 20 + padded(record.capturedBytes), blockBytes)
    .filter((option) => option.code === Option.comment)
    .map((option) => textOf(window, option));
}

export const MIN_INTERFACE_BLOCK_BYTES = 20;

export function readInterface(window: FileWindow, section: Section, blockBytes: number): CaptureInterface {
  const { view, at } = window;
  const { littleEndian } = section;
  const options = optionsOf(window, littleEndian, 8, blockBytes);
  const find = (code: number, length?: number): BlockOption | undefined =>
    options.find((option) => option.code === code && (length ?? option.length) === option.length);
  const [name, description] = [find(Option.name), find(Option.description)];
  const [resolution, offset] = [find(Option.resolution, 1), find(Option.offset, 8)];
  return {
    id: section.interfaces.length,
    linkType: view.getUint16(at + 8, littleEndian),
    snapLength: view.getUint32(at + 12, littleEndian),
    clock: new TickClock(
      resolution ? view.getUint8(resolution.at) : MICROSECONDS,
      offset ? Number(view.getBigInt64(offset.at, littleEndian)) : 0,
    ),
    name: name && textOf(window, name),
    description: description && textOf(window, description),
  };
}

/** The counts are totals so far, so a later block replaces an earlier one. */
export function readStatistics(window: FileWindow, section: Section, blockBytes: number): void {
  if (blockBytes < 24) return;
  const { view, at } = window;
  const source = section.interfaces.at(view.getUint32(at + 8, section.littleEndian));
  const drops = optionsOf(window, section.littleEndian, 12, blockBytes).filter(
    ({ code, length }) =>
      length === 8 &&
      (code === StatisticsOption.droppedByInterface || code === StatisticsOption.droppedBySystem),
  );
  if (!source || drops.length === 0) return;
  source.dropped = drops.reduce(
    (sum, option) => sum + Number(view.getBigUint64(option.at, section.littleEndian)),
    0,
  );
}
