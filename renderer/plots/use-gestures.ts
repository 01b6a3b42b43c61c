import { useState, type DOMAttributes, type MouseEvent, type PointerEvent } from 'react';
import type { TimeScale } from '../../display/scale';
import type { Track } from '../../display/track';
import { useWheel } from '../widgets/hooks';
import { hitTest, type Hit } from './hit';
import type { TimeAxis } from './use-time-axis';

/** A press that moves less than this is a click. */
const DRAG_PIXELS = 4;
const WHEEL_PIXELS_PER_DOUBLING = 200;

/** In pixels from the top left of the stack of tracks. */
export interface Pointer {
  readonly x: number;
  readonly y: number;
  readonly over?: { readonly track: Track; readonly hit: Hit; readonly top: number };
  /** Where the range that is being dragged out began. */
  readonly rangeFromX?: number;
}

interface Press {
  readonly x: number;
  readonly pans: boolean;
  readonly hasMoved: boolean;
}

interface Options {
  readonly element: HTMLElement | null;
  readonly tracks: readonly Track[];
  readonly scale: TimeScale;
  readonly axis: TimeAxis;
  readonly onPick: (frame: number) => void;
}

/** Click picks a packet, drag zooms to a range, Shift-drag or dragging the axis pans, Ctrl-wheel zooms. */
export function useGestures({
  element,
  tracks,
  scale,
  axis,
  onPick,
}: Options): [Pointer | null, DOMAttributes<HTMLElement>] {
  const [pointer, setPointer] = useState<Pointer | null>(null);
  const [press, setPress] = useState<Press | null>(null);
  const plotPixels = scale.right - scale.left;
  const inPlot = (x: number): number => Math.max(scale.left, Math.min(scale.right, x));

  function locate({ clientX, clientY }: Pick<MouseEvent, 'clientX' | 'clientY'>): Pointer {
    const box = element!.getBoundingClientRect();
    const [x, y] = [clientX - box.left, clientY - box.top];
    const plot = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('[data-track]');
    const track = tracks.find(({ key }) => key === plot?.dataset.track);
    if (!plot || !track) return { x, y };
    const top = plot.getBoundingClientRect().top - box.top;
    const hit = hitTest(track, scale, x, y - top);
    return { x, y, over: hit && { track, hit, top } };
  }

  useWheel(element, (event, { x, y }) => {
    const { x: pointerX, y: pointerY } = locate(event);
    setPointer({ x: pointerX, y: pointerY });
    if (event.ctrlKey || event.metaKey)
      axis.zoom(2 ** (y / WHEEL_PIXELS_PER_DOUBLING), scale.timeAt(inPlot(pointerX)));
    else if (event.shiftKey || Math.abs(x) > Math.abs(y)) axis.pan((x || y) / plotPixels);
    else return;
    event.preventDefault();
  });

  function onPointerDown(event: PointerEvent<HTMLElement>): void {
    if (!(event.target instanceof HTMLCanvasElement) || event.button > 1) return;
    const isOnAxis = event.target.closest('[data-track]') === null;
    event.target.setPointerCapture(event.pointerId);
    setPress({ x: locate(event).x, pans: event.shiftKey || event.button === 1 || isOnAxis, hasMoved: false });
  }

  function onPointerMove(event: PointerEvent): void {
    const here = locate(event);
    if (!press || (!press.hasMoved && Math.abs(here.x - press.x) < DRAG_PIXELS)) return setPointer(here);
    if (press.pans) axis.pan((press.x - here.x) / plotPixels);
    setPress({ ...press, hasMoved: true, x: press.pans ? here.x : press.x });
    setPointer({ x: inPlot(here.x), y: here.y, rangeFromX: press.pans ? undefined : inPlot(press.x) });
  }

  function onPointerUp(event: PointerEvent): void {
    if (!press) return;
    const { x, y, over } = locate(event);
    const [left, right] = [inPlot(Math.min(x, press.x)), inPlot(Math.max(x, press.x))];
    const frame = over?.hit.layer.frames[over.hit.index];
    if (!press.hasMoved && frame) onPick(frame);
    else if (!press.pans && right - left >= DRAG_PIXELS)
      axis.show({ startNs: scale.timeAt(left), endNs: scale.timeAt(right) });
    setPress(null);
    setPointer({ x, y });
  }

  function onPointerLeave(): void {
    setPress(null);
    setPointer(null);
  }

  return [pointer, { onPointerDown, onPointerMove, onPointerUp, onPointerLeave }];
}
