import { finiteOrNull } from '../figures/numbers';
import type { FrameTable } from '../index/frames';

/** Both are null where no frame of the row has a timestamp. */
export interface Times {
  /** Of the earliest frame, since the capture's first. */
  startNs: number | null;
  durationNs: number | null;
}

/** The traffic of one row, each way, and when it ran. */
export class Span {
  forwardPackets = 0;
  forwardBytes = 0;
  backwardPackets = 0;
  backwardBytes = 0;
  private earliestNs = Infinity;
  private latestNs = -Infinity;

  add(frames: FrameTable, frame: number, isForward: boolean): void {
    const bytes = frames.wireBytes.get(frame);
    if (isForward) {
      this.forwardPackets++;
      this.forwardBytes += bytes;
    } else {
      this.backwardPackets++;
      this.backwardBytes += bytes;
    }
    const timeNs = frames.timeNs.get(frame);
    if (timeNs < this.earliestNs) this.earliestNs = timeNs;
    if (timeNs > this.latestNs) this.latestNs = timeNs;
  }

  times(): Times {
    return {
      startNs: finiteOrNull(this.earliestNs),
      durationNs: finiteOrNull(this.latestNs - this.earliestNs),
    };
  }
}
