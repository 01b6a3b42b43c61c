/** Steps through the reports of one datagram, in any version. */
import { NO_ROUTE, readUint16, readWord, type Header, type Packet, type Route } from '../../../core';
import { ipv4 } from '../../../ip/ipv4';
import { ipv6 } from '../../../ip/ipv6';
import { ethernet } from '../../../link/ethernet';
import * as items from '../int/items';
import { dialect, dialects, metadataBytes, type Dialect } from '../int/metadata';
import { WORD } from '../int/stack';

export const GROUP_BYTES = 8;
export const INT_CONTENTS_BYTES = 8;
/** Before 2.0 the ingress time ends the fixed header. Here it counts as the first item of the metadata. */
const TIME_AT = [8, 12];
const TO_THE_END = 255;

export const ReportType = { innerOnly: 0, int: 1, ioam: 2 } as const;
export const InnerType = { none: 0, tlvs: 1, domain: 2, ethernet: 3, ipv4: 4, ipv6: 5 } as const;

const PACKET_ROUTES = [ethernet.route, ipv4.route, ipv6.route];
const packetRoute = (index: number): Route => (index >= 0 && index < 3 ? PACKET_ROUTES[index] : NO_ROUTE);

const { ingressTime, egressTime, node, ports, latency, queue, drop, utilisation } = items;
const VERSION_2 = dialect([items.reserved, ...dialects.v2.items.slice(1)], Infinity, drop);
const VERSION_1 = dialect([ingressTime, ports, latency, queue, egressTime, drop, utilisation], 2 ** 32);
const VERSION_0 = dialect([ingressTime, node, ports, queue, egressTime, drop], 2 ** 32);
/** As bitmaps of that dialect: no further header, a drop header and a switch-local one. */
const VERSION_0_BITMAPS = [0x8000, 0xe400, 0xf800];

export const Problem = {
  version: 'The version is unknown.',
  next: 'The next protocol is unknown.',
  tooLong: 'The report is longer than its datagram.',
  shortHeader: 'The header’s length is under the 4 words of version 1.0.',
  mislabelled: 'The header says version 1.0 with a length under 4 words; the bytes have the layout of 2.0.',
  shortMetadata: 'The metadata is shorter than its bits need.',
  longMetadata: 'The metadata is longer than its report.',
} as const;

/** Whether a packet of this kind plausibly starts at `at`. */
function startsPacket(route: Route, bytes: Uint8Array, at: number, limit: number): boolean {
  if (route === ethernet.route) {
    if (at + 14 > limit) return false;
    const type = readUint16(bytes, at + 12);
    if (type === 0x0800) return startsPacket(ipv4.route, bytes, at + 14, limit);
    return type === 0x86dd ? startsPacket(ipv6.route, bytes, at + 14, limit) : type === 0x8100;
  }
  if (route === NO_ROUTE || at + 20 > limit) return false;
  if (route === ipv6.route) return bytes[at] >> 4 === 6;
  return bytes[at] === 0x45 && readUint16(bytes, at + 2) >= 20 && bytes[at + 6] < 0x80;
}

export class ReportReader {
  /** As on the wire: 0 is 0.5. */
  version = 0;
  /** NaN where the header names no node. */
  node = NaN;
  sequence = NaN;

  /** The current report. In 2.0 it starts after the group header. */
  start = 0;
  end = 0;
  type: number = ReportType.int;
  innerType: number = InnerType.none;
  domain = 0;
  isDropped = false;
  isCongested = false;
  isIntermediate = false;
  dialect: Dialect = VERSION_2;
  bitmap = 0;
  metadataAt = 0;
  /** Where the metadata ends and the inner contents begin. */
  contentsAt = 0;
  packetRoute: Route = NO_ROUTE;
  packetStart = 0;
  packetEnd = 0;
  problem = '';
  /** The capture ends before the metadata does. */
  isCut = false;

  private bytes: Uint8Array = new Uint8Array(0);
  private datagramEnd = 0;
  private limit = 0;
  private isFirst = false;

  /** Then call `next` for each report. */
  open(h: Header, { bytes }: Packet): this {
    this.bytes = bytes;
    this.datagramEnd = h.end;
    this.limit = h.limit;
    this.version = h.start < h.limit ? bytes[h.start] >> 4 : 0;
    this.node = this.sequence = NaN;
    this.end = h.start;
    this.isFirst = h.start < h.limit;
    this.problem = '';
    this.isCut = !this.isFirst;
    return this;
  }

  next(): boolean {
    const { isFirst, version } = this;
    // After an impossible length there is no telling where the next report starts.
    if (!isFirst && (this.problem !== '' || this.isCut || this.end >= this.limit)) return false;
    this.isFirst = this.isDropped = this.isCongested = this.isIntermediate = false;
    this.start = this.metadataAt = this.contentsAt = this.end;
    this.end = this.packetEnd = this.datagramEnd;
    this.bitmap = this.domain = 0;
    this.type = ReportType.int;
    this.innerType = InnerType.none;
    this.packetRoute = NO_ROUTE;
    if (version === 2) this.readVersion2(isFirst);
    else if (version === 1) this.readVersion1();
    else if (version === 0) this.readVersion0();
    else this.problem = Problem.version;
    if (this.problem !== '' || this.isCut) this.packetRoute = NO_ROUTE;
    return true;
  }

