import { useEffect, useEffectEvent, useLayoutEffect, useState } from 'react';

export function useSize(element: HTMLElement | null): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    if (!element) return undefined;
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setSize({ width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) }),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, [element]);
  return size;
}

const PIXELS_PER_LINE = 22;

/** React's own wheel handlers are passive, and so cannot keep the page from scrolling or zooming. */
export function useWheel(
  element: HTMLElement | null,
  onWheel: (event: WheelEvent, pixels: { x: number; y: number }) => void,
): void {
  const listener = useEffectEvent((event: WheelEvent) => {
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE;
    onWheel(event, { x: event.deltaX * scale, y: event.deltaY * scale });
  });
  useEffect(() => {
    const handle = (event: WheelEvent): void => listener(event);
    element?.addEventListener('wheel', handle, { passive: false });
    return () => element?.removeEventListener('wheel', handle);
  }, [element]);
}
