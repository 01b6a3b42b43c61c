export const SECOND_NS = 1e9;

/** After this long, a truncated timestamp repeats. */
export const periodNs = (shift: number): number => Math.min(256 * 2 ** shift, SECOND_NS);

/**
 * Follows a packet from one truncated timestamp (TTS) to the next. A TTS is eight bits of the nanoseconds
 * within the second, so it jumps to 0 early at each second: 10^9 is no multiple of its period.
 */
export class PathClock {
  /** Whole seconds since `set`. */
  seconds = 0;
  ns = 0;

  set(ns: number): void {
    this.seconds = 0;
    this.ns = ns;
  }

  /** Moves to the first time from now on that has this TTS. False if no time has it under this shift. */
  advance(tts: number, shift: number): boolean {
    const lastStep = (SECOND_NS - 1) >> shift;
    if (tts > lastStep) return false;
    const now = this.ns >> shift;
    const step = now + ((tts - now) & 0xff);
    if (step > lastStep) this.seconds++;
    if (step !== now) this.ns = (step > lastStep ? tts : step) << shift;
    return true;
  }

  /** Like `advance`, to the start of the last step up to now that has this TTS. */
  retreat(tts: number, shift: number): boolean {
    const lastStep = (SECOND_NS - 1) >> shift;
    if (tts > lastStep) return false;
    const now = this.ns >> shift;
    const step = now - ((now - tts) & 0xff);
    if (step < 0) this.seconds--;
    this.ns = (step < 0 ? lastStep - ((lastStep - tts) & 0xff) : step) << shift;
    return true;
  }
}
