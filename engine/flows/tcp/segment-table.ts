import { Finding, type SegmentFacts } from '../../../dissectors/transport/tcp-facts';

import type { FrameTable } from '../../index/frames';
import { FrameRows } from '../../index/frame-rows';
import type { Side } from './connections';

/** One row for each TCP segment. */
export class SegmentTable extends FrameRows {
  readonly side = this.ints();
  /** The connection's row before this one. */
  readonly previous = this.ints();
  readonly findings = this.ints();
  readonly windowShift = this.ints();
  readonly acksFrame = this.ints();
  readonly bytesInFlight = this.ints();
  readonly pushBytes = this.ints();
  /** The ACK that a duplicate repeats, or the frame from which a retransmission's timeout counts. */
  readonly relatedFrame = this.ints();
  /** A duplicate ACK has no payload, so it needs no count of bytes. */
  readonly duplicateNumber = this.pushBytes;

  factsOf(row: number, side: Side, { timeNs }: FrameTable): SegmentFacts {
    const { connection } = side;
    const frame = this.frame.get(row);
    const since = (other: number): number => (other === 0 ? NaN : timeNs.get(frame) - timeNs.get(other));
    const findings = this.findings.get(row);
    const isDuplicate = (findings & Finding.duplicate_ack) !== 0;
    const related = this.relatedFrame.get(row);
    const rtoFrame = isDuplicate || since(related) === 0 ? 0 : related;
    return {
      stream: connection.index,
      completeness: connection.seen,
      sequenceBase: side.base,
      ackBase: side.peer.base,
      windowShift: this.windowShift.get(row),
      usesAccurateEcn: connection.usesAccurateEcn,
      sinceFirstNs: since(connection.firstFrame),
      sincePreviousNs: since(this.frame.get(this.previous.get(row) || row)),
      findings,
      acksFrame: this.acksFrame.get(row),
      ackRttNs: since(this.acksFrame.get(row)),
      initialRttNs: connection.initialRttNs,
      bytesInFlight: this.bytesInFlight.get(row),
      pushBytes: isDuplicate ? 0 : this.pushBytes.get(row),
      duplicateNumber: isDuplicate ? this.duplicateNumber.get(row) : 0,
      duplicateOf: isDuplicate ? related : 0,
      rtoFrame,
      rtoNs: since(rtoFrame),
    };
  }
}
