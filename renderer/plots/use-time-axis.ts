import type { TimeWindow } from '../../display/track';
import { setWindow, useView } from '../state/view';
import { confine, contains, middleOf, panned, spanOf, zoomed } from './viewport';

export interface TimeAxis {
  readonly window: TimeWindow;
  readonly isZoomed: boolean;
  readonly show: (window: TimeWindow) => void;
  /** About the first of the anchors that is in view, or else the middle. */
  readonly zoom: (factor: number, ...anchorsNs: (number | null | undefined)[]) => void;
  /** By a share of the window's width. */
  readonly pan: (share: number) => void;
  readonly fit: () => void;
}

const within = (shared: TimeWindow | null, extent: TimeWindow): TimeWindow | null =>
  shared && confine(shared, extent);

/** The shared time window, as a view of `extent` sees and changes it. */
export function useTimeAxis(extent: TimeWindow): TimeAxis {
  const window = within(
    useView((view) => view.window),
    extent,
  );
  // Wheel events come faster than renders, so each change starts from the store.
  const latest = (): TimeWindow => within(useView.getState().window, extent) ?? extent;
  const show = (wanted: TimeWindow): void => setWindow(confine(wanted, extent));
  return {
    window: window ?? extent,
    isZoomed: window !== null,
    show,
    zoom(factor, ...anchorsNs) {
      const anchorNs = anchorsNs.find((timeNs) => typeof timeNs === 'number' && contains(latest(), timeNs));
      show(zoomed(latest(), factor, anchorNs ?? middleOf(latest())));
    },
    pan: (share) => show(panned(latest(), share * spanOf(latest()))),
    fit: () => setWindow(null),
  };
}
