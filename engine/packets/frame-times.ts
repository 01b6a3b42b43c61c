/** Exact times of frames. Some pcapng blocks have none, and the others' times pass over them. */
import type { Capture } from '../index/capture';
import { toEpochNs } from '../index/frames';
import { narrowed } from './comparable';
import { reread } from './reread';

const hasTime = ({ frames }: Capture, frame: number): boolean => !Number.isNaN(frames.timeNs.get(frame));

/** Nanoseconds since 1970; undefined for a frame without a timestamp. */
export function epochNsOf(capture: Capture, frame: number): bigint | undefined {
  const timeNs = capture.frames.timeNs.get(frame);
  if (Number.isSafeInteger(timeNs) || Number.isNaN(timeNs)) return capture.frames.epochNs(timeNs);
  // More than 104 days from the first frame, the column has rounded the time.
  const { record } = reread(capture, frame);
  return toEpochNs(record.seconds, record.nanoseconds);
}

/** Since `earlier`, or since the first frame if that is 0. */
function nsBetween(capture: Capture, earlier: number, frame: number): number | bigint | undefined {
  const { frames } = capture;
  const from = earlier === 0 ? 0 : frames.timeNs.get(earlier);
  const to = frames.timeNs.get(frame);
  if (Math.abs(from) + Math.abs(to) <= Number.MAX_SAFE_INTEGER) return to - from;
  const start = earlier === 0 ? frames.epochNs(0) : epochNsOf(capture, earlier);
  const end = epochNsOf(capture, frame);
  return start === undefined || end === undefined ? undefined : narrowed(end - start);
}

/** Since the latest time reference, or the first frame. */
export function relativeNsOf(capture: Capture, frame: number): number | bigint | undefined {
  const { annotations } = capture;
  const reference = annotations.timeReferences.size === 0 ? 0 : annotations.referenceOf(frame);
  return nsBetween(capture, reference !== 0 && hasTime(capture, reference) ? reference : 0, frame);
}

/** Since `previous`, which is 0 when no frame comes before. */
export function deltaNsOf(
  capture: Capture,
  frame: number,
  previous = frame - 1,
): number | bigint | undefined {
  if (!hasTime(capture, frame)) return undefined;
  while (previous > 0 && !hasTime(capture, previous)) previous--;
  return previous === 0 ? 0 : nsBetween(capture, previous, frame);
}
