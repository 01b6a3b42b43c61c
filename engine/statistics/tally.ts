/** A statistic that its caller feeds frame by frame, in rising order, so that it can show progress and stop. */
export interface Tally<R> {
  add(frame: number): void;
  /** Plain JSON, of the frames so far. More may be added afterwards. */
  result(): R;
}
