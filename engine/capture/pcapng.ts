import { MICROSECONDS, TickClock } from './clock';
import { FileReader } from './file-reader';
import { MAX_DESCRIPTION_BYTES, MAX_INTERFACES_AND_SECTIONS, MAX_RECORD_BYTES } from './limits';
import { Block, isFrameBlock, readFrameBlock, readFrameDetails, type Section } from './pcapng-blocks';
import {
  MIN_INTERFACE_BLOCK_BYTES,
  readInterface,
  readSectionFacts,
  readStatistics,
} from './pcapng-metadata';
import { CaptureRecord, NO_LINK_TYPE, partAt, type CaptureInterface, type RereadRecord } from './record';

export const PCAPNG_BYTE_ORDER_MAGIC = 0x1a2b3c4d;
export const PCAPNG_HEADER_BYTES = 28;
const MIN_BLOCK_BYTES = 12;
const SUPPORTED_MAJOR_VERSION = 1;

export class PcapngReader extends FileReader {
  readonly format = 'pcapng';
  override readonly sections: Section[] = [];
  /** The source starts with a section header. */
  private section!: Section;
  private skippingSection = false;
  private descriptionCount = 0;
  private descriptionBytes = 0;
  private readonly unknownInterface: CaptureInterface = {
    file: this.file,
    linkType: NO_LINK_TYPE,
    snapLength: 0,
    clock: new TickClock(MICROSECONDS),
    packets: 0,
    longestCapturedBytes: 0,
  };

  next(): boolean {
    const { window } = this;
    for (;;) {
      if (!window.has(MIN_BLOCK_BYTES)) return this.outOfBytes();
      // A section header's type reads the same in both byte orders.
      if (window.view.getUint32(window.at) === Block.section && !this.startSection()) return false;
      const { littleEndian } = this.section;
      const type = window.view.getUint32(window.at, littleEndian);
      const blockBytes = window.view.getUint32(window.at + 4, littleEndian);
      if (!this.loadBlock(blockBytes, littleEndian)) return false;
      const isFrame = isFrameBlock(type) && !this.skippingSection;
      if (!(isFrame ? this.readFrame(type, blockBytes) : this.readOtherBlock(type, blockBytes))) return false;
      window.at += blockBytes;
      if (isFrame) return this.deliver();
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
    return this.redeliver(readFrameDetails(window, section, type, blockBytes, record));
  }

  private loadBlock(blockBytes: number, littleEndian: boolean): boolean {
    const { window } = this;
    if (blockBytes < MIN_BLOCK_BYTES || blockBytes % 4 !== 0 || blockBytes > MAX_RECORD_BYTES) {
      if (window.isZero(MIN_BLOCK_BYTES)) return this.atZeros();
      const limit = blockBytes > MAX_RECORD_BYTES ? `, and the limit is ${MAX_RECORD_BYTES}` : '';
      return this.damaged(`a block claims ${blockBytes} bytes${limit}`);
    }
    if (!window.has(blockBytes)) return this.outOfBytes();
    const repeated = window.view.getUint32(window.at + blockBytes - 4, littleEndian);
    return (
      repeated === blockBytes ||
      this.damaged(`a block gives its length as both ${blockBytes} and ${repeated}`)
    );
  }

  private hasRoomFor(blockBytes: number): boolean {
    this.descriptionBytes += blockBytes;
    const isFew = ++this.descriptionCount <= MAX_INTERFACES_AND_SECTIONS;
    if (isFew && this.descriptionBytes <= MAX_DESCRIPTION_BYTES) return true;
    const limit = isFew ? `${MAX_DESCRIPTION_BYTES} bytes of` : MAX_INTERFACES_AND_SECTIONS;
    return this.stop(
      `At byte ${this.window.position} the file passes the limit of ${limit} sections and interfaces.`,
    );
  }

  private startSection(): boolean {
    const { window, unknownInterface } = this;
    if (!window.has(PCAPNG_HEADER_BYTES)) return this.outOfBytes();
    const littleEndian = window.view.getUint32(window.at + 8, true) === PCAPNG_BYTE_ORDER_MAGIC;
    if (window.view.getUint32(window.at + 8, littleEndian) !== PCAPNG_BYTE_ORDER_MAGIC) {
      return this.damaged('a section has no byte-order mark');
    }
    const blockBytes = window.view.getUint32(window.at + 4, littleEndian);
    if (!this.loadBlock(blockBytes, littleEndian) || !this.hasRoomFor(blockBytes)) return false;
    this.section = {
      ...readSectionFacts(window, littleEndian, blockBytes),
      offset: window.position,
      number: this.sections.length + 1,
      littleEndian,
      interfaces: [],
      unknownInterface,
    };
    this.sections.push(this.section);
    const major = window.view.getUint16(window.at + 12, littleEndian);
    this.skippingSection = major !== SUPPORTED_MAJOR_VERSION;
    if (this.skippingSection) {
      const message = `The section at byte ${this.window.position} is pcapng version ${major}, which is unknown. It was skipped.`;
      this.notify('version', 'damage', message);
    }
    return true;
  }

  private readFrame(type: number, blockBytes: number): boolean {
    if (!readFrameBlock(this.window, this.section, type, blockBytes, this.record)) {
      return this.damaged('a packet is longer than its block');
    }
    if (
      this.record.source === this.unknownInterface &&
      type <= Block.packet &&
      !this.hasNotified('interface')
    ) {
      const message = `The packet at byte ${this.window.position} names an interface that was never declared, so it is not decoded.`;
      this.notify('interface', 'damage', message);
    }
    return true;
  }

  private readOtherBlock(type: number, blockBytes: number): boolean {
    if (this.skippingSection) return true;
    if (type === Block.statistics) readStatistics(this.window, this.section, blockBytes);
    if (type !== Block.interface) return true;
    if (blockBytes < MIN_INTERFACE_BLOCK_BYTES) return this.damaged('an interface block is too short');
    if (!this.hasRoomFor(blockBytes)) return false;
    const source = readInterface(this.window, this.section, blockBytes, this.file);
    this.section.interfaces.push(source);
    this.declare(source);
    return true;
  }
}
