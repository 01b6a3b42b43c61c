import { readWord, type Packet } from '../../../dissectors/core';
import { sentPort } from '../../../dissectors/transport/inserted';
import { payloadBytes, streamStart, tcp, type TcpHeader } from '../../../dissectors/transport/tcp';
import { MAX_WINDOW_SHIFT, TcpFlag, WindowShift } from '../../../dissectors/transport/tcp-facts';
import {
  isDuplicateSack,
  OptionKind,
  optionLength,
  SACK_BLOCK_BYTES,
} from '../../../dissectors/transport/tcp-options';

/** As many as fit in a header. */
const MAX_SACK_BLOCKS = 4;

/** The current packet's TCP header, read once. Sequence numbers are signed words. */
export class Segment {
  readonly header: TcpHeader;
  /** These two look past a header that a switch inserted. */
  destinationPort = 0;
  payloadStart = 0;
  flags = 0;
  sequence = 0;
  ack = 0;
  /** Of the payload, on the wire. */
  length = 0;
  /** By the IP length. It is more where a mirror port or a driver cut the frame. */
  sentLength = 0;
  /** What its window scale option offers. */
  offeredShift: number = WindowShift.unused;
  sackBlocks = 0;
  /** The left and right edge of each block. */
  readonly sackEdges = new Int32Array(2 * MAX_SACK_BLOCKS);
  hasDuplicateSack = false;
  hasMultipath = false;

  constructor(private readonly packet: Packet) {
    this.header = packet.header(tcp);
  }

  has(flags: number): boolean {
    return (this.flags & flags) !== 0;
  }

  /** The sequence numbers that it takes: its payload's, and one for a SYN or FIN. */
  get span(): number {
    return this.length + (this.has(TcpFlag.syn | TcpFlag.fin) ? 1 : 0);
  }

  read(): void {
    const { header: h } = this;
    const { bytes } = this.packet;
    this.destinationPort = sentPort(h, this.packet);
    this.payloadStart = streamStart(h, this.packet);
    this.flags = h.flags;
    this.sequence = readWord(bytes, h.start + 4);
    this.ack = readWord(bytes, h.start + 8);
    this.length = payloadBytes(h, this.packet);
    this.sentLength = Math.max(0, h.end - h.start - h.hdr_len - this.packet.insertion.bytes);
    this.sackBlocks = 0;
    this.hasDuplicateSack = this.hasMultipath = false;
    const end = Math.min(h.start + h.hdr_len, h.limit);
    this.offeredShift = end < h.start + h.hdr_len ? WindowShift.unknown : WindowShift.unused;
    for (
      let at = h.start + tcp.fixedBytes, length;
      (length = optionLength(bytes, at, end)) > 0;
      at += length
    ) {
      if (bytes[at] === OptionKind.sack) this.readSack(bytes, at + 2, ((length - 2) / SACK_BLOCK_BYTES) | 0);
      else if (bytes[at] === OptionKind.multipath) this.hasMultipath = true;
      else if (bytes[at] === OptionKind.windowScale && length === 3)
        this.offeredShift = Math.min(bytes[at + 2], MAX_WINDOW_SHIFT);
    }
  }

  private readSack(bytes: Uint8Array, at: number, blocks: number): void {
    this.sackBlocks = blocks;
    for (let edge = 0; edge < 2 * blocks; edge++) this.sackEdges[edge] = readWord(bytes, at + 4 * edge);
    this.hasDuplicateSack = blocks > 0 && isDuplicateSack(bytes, at, blocks, this.ack);
  }
}
