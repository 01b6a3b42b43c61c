import { UsageError } from '../support/errors';
import { fitsMicroseconds } from './erf-records';
import { USUAL_MAX_RECORD_BYTES } from './limits';
import { linkTypeName } from './link-types';
import { FCS_DECLARED } from './pcap';
import { PcapWriter } from './pcap-writer';
import type { Pieces } from './pieces';
import { contentOf, NO_LINK_TYPE, storedInterfaces, type RecordReader, type RereadRecord } from './record';

const ETHERNET = 1;
const MAX_FCS_BYTES = 30;

/** The first frame settles the file's header, and the others must fit it. */
export class PcapExport {
  private header: { writer: PcapWriter; linkType: number; fcsBytes: number; tickNs: number } | undefined;

  constructor(
    private readonly reader: RecordReader,
    private readonly pieces: Pieces,
  ) {}

  /** A custom block is no packet, and is left out. A packet without a time gets time 0. */
  add(frame: number, { record, custom }: RereadRecord): void {
    if (custom) return;
    const refusal = (why: string): UsageError =>
      new UsageError(`A pcap file cannot hold frame ${frame}: ${why}. Write pcapng instead.`);
    const { source, nanoseconds, fcsBytes = 0 } = record;
    const seconds = record.seconds || 0;
    if (source.linkType === NO_LINK_TYPE) throw refusal('its link type is unknown');
    const header = (this.header ??= this.start(source.linkType, record.fcsBytes));
    if (source.linkType !== header.linkType)
      throw refusal(
        `it has one link type, and the frames are both ${linkTypeName(header.linkType)} and ${linkTypeName(source.linkType)}`,
      );
    if (fcsBytes !== header.fcsBytes || fcsBytes % 2 !== 0 || fcsBytes > MAX_FCS_BYTES)
      throw refusal('the length of its frame check sequence would be lost');
    if (seconds < 0 || seconds + Math.floor(nanoseconds / 1e9) >= 2 ** 32)
      throw refusal('its time is not within the years 1970 to 2106');
    if (nanoseconds % header.tickNs !== 0)
      throw refusal('its time is finer than that of the frames before it');
    header.writer.addWhole(seconds, nanoseconds, contentOf(record), record.wireBytes);
  }

  finish(): void {
    const first = storedInterfaces(this.reader).at(0);
    this.header ??= this.start(first?.linkType ?? ETHERNET, first?.fcsBytes);
  }

  private start(linkType: number, fcsBytes: number | undefined): NonNullable<PcapExport['header']> {
    const sources = storedInterfaces(this.reader).filter((source) => source.linkType === linkType);
    // libpcap cuts a record to the snapshot length, which some files understate.
    const snapLength = sources.reduce(
      (most, source) =>
        Math.max(most, source.snapLength || USUAL_MAX_RECORD_BYTES, source.longestCapturedBytes),
      0,
    );
    const tickNs = sources.every(fitsMicroseconds) ? 1000 : 1;
    const linkWord = fcsBytes === undefined ? linkType : linkType | FCS_DECLARED | ((fcsBytes / 2) << 28);
    const writer = new PcapWriter(snapLength || USUAL_MAX_RECORD_BYTES, linkWord, tickNs, this.pieces);
    return { writer, linkType, fcsBytes: fcsBytes ?? 0, tickNs };
  }
}
