import './plots.css';
import { Maximize2, ZoomIn, ZoomOut } from 'lucide-react';
import { useCallback, useMemo, useState, type ReactNode } from 'react';
import { AXIS_HEIGHT, paintTimeAxis } from '../../display/paint';
import { plotWidth, TimeScale } from '../../display/scale';
import type { Surface } from '../../display/surface';
import { formatDuration } from '../../display/units';
import type { EntropyOrder, PacketDetail } from '../../engine/api/types';
import { useQuery } from '../api/use-query';
import { useSize } from '../widgets/hooks';
import { IconButton } from '../widgets/IconButton';
import { useKeys } from '../widgets/keys';
import { Pending } from '../widgets/Placeholder';
import { Canvas } from './Canvas';
import { Cursor } from './Cursor';
import { TrackView } from './TrackView';
import { useGestures } from './use-gestures';
import type { TimeAxis } from './use-time-axis';
import { spanOf } from './viewport';

const KEY_ZOOM = 1.5;
const BUTTON_ZOOM = 2;
const KEY_PAN_SHARE = 0.15;

interface Props {
  /** Without it, the whole capture is plotted. */
  readonly of?: { readonly flow: number; readonly order: EntropyOrder } | 'graphs';
  readonly axis: TimeAxis;
  readonly selected?: PacketDetail;
  readonly onPick: (frame: number) => void;
}

/** Plots on one time axis, with one cursor. */
export function TrackStack({ of, axis, selected, onPick }: Props): ReactNode {
  const [element, setElement] = useState<HTMLElement | null>(null);
  const [scrolling, setScrolling] = useState<HTMLElement | null>(null);
  const { width, height } = useSize(scrolling);
  const { startNs, endNs } = axis.window;
  const scale = useMemo(() => new TimeScale({ startNs, endNs }, width), [startNs, endNs, width]);
  const flow = of === 'graphs' ? undefined : of;
  const view = { startNs, endNs, pixels: plotWidth(width), ...flow };
  const { data: tracks, error } = useQuery(
    flow ? 'flowTracks' : of ? 'graphTracks' : 'captureTracks',
    width > 0 ? view : null,
  );
  const [pointer, gestures] = useGestures({ element, tracks: tracks ?? [], scale, axis, onPick });
  const paintAxis = useCallback((surface: Surface) => paintTimeAxis(surface, scale), [scale]);

  const zoom = (factor: number) => (): void =>
    axis.zoom(factor, pointer && scale.timeAt(pointer.x), selected?.timeNs);
  useKeys({
    w: zoom(1 / KEY_ZOOM),
    s: zoom(KEY_ZOOM),
    a: () => axis.pan(-KEY_PAN_SHARE),
    d: () => axis.pan(KEY_PAN_SHARE),
    f: axis.fit,
  });

  return (
    <div className="plots">
      <div className="toolbar">
        <span role="status" aria-label="Time window">
          <strong>
            {axis.isZoomed
              ? `${formatDuration(spanOf(axis.window))} in view`
              : flow
                ? 'Whole flow'
                : 'Whole capture'}
          </strong>
        </span>
        <span className="hint">Drag to zoom, Shift-drag to pan, click a mark for its packet</span>
        <IconButton icon={ZoomIn} label="Zoom in" shortcut="W" onPress={zoom(1 / BUTTON_ZOOM)} />
        <IconButton
          icon={ZoomOut}
          label="Zoom out"
          shortcut="S"
          isDisabled={!axis.isZoomed}
          onPress={zoom(BUTTON_ZOOM)}
        />
        <IconButton
          icon={Maximize2}
          label="Show all"
          shortcut="F"
          isDisabled={!axis.isZoomed}
          onPress={axis.fit}
        />
      </div>
      <div
        className="track-stack"
        ref={setElement}
        data-pickable={pointer?.over ? '' : undefined}
        {...gestures}
      >
        <div className="tracks" ref={setScrolling}>
          {tracks?.map((track) => (
            <TrackView key={track.key} track={track} scale={scale} width={width} selected={selected} />
          )) ?? <Pending error={error} />}
        </div>
        <div className="time-axis">
          <Canvas width={width} height={AXIS_HEIGHT} label="Time since the first packet" paint={paintAxis} />
        </div>
        {pointer && <Cursor pointer={pointer} scale={scale} height={height} />}
      </div>
    </div>
  );
}
