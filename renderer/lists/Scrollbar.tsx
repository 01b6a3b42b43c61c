import { useRef, type PointerEvent, type ReactNode } from 'react';
import { lastTop, thumbOf, topAtThumb } from './row-window';
import type { RowScroller } from './use-row-window';

/** For the pointer only: the list itself takes the keys. */
export function Scrollbar({ scroller }: { readonly scroller: RowScroller }): ReactNode {
  const grip = useRef(0);
  if (lastTop(scroller) === 0) return null;
  const thumb = thumbOf(scroller, scroller.heightPixels);
  const yOf = (event: PointerEvent): number =>
    event.clientY - event.currentTarget.getBoundingClientRect().top;

  function drag(event: PointerEvent): void {
    if (event.currentTarget.hasPointerCapture(event.pointerId))
      scroller.scrollTo(topAtThumb(scroller, scroller.heightPixels, yOf(event) - grip.current));
  }

  function grab(event: PointerEvent): void {
    const withinThumb = yOf(event) - thumb.offset;
    const isOnThumb = withinThumb >= 0 && withinThumb <= thumb.size;
    grip.current = isOnThumb ? withinThumb : thumb.size / 2;
    event.currentTarget.setPointerCapture(event.pointerId);
    if (!isOnThumb) drag(event);
  }

  return (
    <div
      className="scrollbar"
      style={{ height: scroller.heightPixels }}
      aria-hidden
      onPointerDown={grab}
      onPointerMove={drag}
    >
      <div style={{ top: thumb.offset, height: thumb.size }} />
    </div>
  );
}
