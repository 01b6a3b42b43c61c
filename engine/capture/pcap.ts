import { MICROSECONDS, NANOSECONDS, TickClock } from './clock';
import { FileReader, type ReaderInput } from './file-reader';
import { MAX_INTERFACES_AND_SECTIONS, MAX_RECORD_BYTES, USUAL_MAX_RECORD_BYTES } from './limits';
import { CaptureRecord, partAt, type CaptureInterface, type RereadRecord } from './record';
import { SEEKING_BYTES, type FileWindow } from './window';

export const PCAP_HEADER_BYTES = 24;
export const PCAP_RECORD_HEADER_BYTES = 16;
export const PCAP_NANOSECOND_MAGIC = 0xa1b23c4d;
export const PCAP_MICROSECOND_MAGIC = 0xa1b2c3d4;
/** In the link word: its top four bits give the FCS length, in units of two bytes. */
export const FCS_DECLARED = 0x04000000;

const VARIANTS = new Map([
  [PCAP_MICROSECOND_MAGIC, { resolution: MICROSECONDS, recordHeaderBytes: PCAP_RECORD_HEADER_BYTES }],
  [PCAP_NANOSECOND_MAGIC, { resolution: NANOSECONDS, recordHeaderBytes: PCAP_RECORD_HEADER_BYTES }],
  [0xa1b2cd34, { resolution: MICROSECONDS, recordHeaderBytes: 24 }],
]);

export const isPcapMagic = (view: DataView, at: number): boolean =>
  VARIANTS.has(view.getUint32(at)) || VARIANTS.has(view.getUint32(at, true));

/** A file header and the records after it. Files joined with `cat` have several. */
interface Segment {
  readonly offset: number;
  readonly littleEndian: boolean;
  readonly recordHeaderBytes: number;
  readonly maxRecordBytes: number;
  readonly tickNs: number;
  readonly source: CaptureInterface;
}

const Outcome = { read: 0, outOfBytes: 1, tooLong: 2, zeros: 3, fileHeader: 4 } as const;
type Outcome = (typeof Outcome)[keyof typeof Outcome];

/** Version 2.4 as one 32-bit word, read in the same byte order as it was written or in the other. */
const isVersionWord = (word: number): boolean =>
  word === 0x00040002 || word === 0x00020004 || word === 0x02000400 || word === 0x04000200;

function readRecord(window: FileWindow, segment: Segment, record: CaptureRecord): Outcome {
  const { littleEndian, recordHeaderBytes } = segment;
  if (!window.has(recordHeaderBytes)) return Outcome.outOfBytes;
  const { view, at } = window;
  const seconds = view.getUint32(at, littleEndian);
  const fraction = view.getUint32(at + 4, littleEndian);
  const capturedBytes = view.getUint32(at + 8, littleEndian);
  const wireBytes = view.getUint32(at + 12, littleEndian);
  if (isVersionWord(fraction) && isPcapMagic(view, at)) return Outcome.fileHeader;
  if (capturedBytes > segment.maxRecordBytes) return Outcome.tooLong;
  if (capturedBytes === 0 && window.isZero(2 * recordHeaderBytes)) return Outcome.zeros;
  if (!window.has(recordHeaderBytes + capturedBytes)) return Outcome.outOfBytes;
  record.offset = window.position;
  record.bytes = window.bytes;
  record.start = window.at + recordHeaderBytes;
  record.capturedBytes = capturedBytes;
  record.wireBytes = wireBytes;
  record.fcsBytes = segment.source.fcsBytes;
  record.seconds = seconds;
  record.nanoseconds = fraction * segment.tickNs;
  record.source = segment.source;
  window.at += recordHeaderBytes + capturedBytes;
  return Outcome.read;
}

export class PcapReader extends FileReader {
  readonly format = 'pcap';
  private readonly segments: Segment[] = [];
  private segment: Segment;
  private largeFractions = 0;

  /** The source starts with a whole pcap header. */
  constructor(input: ReaderInput) {
    super(input);
    this.window.has(PCAP_HEADER_BYTES);
    this.segment = this.readFileHeader();
  }

