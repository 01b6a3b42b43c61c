/** Decodes a pcapng block that is a frame, and lies whole in a window. */
import {
  COMMENT,
  PACKET_WORDS,
  PacketOption,
  padded,
  readOptions,
  textsOf,
  uint64Bytes,
  valueOf,
} from './pcapng-options';
import type { CaptureInterface, CaptureRecord, RereadRecord, SectionFacts } from './record';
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

export interface Section extends SectionFacts {
  readonly offset: number;
  readonly number: number;
  readonly littleEndian: boolean;
  readonly interfaces: CaptureInterface[];
  /** Stands in for the interface of a custom block, or of a packet whose interface was never declared. */
  readonly unknownInterface: CaptureInterface;
}

/** Custom blocks count as frames, because Wireshark numbers them and frame numbers must match. */
export const isFrameBlock = (type: number): boolean =>
  type === Block.packet ||
  type === Block.simplePacket ||
  type === Block.obsoletePacket ||
  type === Block.custom ||
  type === Block.customNotCopied;

const hasPacketHeader = (type: number): boolean => type === Block.packet || type === Block.obsoletePacket;
const UNKNOWN_DROPS = 0xffff;

/** The FCS length in a packet's flags, or 0. This runs while indexing, so it builds no list of options. */
function flaggedFcsBytes(view: DataView, at: number, end: number, littleEndian: boolean): number {
  while (at + 8 <= end) {
    const code = view.getUint16(at, littleEndian);
    const length = view.getUint16(at + 2, littleEndian);
    if (code === 0) break;
    if (code === PacketOption.flags && length === 4) return (view.getInt32(at + 4, littleEndian) >> 5) & 0xf;
    at += 4 + padded(length);
  }
  return 0;
}

/** Fills `record` from a block for which `isFrameBlock` holds. False if its lengths do not fit the block. */
export function readFrameBlock(
  window: FileWindow,
  section: Section,
  type: number,
  blockBytes: number,
  record: CaptureRecord,
): boolean {
  const { view, at } = window;
  const { littleEndian, interfaces, unknownInterface } = section;
  record.offset = window.position;
  record.bytes = window.bytes;
  if (hasPacketHeader(type)) {
    if (blockBytes < 32) return false;
    const id =
      type === Block.packet ? view.getUint32(at + 8, littleEndian) : view.getUint16(at + 8, littleEndian);
    record.source = id < interfaces.length ? interfaces[id] : unknownInterface;
    record.source.clock.stamp(
      view.getUint32(at + 12, littleEndian),
      view.getUint32(at + 16, littleEndian),
      record,
    );
    if (record.source === unknownInterface) record.seconds = NaN;
    record.start = at + 28;
    record.capturedBytes = view.getUint32(at + 20, littleEndian);
    record.wireBytes = view.getUint32(at + 24, littleEndian);
    if (record.capturedBytes > blockBytes - 32) return false;
    const optionsAt = record.start + padded(record.capturedBytes);
    record.fcsBytes =
      flaggedFcsBytes(view, optionsAt, at + blockBytes - 4, littleEndian) || record.source.fcsBytes;
    return true;
  }
  if (blockBytes < 16) return false;
  const room = blockBytes - 16;
  const simple = type === Block.simplePacket;
  record.source = simple && interfaces.length > 0 ? interfaces[0] : unknownInterface;
  record.seconds = NaN;
  record.nanoseconds = 0;
  record.fcsBytes = record.source.fcsBytes;
  record.start = at + 12;
  record.wireBytes = simple ? view.getUint32(at + 8, littleEndian) : room;
  record.capturedBytes = Math.min(record.wireBytes, record.source.snapLength || room, room);
  return true;
}

/** Adds what is wanted only of a single frame to a record that `readFrameBlock` has filled. */
export function readFrameDetails(
  window: FileWindow,
  { littleEndian, number: sectionNumber }: Section,
  type: number,
  blockBytes: number,
  record: CaptureRecord,
): RereadRecord {
  const { view, at } = window;
  if (type === Block.simplePacket) return { record, sectionNumber, comments: [] };
  if (!hasPacketHeader(type)) {
    const custom = { enterprise: view.getUint32(at + 8, littleEndian), mayBeCopied: type === Block.custom };
    return { record, sectionNumber, comments: [], custom };
  }
  const all = readOptions(window, littleEndian, 20 + padded(record.capturedBytes), blockBytes, PACKET_WORDS);
  const options = all.filter(([code]) => code !== COMMENT);
  const drops = type === Block.obsoletePacket ? view.getUint16(at + 10, littleEndian) : UNKNOWN_DROPS;
  if (drops !== UNKNOWN_DROPS) options.push([PacketOption.dropCount, uint64Bytes(BigInt(drops))]);
  return {
    record,
    sectionNumber,
    comments: textsOf(all, COMMENT),
    flags: valueOf(options, PacketOption.flags, 4)?.getUint32(0, true),
    dropCount: valueOf(options, PacketOption.dropCount, 8)?.getBigUint64(0, true),
    packetId: valueOf(options, PacketOption.packetId, 8)?.getBigUint64(0, true),
    queue: valueOf(options, PacketOption.queue, 4)?.getUint32(0, true),
    options,
    ticks: ticksAt(view, at + 12, littleEndian),
  };
}

/** Two words, the high one first in both byte orders. */
export const ticksAt = (view: DataView, at: number, littleEndian: boolean): bigint =>
  (BigInt(view.getUint32(at, littleEndian)) << 32n) | BigInt(view.getUint32(at + 4, littleEndian));
