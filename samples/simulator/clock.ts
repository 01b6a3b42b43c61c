import { heapPop, heapPush } from '../../engine/index/min-heap';

/** 2026-01-01 00:00:00 UTC. */
export const EPOCH_SECONDS = 1_767_225_600;

/** A simulated time as every clock in the fabric reads it. */
export const wallTime = (timeNs: number): { seconds: number; nanoseconds: number } => ({
  seconds: EPOCH_SECONDS + Math.floor(timeNs / 1e9),
  nanoseconds: timeNs % 1e9,
});

/** Simulated time, in whole nanoseconds. Actions due at the same time run in the order they were set. */
export class Clock {
  nowNs = 0;
  private readonly times: number[] = [];
  private readonly actions = new Map<number, (() => void)[]>();

  after(delayNs: number, action: () => void): void {
    const timeNs = this.nowNs + delayNs;
    const due = this.actions.get(timeNs);
    if (due) due.push(action);
    else {
      this.actions.set(timeNs, [action]);
      heapPush(this.times, timeNs);
    }
  }

  /** Runs all that is due at the next instant. False when nothing is left. */
  tick(): boolean {
    if (this.times.length === 0) return false;
    this.nowNs = this.times[0];
    heapPop(this.times);
    for (const action of this.actions.get(this.nowNs)!) action();
    this.actions.delete(this.nowNs);
    return true;
  }
}
