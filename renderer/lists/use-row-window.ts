import { useState } from 'react';
import { useSize, useWheel } from '../widgets/hooks';
import { clampTop, topRevealing, type RowWindow } from './row-window';

export interface RowScroller extends RowWindow {
  readonly heightPixels: number;
  readonly scrollTo: (top: number) => void;
}

/** Scrolls `element`'s rows by wheel, and brings `wantedRow` into view whenever it changes. */
export function useRowWindow(
  element: HTMLElement | null,
  rowPixels: number,
  total: number,
  wantedRow: number | null,
): RowScroller {
  const { height } = useSize(element);
  const [askedTop, scrollTo] = useState(0);
  const [revealed, setRevealed] = useState<number | null>(null);
  const extent = { top: 0, visible: height / rowPixels, total };
  const window = { ...extent, top: clampTop(extent, askedTop) };

  if (wantedRow !== revealed && height > 0 && (wantedRow ?? -1) < total) {
    setRevealed(wantedRow);
    if (wantedRow !== null) scrollTo(topRevealing(window, wantedRow));
  }

  useWheel(element, (event, { x, y }) => {
    if (event.ctrlKey || event.shiftKey || Math.abs(x) > Math.abs(y)) return;
    event.preventDefault();
    scrollTo((top) => clampTop(window, clampTop(window, top) + y / rowPixels));
  });
  return { ...window, heightPixels: height, scrollTo };
}
