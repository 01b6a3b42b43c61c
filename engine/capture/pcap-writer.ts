import { PCAP_HEADER_BYTES, PCAP_NANOSECOND_MAGIC, PCAP_RECORD_HEADER_BYTES } from './pcap';

const PIECE_BYTES = 1024 * 1024;
const ETHERNET = 1;

/** Builds a little-endian nanosecond pcap file of Ethernet frames, in pieces. */
export class PcapWriter {
  private readonly pieces: Uint8Array[] = [];
  private bytes = new Uint8Array(PIECE_BYTES);
  private view = new DataView(this.bytes.buffer);
  private at = PCAP_HEADER_BYTES;

  constructor(private readonly snapLength: number) {
    this.view.setUint32(0, PCAP_NANOSECOND_MAGIC, true);
    this.view.setUint16(4, 2, true);
    this.view.setUint16(6, 4, true);
    this.view.setUint32(16, snapLength, true);
    this.view.setUint32(20, ETHERNET, true);
  }

  /** Stores as much of `frame` as the snapshot length allows. `nanoseconds` may exceed a second. */
  add(seconds: number, nanoseconds: number, frame: Uint8Array, wireBytes = frame.length): void {
    const stored = frame.subarray(0, this.snapLength);
    const recordBytes = PCAP_RECORD_HEADER_BYTES + stored.length;
    if (this.at + recordBytes > this.bytes.length) this.startPiece(recordBytes);
    this.view.setUint32(this.at, seconds + Math.floor(nanoseconds / 1e9), true);
    this.view.setUint32(this.at + 4, nanoseconds % 1e9, true);
    this.view.setUint32(this.at + 8, stored.length, true);
    this.view.setUint32(this.at + 12, wireBytes, true);
    this.bytes.set(stored, this.at + PCAP_RECORD_HEADER_BYTES);
    this.at += recordBytes;
  }

  /** Hands over what was added since the last call. */
  take(): Uint8Array[] {
    this.startPiece(0);
    return this.pieces.splice(0);
  }

  private startPiece(neededBytes: number): void {
    this.pieces.push(this.bytes.subarray(0, this.at));
    this.bytes = new Uint8Array(Math.max(PIECE_BYTES, neededBytes));
    this.view = new DataView(this.bytes.buffer);
    this.at = 0;
  }
}
