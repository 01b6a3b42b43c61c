import {
  PCAP_HEADER_BYTES,
  PCAP_MICROSECOND_MAGIC,
  PCAP_NANOSECOND_MAGIC,
  PCAP_RECORD_HEADER_BYTES,
} from './pcap';
import { Pieces } from './pieces';

const ETHERNET = 1;

/** Builds a little-endian pcap file, in pieces. */
export class PcapWriter {
  constructor(
    private readonly snapLength: number,
    linkWord = ETHERNET,
    private readonly tickNs: 1 | 1000 = 1,
    private readonly pieces = new Pieces(),
  ) {
    const magic = tickNs === 1 ? PCAP_NANOSECOND_MAGIC : PCAP_MICROSECOND_MAGIC;
    pieces.reserve(PCAP_HEADER_BYTES).uint32(magic).uint16(2).uint16(4);
    pieces.uint32(0).uint32(0).uint32(snapLength).uint32(linkWord);
  }

  /** Stores as much of `frame` as the snapshot length allows. `nanoseconds` may exceed a second. */
  add(seconds: number, nanoseconds: number, frame: Uint8Array, wireBytes = frame.length): void {
    this.addWhole(seconds, nanoseconds, frame.subarray(0, this.snapLength), wireBytes);
  }

  addWhole(seconds: number, nanoseconds: number, stored: Uint8Array, wireBytes: number): void {
    this.pieces
      .reserve(PCAP_RECORD_HEADER_BYTES + stored.length)
      .uint32(seconds + Math.floor(nanoseconds / 1e9))
      .uint32((nanoseconds % 1e9) / this.tickNs)
      .uint32(stored.length)
      .uint32(wireBytes)
      .bytes(stored);
  }

  /** Hands over what was added since the last call. */
  take(): Uint8Array[] {
    return this.pieces.takeAll();
  }
}
