import { formatCount } from '../../display/units';
import type { ActionParams } from '../api/types';
import { UsageError } from '../support/errors';
import { chosenFrames } from './frame-choice';
import type { OpenCapture } from './open-capture';

/** Every annotation is written to a JSON file at each change. */
const MAX_ANNOTATED_FRAMES = 100_000;

const include = (frames: Set<number>, frame: number, isIn: boolean | undefined): unknown =>
  isIn === undefined || (isIn ? frames.add(frame) : frames.delete(frame));

export function annotate(
  open: OpenCapture,
  { frames: choice, marked, isReference, comments }: ActionParams<'annotate'>,
): void {
  const { annotations } = open.capture;
  const clearsOnly = !marked && !isReference && !comments;
  const { count, at } = chosenFrames(open, choice);
  const changed =
    clearsOnly && choice.kind === 'all'
      ? [...annotations.marked, ...annotations.timeReferences]
      : Array.from({ length: Math.min(count, MAX_ANNOTATED_FRAMES + 1) }, (_, index) => at(index));
  if (!clearsOnly && new Set([...annotations.marked, ...changed]).size > MAX_ANNOTATED_FRAMES)
    throw new UsageError(
      `At most ${formatCount(MAX_ANNOTATED_FRAMES)} packets can be marked. A filter can select more.`,
    );
  for (const frame of changed) {
    include(annotations.marked, frame, marked);
    include(annotations.timeReferences, frame, isReference);
    if (comments) annotations.comments.set(frame, comments);
  }
  open.annotationStore.save(changed);
  open.display.noteAnnotations();
}
