/** Bounds the time of one indexing step, however much work lies between two packets. */
export class Pace {
  /** Reading broke off because the time was up, not because the bytes ran out. */
  isPaused = false;
  private deadline = Infinity;

  allow(milliseconds: number): void {
    this.deadline = performance.now() + milliseconds;
    this.isPaused = false;
  }

  /** Whoever gets `true` must break off. */
  mustPause(): boolean {
    return (this.isPaused ||= performance.now() > this.deadline);
  }
}
