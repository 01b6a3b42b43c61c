import type { Layer, TimeWindow, Track } from './track';
import { formatTick } from './units';

/** Room beside every plot, in pixels. The same for all, so that tracks share one time axis. */
export const GUTTER = { left: 72, right: 44, top: 6, bottom: 6 } as const;
/** Timestamps are whole nanoseconds, so there is nothing to see below a few of them. */
export const MIN_WINDOW_NS = 10;

export const plotWidth = (width: number): number => Math.max(1, width - GUTTER.left - GUTTER.right);

/** The least of 1, 2 or 5 times a power of ten that is at least `value`. */
export function roundStep(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= value) ?? 10);
}

export function ticksBetween(min: number, max: number, step: number): number[] {
  const first = Math.ceil(min / step);
  const count = Math.min(200, Math.floor(max / step) - first + 1);
  return Array.from({ length: count }, (_, index) => (first + index) * step + 0);
}

/** A window around a span of time, with some air on both sides. */
export function windowAround(startNs: number, endNs: number, margin = 0.015): TimeWindow {
  if (!(startNs <= endNs)) return { startNs: 0, endNs: 1000 };
  const airNs = startNs === endNs ? 500 : Math.max(MIN_WINDOW_NS / 2, (endNs - startNs) * margin);
  return { startNs: startNs - airNs, endNs: endNs + airNs };
}

export class TimeScale {
  readonly left = GUTTER.left;
  readonly right: number;
  readonly nsPerPixel: number;

  /** `width` includes the gutters. */
  constructor(
    readonly window: TimeWindow,
    width: number,
  ) {
    this.right = this.left + plotWidth(width);
    this.nsPerPixel = (window.endNs - window.startNs) / plotWidth(width);
  }

  x(timeNs: number): number {
    return this.left + (timeNs - this.window.startNs) / this.nsPerPixel;
  }

  timeAt(x: number): number {
    return this.window.startNs + (x - this.left) * this.nsPerPixel;
  }

  ticks(): { x: number; label: string }[] {
    const { startNs, endNs } = this.window;
    const largest = Math.max(Math.abs(startNs), Math.abs(endNs));
    // Deep in a long capture the labels get long, and need more room.
    const labelPixels = 64 + 7 * Math.max(0, Math.log10(largest / (endNs - startNs)));
    const step = Math.max(1, roundStep(labelPixels * this.nsPerPixel));
    return ticksBetween(startNs, endNs, step).map((timeNs) => ({
      x: this.x(timeNs),
      label: formatTick(timeNs, step, largest, 'nanoseconds'),
    }));
  }
}

export function yOf(track: Track, value: number): number {
  const inner = track.height - GUTTER.top - GUTTER.bottom;
  return GUTTER.top + inner * (1 - (value - track.min) / (track.max - track.min || 1));
}

export const markY = (track: Track, layer: Layer, index: number): number =>
  yOf(track, layer.y[index]) + (layer.dropPixels ?? 0);

/** The top and bottom of a lane's row. */
export function laneBand(track: Track, index: number): { top: number; bottom: number } {
  const rowHeight = track.height / track.layers.length;
  return { top: index * rowHeight + 2, bottom: (index + 1) * rowHeight - 1 };
}
