import type { TimeWindow } from '../../display/track';
import type { Flow } from '../flows/flow';
import type { FlowModel } from '../flows/model';
import type { FrameSet } from '../index/frame-set';

/** The first index whose value is at least `value`, in values that rise. */
export function lowerBound(values: ArrayLike<number>, value: number): number {
  let low = 0;
  for (let high = values.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (values[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** One flow's packets, in file order and in time order. */
export class Timeline {
  readonly frames: Int32Array;
  /** Those that have a timestamp, by time: merged files and multi-queue captures step backwards. */
  readonly timedFrames: Int32Array;
  readonly timesNs: Float64Array;
  private readonly derived = new Map<unknown, unknown>();

  constructor(
    model: FlowModel,
    readonly flow: Flow,
    shown?: FrameSet,
  ) {
    const { timeNs } = model.frames;
    const frames = new Int32Array(flow.packets);
    let count = 0;
    let inOrder = true;
    for (let frame = flow.firstFrame, latestNs = -Infinity; frame <= flow.lastFrame; frame++) {
      if (model.events.flow.get(frame) !== flow.id || shown?.has(frame) === false) continue;
      frames[count++] = frame;
      inOrder &&= timeNs.get(frame) >= latestNs;
      latestNs = timeNs.get(frame);
    }
    this.frames = frames.subarray(0, count);
    this.timedFrames = inOrder
      ? this.frames
      : this.frames
          .filter((frame) => !Number.isNaN(timeNs.get(frame)))
          .sort((a, b) => timeNs.get(a) - timeNs.get(b) || a - b);
    this.timesNs = new Float64Array(this.timedFrames.length);
    for (let index = 0; index < this.timesNs.length; index++)
      this.timesNs[index] = timeNs.get(this.timedFrames[index]);
  }

  /** The indexes into `timedFrames` of the packets in a window: from `start` up to `end`. */
  slice({ startNs, endNs }: TimeWindow): { start: number; end: number } {
    return { start: lowerBound(this.timesNs, startNs), end: lowerBound(this.timesNs, Math.floor(endNs) + 1) };
  }

  /** Keeps something that takes a pass over the whole flow, so that zooming need not repeat it. */
  remember<T>(key: unknown, compute: () => T): T {
    if (!this.derived.has(key)) this.derived.set(key, compute());
    return this.derived.get(key) as T;
  }
}
