import { formatSeconds } from '../../dissectors/core/node';
import type { TimeFormat } from '../../display/packet-list';
import { formatUtc, NOT_KNOWN } from '../../display/units';
import { deltaNsOf, epochNsOf, relativeNsOf } from '../packets/frame-times';
import type { OpenCapture } from './open-capture';

const NS_PER_MINUTE = 60_000_000_000n;

/** Undefined where a timestamp is missing. */
function timeOf(
  { capture, display }: OpenCapture,
  frame: number,
  format: TimeFormat,
): number | bigint | undefined {
  if (format === 'relative') return relativeNsOf(capture, frame);
  if (format === 'delta') return deltaNsOf(capture, frame);
  return format === 'deltaDisplayed'
    ? deltaNsOf(capture, frame, display.before(frame))
    : epochNsOf(capture, frame);
}

const isInterval = (format: TimeFormat): boolean => format === 'relative' || format.startsWith('delta');

/** What the Time column sorts by. A double would round the time since 1970. */
export const timeKey = (open: OpenCapture, frame: number, format: TimeFormat): number =>
  isInterval(format) ? Number(timeOf(open, frame, format)) : open.capture.frames.timeNs.get(frame);

export function timeCell(open: OpenCapture, frame: number, format: TimeFormat): string {
  if (open.capture.annotations.timeReferences.has(frame)) return '*REF*';
  const ns = timeOf(open, frame, format);
  if (ns === undefined) return NOT_KNOWN;
  if (isInterval(format) || format === 'epoch') return formatSeconds(ns);
  const zoneMinutes = format.startsWith('local') ? new Date(Number(ns) / 1e6).getTimezoneOffset() : 0;
  const text = formatUtc(BigInt(ns) - BigInt(Math.round(zoneMinutes || 0)) * NS_PER_MINUTE);
  if (!text.endsWith(' UTC')) return text;
  const [date, time] = text.split(' ');
  return format.endsWith('Date') ? `${date} ${time}` : time;
}
