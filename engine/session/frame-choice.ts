import type { FrameChoice } from '../api/types';
import { UsageError } from '../support/errors';
import { framesUpTo, listOf, type FrameList } from './frame-list';
import type { OpenCapture } from './open-capture';

/** Reads `1-10,15,20-`. Spans may overlap and come in any order; each frame is taken once, in file order. */
export function parseRange(text: string, lastFrame: number): FrameList {
  const spans = text.split(',').map((part) => {
    const [whole, first, dash, last] = /^\s*(\d*)\s*([-–]?)\s*(\d*)\s*$/.exec(part) ?? [];
    if (!whole || first + last === '' || (!dash && last))
      throw new UsageError(`A range is written like 1-10,15,20-, not "${part.trim()}".`);
    const ends = [Number(first || 1), dash ? Number(last || Infinity) : Number(first)];
    return { first: Math.max(1, Math.min(...ends)), last: Math.min(lastFrame, Math.max(...ends)) };
  });
  const runs: { index: number; frame: number }[] = [];
  let count = 0;
  let taken = 0;
  for (const { first, last } of spans.toSorted((a, b) => a.first - b.first)) {
    const frame = Math.max(first, taken + 1);
    if (frame > last) continue;
    runs.push({ index: count, frame });
    count += last - frame + 1;
    taken = last;
  }
  function at(index: number): number {
    const run = runs.findLast((candidate) => candidate.index <= index)!;
    return run.frame + index - run.index;
  }
  return { count, at };
}

/** The chosen frames, in file order. */
export function chosenFrames({ capture, display, listing }: OpenCapture, choice: FrameChoice): FrameList {
  switch (choice.kind) {
    case 'all':
      return framesUpTo(capture.frames.count);
    case 'displayed':
      return display.frames;
    case 'marked':
      return listOf(Int32Array.from(capture.annotations.marked).sort());
    case 'range':
      return parseRange(choice.text, capture.frames.count);
    case 'flow':
      return listOf(display.whole.timeline(display.whole.requireFlow(choice.flow)).frames);
    case 'rows': {
      const count = Math.max(0, Math.min(choice.last + 1, listing.count) - choice.first);
      return listOf(new Int32Array(count).map((_, index) => listing.at(choice.first + index)).sort());
    }
  }
}
