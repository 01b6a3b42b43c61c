import { Table } from '../../index/column';
import { FrameRows } from '../../index/frame-rows';

/** One row for each payload of a protocol that is followed. */
export class PayloadTable extends FrameRows {
  /** Relative. */
  readonly sequence = this.ints();
  readonly mode = this.ints();
  /** Bytes that belong to an earlier message; `RESENT` for a payload that is not decoded. */
  readonly leadingBytes = this.ints();
  readonly messageBytes = this.ints();
  /** The split messages to which its first and its last bytes belong, or 0. */
  readonly continues = this.ints();
  readonly starts = this.ints();
  /** The payload before this one in the message that it continues. */
  readonly previousPart = this.ints();
  /** The frames of the peer's last message before this one's, and of its first after. */
  readonly peerBefore = this.ints();
  readonly peerAfter = this.ints();
}

export const RESENT = -1;

/** One row for each message that spans segments. */
export class SplitMessageTable extends Table {
  readonly start = this.ints();
  readonly length = this.ints();
  readonly mode = this.ints();
  /** Rows of the payload table. A message that was never whole has no `completedBy`. */
  readonly firstPart = this.ints();
  readonly completedBy = this.ints();
}