  next(): boolean {
    let outcome = readRecord(this.window, this.segment, this.record);
    while (outcome === Outcome.fileHeader) {
      if (!this.startJoinedFile()) return false;
      outcome = readRecord(this.window, this.segment, this.record);
    }
    if (outcome !== Outcome.read) return this.stopAt(outcome);
    if (this.record.nanoseconds >= 1e9) this.noteLargeFraction();
    return this.deliver();
  }

  readAt(offset: number): RereadRecord | undefined {
    const record = new CaptureRecord();
    this.seekingWindow.seek(offset);
    const outcome = readRecord(this.seekingWindow, partAt(this.segments, offset), record);
    return outcome === Outcome.read ? this.redeliver({ record, comments: [] }) : undefined;
  }

  private readFileHeader(): Segment {
    const { view, at, position } = this.window;
    const littleEndian = VARIANTS.has(view.getUint32(at, true));
    const { resolution, recordHeaderBytes } = VARIANTS.get(view.getUint32(at, littleEndian))!;
    const snapLength = view.getUint32(at + 16, littleEndian);
    const linkWord = view.getUint32(at + 20, littleEndian);
    const source = {
      file: this.file,
      linkType: linkWord & 0xffff,
      snapLength,
      clock: new TickClock(resolution),
      fcsBytes: linkWord & FCS_DECLARED ? 2 * (linkWord >>> 28) : undefined,
      packets: 0,
      longestCapturedBytes: 0,
    };
    const maxRecordBytes = Math.max(USUAL_MAX_RECORD_BYTES, Math.min(snapLength, MAX_RECORD_BYTES));
    const tickNs = source.clock.tickNs;
    const segment = { offset: position, littleEndian, recordHeaderBytes, maxRecordBytes, tickNs, source };
    this.window.at += PCAP_HEADER_BYTES;
    this.declare(source);
    this.segments.push(segment);
    return segment;
  }

  private startJoinedFile(): boolean {
    const offset = this.window.position;
    if (!this.window.has(PCAP_HEADER_BYTES)) return this.outOfBytes();
    if (this.segments.length >= MAX_INTERFACES_AND_SECTIONS) {
      return this.stop(
        `At byte ${offset} the file passes the limit of ${MAX_INTERFACES_AND_SECTIONS} joined files.`,
      );
    }
    this.notify(
      'joined',
      'note',
      `Another pcap file starts at byte ${offset}. It was read as a continuation.`,
    );
    this.segment = this.readFileHeader();
    return true;
  }

  private noteLargeFraction(): void {
    if (this.largeFractions++ > 0) return;
    const message = `The timestamp at byte ${this.record.offset} has a fraction of a second or more, which was carried over.`;
    this.notify('fraction', 'note', message);
  }

  private noteWrongUnit(): void {
    const records = this.interfaces.reduce((sum, source) => sum + source.packets, 0);
    if (this.segment.tickNs === 1 || this.largeFractions * 2 <= records) return;
    this.notify(
      'unit',
      'note',
      'Most timestamps have such a fraction, so the file probably holds nanoseconds under a microsecond header, and its times are wrong.',
    );
  }

  private stopAt(outcome: Outcome): false {
    if (this.largeFractions > 0) this.noteWrongUnit();
    const offset = this.window.position;
    if (outcome === Outcome.outOfBytes) return this.outOfBytes();
    if (outcome === Outcome.zeros) return this.atZeros();
    const claimed = this.window.view.getUint32(this.window.at + 8, this.segment.littleEndian);
    return this.stop(
      `The file is damaged at byte ${offset}: a record claims ${claimed} bytes, ` +
        `and the limit is ${this.segment.maxRecordBytes}.` +
        (this.looksLikeTextTransfer(offset)
          ? ' It seems to have been copied in text mode; copy it again in binary.'
          : ''),
    );
  }

  /** Every line feed so far follows a carriage return. Such damage shows early, so a prefix is enough. */
  private looksLikeTextTransfer(offset: number): boolean {
    const window = this.seekingWindow;
    window.seek(0);
    window.has(SEEKING_BYTES);
    const prefix = window.bytes.subarray(window.at, window.at + Math.min(window.available, offset + 16));
    return prefix.includes(0x0a) && prefix.every((byte, at) => byte !== 0x0a || prefix[at - 1] === 0x0d);
  }
}
