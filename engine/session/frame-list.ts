/** Frames that can be counted and taken by index. */
export interface FrameList {
  readonly count: number;
  readonly at: (index: number) => number;
}

export const framesUpTo = (lastFrame: number): FrameList => ({ count: lastFrame, at: (index) => index + 1 });

export const listOf = (frames: ArrayLike<number>): FrameList => ({
  count: frames.length,
  at: (index) => frames[index],
});
