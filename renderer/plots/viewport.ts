/** Zooming and panning a time window within the extent of what there is to see. */
import { MIN_WINDOW_NS } from '../../display/scale';
import type { TimeWindow } from '../../display/track';

export const spanOf = ({ startNs, endNs }: TimeWindow): number => endNs - startNs;

export const contains = ({ startNs, endNs }: TimeWindow, timeNs: number): boolean =>
  timeNs >= startNs && timeNs <= endNs;

/** Months into a capture, a double can no longer tell neighbouring nanoseconds apart. */
const leastSpan = ({ startNs }: TimeWindow): number => Math.max(MIN_WINDOW_NS, Math.abs(startNs) * 2 ** -44);

/** Null when the window would show the whole extent. */
export function confine(window: TimeWindow, extent: TimeWindow): TimeWindow | null {
  const spanNs = Math.max(leastSpan(window), spanOf(window));
  if (spanNs >= spanOf(extent)) return null;
  const startNs = Math.max(extent.startNs, Math.min(extent.endNs - spanNs, window.startNs));
  return { startNs, endNs: startNs + spanNs };
}

/** `anchorNs` stays where it is on the screen. A factor below 1 zooms in. */
export function zoomed(window: TimeWindow, factor: number, anchorNs: number): TimeWindow {
  const allowed = Math.max(factor, leastSpan(window) / spanOf(window));
  return {
    startNs: anchorNs - (anchorNs - window.startNs) * allowed,
    endNs: anchorNs + (window.endNs - anchorNs) * allowed,
  };
}

export const panned = ({ startNs, endNs }: TimeWindow, byNs: number): TimeWindow => ({
  startNs: startNs + byNs,
  endNs: endNs + byNs,
});

export const middleOf = ({ startNs, endNs }: TimeWindow): number => (startNs + endNs) / 2;
