/** Where the hop records lie in each of HPCC's layouts, and what they hold. Nothing here allocates. */
import type { Packet } from '../../core';
import { speedsSetting, type layoutSetting } from './hpcc-settings';

export type HpccLayout = (typeof layoutSetting)['fallback'];

export const RECORD_BYTES = 8;
export const COUNT_BYTES = 2;
export const SLOTS = 5;
export const FIVE_SLOT_BYTES = COUNT_BYTES + SLOTS * RECORD_BYTES;
export const TIME_STEPS = 2 ** 24;
export const TX_BYTES_STEPS = 2 ** 20;
/** No packet outlives its hop limit, so a higher count is some other header's bytes. */
const MAX_SIMULATOR_HOPS = 255;

export const readLittleUint16 = (bytes: Uint8Array, at: number): number => bytes[at] | (bytes[at + 1] << 8);

/** A record's fields as they are on the wire. */
export interface RecordCodec {
  speed(bytes: Uint8Array, at: number): number;
  time(bytes: Uint8Array, at: number): number;
  txBytes(bytes: Uint8Array, at: number): number;
  queue(bytes: Uint8Array, at: number): number;
  /** The bytes of the record that each field touches. */
  readonly places: Readonly<Record<RecordKey, readonly [offset: number, length: number]>>;
}
export type RecordKey = 'speed' | 'time' | 'txBytes' | 'queue';

/** 4, 24, 20 and 16 bits, from the most significant on. */
const paperCodec: RecordCodec = {
  speed: (b, at) => b[at] >> 4,
  time: (b, at) => ((b[at] & 15) << 20) | (b[at + 1] << 12) | (b[at + 2] << 4) | (b[at + 3] >> 4),
  txBytes: (b, at) => ((b[at + 3] & 15) << 16) | (b[at + 4] << 8) | b[at + 5],
  queue: (b, at) => (b[at + 6] << 8) | b[at + 7],
  places: { speed: [0, 1], time: [0, 4], txBytes: [3, 3], queue: [6, 2] },
};

/** 3, 24, 20 and 17 bits of a little-endian word, from the least significant on. */
const simulatorCodec: RecordCodec = {
  speed: (b, at) => b[at] & 7,
  time: (b, at) => (b[at] >> 3) | (b[at + 1] << 5) | (b[at + 2] << 13) | ((b[at + 3] & 7) << 21),
  txBytes: (b, at) => (b[at + 3] >> 3) | (b[at + 4] << 5) | ((b[at + 5] & 127) << 13),
  queue: (b, at) => (b[at + 5] >> 7) | (b[at + 6] << 1) | (b[at + 7] << 9),
  places: { speed: [0, 1], time: [0, 4], txBytes: [3, 3], queue: [5, 3] },
};

/** NaN for a code that the user's table lacks. */
export const gbpsOf = (code: number, packet: Packet): number => {
  const speeds = packet.settings.get(speedsSetting);
  return code < speeds.length && speeds[code] > 0 ? speeds[code] : NaN;
};

function areZeros(bytes: Uint8Array, start: number, end: number, limit: number): boolean {
  if (start >= end || end > limit) return false;
  for (let at = start; at < end; at++) if (bytes[at] !== 0) return false;
  return true;
}

/** A reusable view of one header's records. */
export class Stack {
  codec = paperCodec;
  countAt = 0;
  /** Switches crossed, or -1 where the count was not captured. */
  crossed = -1;
  /** -1 where there is none. */
  pathId = -1;
  /** Records that the header holds, and how many of those were captured. */
  held = 0;
  readable = 0;
  /** The count cannot be true of this layout, so no record is read. */
  isImpossible = false;
  /** Zeros fill what five slots would leave, so the layout is probably the other one. */
  hasEmptySlots = false;
  end = 0;
  private recordsAt = 0;
  private oldestSlot = 0;

  read(layout: HpccLayout, bytes: Uint8Array, start: number, limit: number): this {
    const isSimulator = layout === 'simulator';
    this.codec = isSimulator ? simulatorCodec : paperCodec;
    this.recordsAt = isSimulator ? start : start + COUNT_BYTES;
    const countAt = (this.countAt = isSimulator ? start + SLOTS * RECORD_BYTES : start);
    const hasCount = countAt + COUNT_BYTES <= limit;
    const crossed = !hasCount ? -1 : isSimulator ? readLittleUint16(bytes, countAt) : bytes[countAt] >> 4;
    this.crossed = crossed;
    this.pathId = hasCount && !isSimulator ? ((bytes[countAt] & 15) << 8) | bytes[countAt + 1] : -1;
    this.isImpossible = layout !== 'paper' && crossed > (isSimulator ? MAX_SIMULATOR_HOPS : SLOTS);
    this.held = crossed < 0 || this.isImpossible ? 0 : isSimulator ? Math.min(crossed, SLOTS) : crossed;
    this.readable = Math.max(0, Math.min(this.held, (limit - this.recordsAt) >> 3));
    // The simulator's sixth switch overwrites the first slot.
    this.oldestSlot = isSimulator && crossed > SLOTS ? crossed % SLOTS : 0;
    this.end = start + (layout === 'paper' ? COUNT_BYTES + this.held * RECORD_BYTES : FIVE_SLOT_BYTES);
    this.hasEmptySlots = layout === 'paper' && areZeros(bytes, this.end, start + FIVE_SLOT_BYTES, limit);
    return this;
  }

  /** `index` counts in travel order. */
  recordAt(index: number): number {
    return this.recordsAt + RECORD_BYTES * (this.oldestSlot > 0 ? (this.oldestSlot + index) % SLOTS : index);
  }
}