  /** Whether the datagram is surely a report: all its lengths fit, and a packet starts where the first says. */
  fitsExactly(): boolean {
    if (!this.next()) return false;
    if (this.problem === Problem.mislabelled) return true;
    if (!startsPacket(this.packetRoute, this.bytes, this.packetStart, this.limit)) return false;
    if (this.domain === 0 && this.contentsAt - this.metadataAt !== metadataBytes(this.dialect, this.bitmap))
      return false;
    while (this.next());
    return this.problem === '';
  }

  private has(end: number): boolean {
    if (end > this.datagramEnd) this.problem = Problem.tooLong;
    else if (end > this.limit) this.isCut = true;
    return end <= this.limit;
  }

  private readVersion0(): void {
    const { bytes, start } = this;
    const next = bytes[start] & 15;
    if (next >= VERSION_0_BITMAPS.length) {
      this.problem = Problem.next;
      return;
    }
    if (!this.has(start + TIME_AT[0])) return;
    this.sequence = readWord(bytes, start + 4) >>> 0;
    this.isDropped = (bytes[start + 1] & 0x80) !== 0 || next === 1;
    this.isCongested = (bytes[start + 1] & 0x40) !== 0;
    this.packetRoute = ethernet.route;
    const bitmap = VERSION_0_BITMAPS[next];
    this.place(VERSION_0, bitmap, start + TIME_AT[0], metadataBytes(VERSION_0, bitmap));
  }

  private readVersion1(): void {
    const { bytes, start, limit } = this;
    const words = bytes[start] & 15;
    if (words < 4) {
      const contentsAt = start + GROUP_BYTES + WORD + INT_CONTENTS_BYTES;
      const hasLaterLayout =
        contentsAt < limit &&
        bytes[start + GROUP_BYTES] >> 4 === ReportType.int &&
        startsPacket(ethernet.route, bytes, contentsAt + bytes[start + GROUP_BYTES + 2] * WORD, limit);
      this.problem = hasLaterLayout ? Problem.mislabelled : Problem.shortHeader;
      return;
    }
    if (!this.has(start + TIME_AT[1])) return;
    const first = readWord(bytes, start);
    this.node = readWord(bytes, start + 4) >>> 0;
    this.sequence = readWord(bytes, start + 8) >>> 0;
    this.isDropped = (first & 0x100) !== 0;
    this.isCongested = (first & 0x80) !== 0;
    this.packetRoute = packetRoute((first >> 21) & 7);
    this.place(
      VERSION_1,
      0x8000 | (((first >> 15) & 0x3f) << 9),
      start + TIME_AT[1],
      words * WORD - TIME_AT[1],
    );
  }

  private readVersion2(isFirst: boolean): void {
    const { bytes } = this;
    if (isFirst) {
      const group = this.start;
      this.start += GROUP_BYTES;
      if (!this.has(this.start)) return;
      this.sequence = readWord(bytes, group) & 0x3fffff;
      this.node = readWord(bytes, group + 4) >>> 0;
    }
    const { start } = this;
    if (!this.has(start + WORD)) return;
    const words = bytes[start + 1];
    this.type = bytes[start] >> 4;
    this.innerType = bytes[start] & 15;
    this.isDropped = (bytes[start + 3] & 0x80) !== 0;
    this.isCongested = (bytes[start + 3] & 0x40) !== 0;
    this.isIntermediate = (bytes[start + 3] & 0x10) !== 0;
    const isInt = this.type === ReportType.int;
    // One implementation writes 0, which is too short for a report of this type.
    if (words !== TO_THE_END && !(words === 0 && isInt)) this.end = start + WORD + words * WORD;
    this.packetEnd = this.end;
    if (this.end > this.datagramEnd) {
      this.problem = Problem.tooLong;
      return;
    }
    if (isInt) {
      const metadataAt = start + WORD + INT_CONTENTS_BYTES;
      if (!this.has(metadataAt)) return;
      this.domain = readUint16(bytes, start + 6);
      this.place(VERSION_2, readUint16(bytes, start + 4), metadataAt, bytes[start + 2] * WORD);
    } else this.place(VERSION_2, 0, start + WORD, 0);
    // No format is defined for the other types, so there is no telling where their packet starts.
    if (this.type > ReportType.int) return;
    if (this.innerType === InnerType.tlvs) this.findPacketTlv();
    else this.packetRoute = packetRoute(this.innerType - InnerType.ethernet);
  }

  private place(meanings: Dialect, bitmap: number, at: number, length: number): void {
    this.dialect = meanings;
    this.bitmap = bitmap;
    this.metadataAt = at;
    this.contentsAt = this.packetStart = at + length;
    if (length < metadataBytes(meanings, bitmap)) this.problem = Problem.shortMetadata;
    else if (this.contentsAt > this.end) this.problem = Problem.longMetadata;
    else this.has(this.contentsAt);
  }

  /** Where the TLV at `at` ends, or -1 if its head is not there. */
  tlvEnd(at: number): number {
    if (at + WORD > Math.min(this.end, this.limit)) return -1;
    return Math.min(this.end, at + WORD + this.bytes[at + 1] * WORD);
  }

  private findPacketTlv(): void {
    for (let at = this.contentsAt, end; (end = this.tlvEnd(at)) >= 0; at = end) {
      this.packetRoute = packetRoute((this.bytes[at] >> 4) - 1);
      this.packetStart = at + WORD;
      this.packetEnd = end;
      if (this.packetRoute !== NO_ROUTE) return;
    }
  }
}

const [ofFrame, ofSubject] = [new ReportReader(), new ReportReader()];

/** A report's packet may hold a report itself, and is read while the outer reader is at work. */
export const openReports = (h: Header, packet: Packet): ReportReader =>
  (packet.isSubject ? ofSubject : ofFrame).open(h, packet);
