/** Judges each segment as Wireshark's `tcp.analysis` does, from what came before it and nothing else. */
import { EXAMINED, Finding, TcpFlag, WindowShift } from '../../../dissectors/transport/tcp-facts';
import type { FlowModel } from '../model';
import type { Side } from './connections';
import type { Segment } from './segment';
import type { SegmentTable } from './segment-table';
import { UnackedSegments } from './unacked';

const OPENS_OR_ENDS = TcpFlag.syn | TcpFlag.fin | TcpFlag.reset;
/** A resend this soon after duplicate ACKs answers them. */
const FAST_RETRANSMISSION_NS = 20e6;
/** Stands in for the round trip of a connection whose handshake was not seen. */
export const REORDERING_NS = 3e6;
const MAX_BYTES_IN_FLIGHT = 2e9;

/**
 * In place of a side's count of duplicate ACKs, once more of its data was acknowledged than was seen. As
 * in tshark 4.0, that is reported once until the side's own ACK moves, and counts as many duplicates.
 */
const ACKED_BEYOND = 0x3fffffff;

const isAfter = (a: number, b: number): boolean => ((a - b) | 0) > 0;

export class SequenceAnalysis {
  private row = 0;
  /** The current segment's relative numbers and its unscaled window. */
  private sequence = 0;
  private ack = 0;
  private window = 0;

  constructor(
    private readonly model: FlowModel,
    private readonly segment: Segment,
    private readonly table: SegmentTable,
  ) {}

  /** Fills the segment's row, and returns its findings. */
  judge(side: Side, row: number, reusedPorts: boolean): number {
    const { segment, table } = this;
    const { peer } = side;
    this.row = row;
    this.sequence = side.relative(segment.sequence);
    this.ack = peer.relative(segment.ack);
    this.window = segment.header.window_size_value;
    if (segment.has(TcpFlag.ack)) peer.knowsFlight = true;

    let findings = this.judgeWindow(side) | (reusedPorts ? Finding.reused_ports : 0);
    if (this.ack !== side.lastAck) {
      side.lastNewAckFrame = this.model.frame;
      side.duplicateAcks = 0;
    }
    findings |= this.judgeAck(side);
    if (segment.span > 0 && !(findings & Finding.keep_alive)) findings |= this.judgeResend(side);
    this.remember(side, findings);
    table.acksFrame.set(row, peer.unacked?.acknowledge(this.ack) ?? 0);
    if (segment.length > 0) this.countFlight(side);
    table.findings.set(row, findings);
    table.windowShift.set(row, side.windowShift);
    return findings;
  }

  /** Probes, keep-alives, gaps, and ACKs that say nothing new. */
  private judgeWindow(side: Side): number {
    const { segment, sequence, ack, window } = this;
    const { peer } = side;
    const { length } = segment;
    if (length === 1 && sequence === side.next && peer.window === 0) return Finding.zero_window_probe;
    let findings = 0;
    if (side.next !== 0 && isAfter(sequence, side.next) && !segment.has(TcpFlag.reset)) {
      findings |= Finding.lost_segment;
      side.knowsFlight = false;
    }
    if (segment.has(OPENS_OR_ENDS)) return findings;
    if (window === 0) findings |= Finding.zero_window;
    if (length <= 1 && sequence === ((side.next - 1) | 0)) findings |= Finding.keep_alive;
    if (length > 0) {
      const fills = ((sequence + length) | 0) === ((peer.lastAck + peer.windowBytes) | 0);
      return findings | (fills && peer.windowShift !== WindowShift.unknown ? Finding.window_full : 0);
    }
    if (sequence !== side.next) return findings;
    if (window === 0) {
      const answersProbe =
        side.window === 0 && ack === side.lastAck && peer.lastFindings & Finding.zero_window_probe;
      return findings | (answersProbe ? Finding.zero_window_probe_ack : 0);
    }
    if (ack !== side.lastAck) return findings;
    if (window !== side.window) return findings | Finding.window_update;
    if (peer.lastFindings & Finding.keep_alive) return findings | Finding.keep_alive_ack;
    // Multipath TCP signals with ACKs that repeat the last one.
    if (segment.hasMultipath && segment.sackBlocks === 0) return findings;
    side.duplicateAcks = side.duplicateAcks === ACKED_BEYOND ? 1 : side.duplicateAcks + 1;
    this.table.duplicateNumber.set(this.row, side.duplicateAcks);
    this.table.relatedFrame.set(this.row, side.lastNewAckFrame);
    return findings | Finding.duplicate_ack;
  }

