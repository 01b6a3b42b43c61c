import type { CaptureRecord } from '../capture/record';
import { Table } from './column';

/** Where each frame is in the file, when it was seen and how long it was. The row is the frame number. */
export class FrameTable extends Table {
  readonly offset = this.doubles();
  /**
   * Since the first frame that has a timestamp; NaN without one. A double holds whole nanoseconds for
   * 104 days, but would round today's epoch time to 256 ns, several packets at 400 Gb/s.
   */
  readonly timeNs = this.doubles();
  readonly wireBytes = this.ints();

  earliestNs = Infinity;
  latestNs = -Infinity;
  totalWireBytes = 0;
  /** Frames stored shorter than they were on the wire, and the most that any of those kept. */
  snappedCount = 0;
  longestSnappedBytes = 0;
  /** Some frame came out of an ERF record. */
  hasErf = false;
  private baseSeconds = NaN;
  private baseNanoseconds = 0;

  add(record: CaptureRecord): number {
    if (Number.isNaN(this.baseSeconds)) {
      this.baseSeconds = record.seconds;
      this.baseNanoseconds = record.nanoseconds;
    }
    const timeNs = (record.seconds - this.baseSeconds) * 1e9 + (record.nanoseconds - this.baseNanoseconds);
    // Some writers store an original length that is too small; the bytes that are there did cross the wire.
    const wireBytes = Math.min(Math.max(record.wireBytes, record.capturedBytes), 0x7fffffff);
    const frame = this.addRow();
    this.offset.set(frame, record.offset);
    this.timeNs.set(frame, timeNs);
    this.wireBytes.set(frame, wireBytes);
    if (timeNs < this.earliestNs) this.earliestNs = timeNs;
    if (timeNs > this.latestNs) this.latestNs = timeNs;
    this.totalWireBytes += wireBytes;
    const { source } = record;
    source.packets++;
    if (source.carrier !== undefined) this.hasErf = true;
    if (record.capturedBytes > source.longestCapturedBytes)
      source.longestCapturedBytes = record.capturedBytes;
    if (record.capturedBytes < wireBytes) {
      this.snappedCount++;
      if (record.capturedBytes > this.longestSnappedBytes) this.longestSnappedBytes = record.capturedBytes;
    }
    return frame;
  }

  /** Nanoseconds since 1970 for a value of `timeNs`; undefined where that is unknown. */
  epochNs(timeNs: number): bigint | undefined {
    if (!Number.isFinite(timeNs + this.baseSeconds)) return undefined;
    return toEpochNs(this.baseSeconds, this.baseNanoseconds) + BigInt(timeNs);
  }
}

export const toEpochNs = (seconds: number, nanoseconds: number): bigint =>
  BigInt(seconds) * 1_000_000_000n + BigInt(nanoseconds);
