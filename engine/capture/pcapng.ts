import { MAX_INTERFACES_AND_SECTIONS, MAX_RECORD_BYTES } from './limits';
import {
  Block,
  isFrameBlock,
  MIN_INTERFACE_BLOCK_BYTES,
  readComments,
  readFrameBlock,
  readInterface,
  readStatistics,
  UNKNOWN_INTERFACE,
  type Section,
} from './pcapng-blocks';
import {
  CaptureRecord,
  Notices,
  partAt,
  type CaptureInterface,
  type Notice,
  type RecordReader,
  type RereadRecord,
} from './record';
import type { ByteSource } from './source';
import { FileWindow, SEEKING_BYTES, STREAMING_BYTES } from './window';

export const PCAPNG_BYTE_ORDER_MAGIC = 0x1a2b3c4d;
export const PCAPNG_HEADER_BYTES = 28;
const MIN_BLOCK_BYTES = 12;
const SUPPORTED_MAJOR_VERSION = 1;

export class PcapngReader implements RecordReader {
  readonly format = 'pcapng';
  readonly record = new CaptureRecord();
  readonly interfaces: CaptureInterface[] = [];
  private readonly log = new Notices();
  readonly notices: readonly Notice[] = this.log.list;
  private readonly sections: Section[] = [];
  private section!: Section;
  private skippingSection = false;
  private readonly window: FileWindow;
  private readonly seekingWindow: FileWindow;

  /** The source starts with a section header. */
  constructor(source: ByteSource) {
    this.window = new FileWindow(source, STREAMING_BYTES);
    this.seekingWindow = new FileWindow(source, SEEKING_BYTES);
  }

  get position(): number {
    return this.window.position;
  }

  next(): boolean {
    const { window } = this;
    for (;;) {
      if (!window.has(MIN_BLOCK_BYTES)) return window.available > 0 && this.log.cutShort(this.position);
      // A section header's type reads the same in both byte orders.
      if (window.view.getUint32(window.at) === Block.section && !this.startSection()) return false;
      const { littleEndian } = this.section;
      const type = window.view.getUint32(window.at, littleEndian);
      const blockBytes = window.view.getUint32(window.at + 4, littleEndian);
      if (!this.loadBlock(blockBytes)) return false;
      const isFrame = isFrameBlock(type) && !this.skippingSection;
      if (!(isFrame ? this.readFrame(type, blockBytes) : this.readOtherBlock(type, blockBytes))) return false;
      window.at += blockBytes;
      if (isFrame) return true;
    }
  }

  readAt(offset: number): RereadRecord | undefined {
    const window = this.seekingWindow;
    const section = partAt(this.sections, offset);
    window.seek(offset);
    if (!window.has(MIN_BLOCK_BYTES)) return undefined;
    const type = window.view.getUint32(window.at, section.littleEndian);
    const blockBytes = window.view.getUint32(window.at + 4, section.littleEndian);
    if (!isFrameBlock(type) || blockBytes > MAX_RECORD_BYTES || !window.has(blockBytes)) return undefined;
    const record = new CaptureRecord();
    if (!readFrameBlock(window, section, type, blockBytes, record)) return undefined;
    return {
      record,
      comments: readComments(window, section, type, blockBytes, record),
      sectionNumber: section.number,
    };
  }

  private damaged(what: string): false {
    return this.log.stop(`The file is damaged at byte ${this.position}: ${what}.`);
  }

  private loadBlock(blockBytes: number): boolean {
    const { window } = this;
    if (blockBytes < MIN_BLOCK_BYTES || blockBytes % 4 !== 0 || blockBytes > MAX_RECORD_BYTES) {
      if (window.isZero(MIN_BLOCK_BYTES)) {
        return this.log.stop(`From byte ${this.position} the file holds zeros, not packets.`);
      }
      const limit = blockBytes > MAX_RECORD_BYTES ? `, and the limit is ${MAX_RECORD_BYTES}` : '';
      return this.damaged(`a block claims ${blockBytes} bytes${limit}`);
    }
    if (!window.has(blockBytes)) return this.log.cutShort(this.position);
    const repeated = window.view.getUint32(window.at + blockBytes - 4, this.section.littleEndian);
    return (
      repeated === blockBytes ||
      this.damaged(`a block gives its length as both ${blockBytes} and ${repeated}`)
    );
  }

  private hasRoomForMore(): boolean {
    if (this.sections.length + this.interfaces.length < MAX_INTERFACES_AND_SECTIONS) return true;
    return this.log.stop(
      `At byte ${this.position} the file passes the limit of ${MAX_INTERFACES_AND_SECTIONS} sections and interfaces.`,
    );
  }

  private startSection(): boolean {
    const { window } = this;
    if (!window.has(PCAPNG_HEADER_BYTES)) return this.log.cutShort(this.position);
    const littleEndian = window.view.getUint32(window.at + 8, true) === PCAPNG_BYTE_ORDER_MAGIC;
    if (window.view.getUint32(window.at + 8, littleEndian) !== PCAPNG_BYTE_ORDER_MAGIC) {
      return this.damaged('a section has no byte-order mark');
    }
    if (!this.hasRoomForMore()) return false;
    this.section = { offset: this.position, number: this.sections.length + 1, littleEndian, interfaces: [] };
    this.sections.push(this.section);
    const major = window.view.getUint16(window.at + 12, littleEndian);
    this.skippingSection = major !== SUPPORTED_MAJOR_VERSION;
    if (this.skippingSection) {
      const message = `The section at byte ${this.position} is pcapng version ${major}, which is unknown. It was skipped.`;
      this.log.add('version', 'damage', message);
    }
    return true;
  }

  private readFrame(type: number, blockBytes: number): boolean {
    if (!readFrameBlock(this.window, this.section, type, blockBytes, this.record)) {
      return this.damaged('a packet is longer than its block');
    }
    if (this.record.source === UNKNOWN_INTERFACE && type <= Block.packet && !this.log.has('interface')) {
      const message = `The packet at byte ${this.position} names an interface that was never declared, so it is not decoded.`;
      this.log.add('interface', 'damage', message);
    }
    return true;
  }

  private readOtherBlock(type: number, blockBytes: number): boolean {
    if (this.skippingSection) return true;
    if (type === Block.statistics) readStatistics(this.window, this.section, blockBytes);
    if (type !== Block.interface) return true;
    if (blockBytes < MIN_INTERFACE_BLOCK_BYTES) return this.damaged('an interface block is too short');
    if (!this.hasRoomForMore()) return false;
    const source = readInterface(this.window, this.section, blockBytes);
    this.section.interfaces.push(source);
    this.interfaces.push(source);
    return true;
  }
}