  private judgeAck(side: Side): number {
    const { peer } = side;
    if (peer.ackable === 0 || !isAfter(this.ack, peer.ackable) || !this.segment.has(TcpFlag.ack)) return 0;

    if (isAfter(peer.next, peer.ackable)) {
      peer.ackable = peer.next;
      return Finding.ack_lost_segment;
    }
    const isFirst = peer.duplicateAcks === 0;
    peer.duplicateAcks = ACKED_BEYOND;
    return isFirst ? Finding.ack_lost_segment : EXAMINED;
  }

  private judgeResend(side: Side): number {
    const { segment, sequence } = this;
    const { peer, unacked } = side;
    const end = (sequence + segment.length) | 0;
    if (segment.length > 0 && peer.lastAck !== 0 && !isAfter(end, peer.lastAck))
      return Finding.spurious_retransmission | Finding.retransmission;
    if (side.next === 0 || !isAfter(side.next, sequence)) return 0;
    // New data may begin with the byte that a probe carried.
    if (segment.length > 1 && sequence === ((side.next - 1) | 0)) return 0;

    const isAskedFor = peer.duplicateAcks >= 2 && peer.lastAck === sequence;
    if (isAskedFor && this.since(peer.lastFrame) < FAST_RETRANSMISSION_NS)
      return Finding.fast_retransmission | Finding.retransmission;
    if (this.since(side.nextFrame) < (side.connection.initialRttNs || REORDERING_NS)) {
      if (side.next !== ((sequence + segment.span) | 0) || (side.lastLength === 0 && segment.length > 0))
        return Finding.out_of_order;
    }
    this.table.relatedFrame.set(this.row, unacked?.oldestFrame() || side.nextFrame);
    return Finding.retransmission;
  }

  private since(frame: number): number {
    return this.model.timeNs - this.model.frames.timeNs.get(frame);
  }

  private remember(side: Side, findings: number): void {
    const { segment, sequence } = this;
    const { frame } = this.model;
    const end = (sequence + segment.span) | 0;
    if (segment.span > 0) (side.unacked ??= new UnackedSegments()).add(sequence, end, frame);
    if (isAfter(end, side.next)) side.lastLength = segment.length;
    if (!(findings & Finding.zero_window_probe)) {
      if (side.next === 0 || isAfter(end, side.next)) {
        side.next = end;
        side.nextFrame = frame;
      }
      if (side.ackable === 0 || sequence === side.ackable) side.ackable = side.next;
    }
    side.window = this.window;
    side.windowBytes = this.window << (segment.has(TcpFlag.syn) ? 0 : Math.max(0, side.windowShift));
    side.lastAck = this.ack;
    side.lastFrame = frame;
    side.lastFindings = findings;
    side.sackBlocks = segment.sackBlocks;
    for (let edge = 0; edge < 2 * segment.sackBlocks; edge++)
      (side.sackEdges ??= segment.sackEdges.slice())[edge] = side.peer.relative(segment.sackEdges[edge]);
  }

  private countFlight(side: Side): void {
    const { segment, table, row } = this;
    const { sackBlocks, sackEdges } = side.peer;
    if (!side.knowsFlight) return;
    let bytes = side.unacked!.extent - (segment.span - segment.length);
    for (let edge = 0; edge < 2 * sackBlocks; edge += 2)
      bytes -= (sackEdges![edge + 1] - sackEdges![edge]) | 0;
    side.pushBytes = ((side.pushedLast ? 0 : side.pushBytes) + segment.length) | 0;
    side.pushedLast = segment.has(TcpFlag.push);
    if (bytes <= 0 || bytes >= MAX_BYTES_IN_FLIGHT) return;
    table.bytesInFlight.set(row, bytes);
    table.pushBytes.set(row, side.pushBytes);
  }
}
