/**
 * Scrolling by row number. Chromium caps an element's height at about 33 million pixels, a million and a half
 * rows, so a native scrollbar cannot reach the end of a capture.
 */
export interface RowWindow {
  /** The row at the top edge; its fraction is the part that is scrolled out. */
  readonly top: number;
  /** How many rows fit, likewise with a fraction. */
  readonly visible: number;
  readonly total: number;
}

const MIN_THUMB_PIXELS = 24;

export const lastTop = ({ visible, total }: RowWindow): number => Math.max(0, total - visible);

export const clampTop = (window: RowWindow, top: number): number =>
  Math.max(0, Math.min(lastTop(window), top));

/** A neighbour is scrolled just into view; a distant row is centred, to show what surrounds it. */
export function topRevealing(window: RowWindow, row: number): number {
  const { top, visible } = window;
  if (row >= top && row + 1 <= top + visible) return top;
  const isNear = row > top - 2 && row < top + visible + 1;
  return clampTop(window, !isNear ? Math.ceil(row - visible / 2) : row < top ? row : row + 1 - visible);
}

export function thumbOf(window: RowWindow, trackPixels: number): { offset: number; size: number } {
  const size = Math.min(
    trackPixels,
    Math.max(MIN_THUMB_PIXELS, (trackPixels * window.visible) / window.total),
  );
  return { size, offset: ((trackPixels - size) * window.top) / (lastTop(window) || 1) };
}

export function topAtThumb(window: RowWindow, trackPixels: number, offset: number): number {
  const travel = trackPixels - thumbOf(window, trackPixels).size;
  return clampTop(window, Math.ceil((offset / (travel || 1)) * lastTop(window)));
}

export function rowsShown({ top, visible, total }: RowWindow): number[] {
  const first = Math.floor(top);
  return Array.from(
    { length: Math.min(total, Math.ceil(top + visible)) - first },
    (_, offset) => first + offset,
  );
}
