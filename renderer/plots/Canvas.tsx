import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { create } from 'zustand';
import type { Surface } from '../../display/surface';
import { useTheme } from '../state/theme';
import { CanvasSurface, LABEL_FONT } from './canvas-surface';

/** A canvas does not redraw its text when the font arrives. */
const useLabelFont = create(() => ({ isLoaded: false }));
void document.fonts.load(LABEL_FONT).then(() => useLabelFont.setState({ isLoaded: true }));

interface Props {
  readonly width: number;
  readonly height: number;
  readonly label: string;
  /** Runs again whenever it is a new function. */
  readonly paint: (surface: Surface) => void;
}

export function Canvas({ width, height, label, paint }: Props): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { theme } = useTheme();
  const { isLoaded } = useLabelFont();
  useLayoutEffect(() => {
    const element = canvas.current!;
    // Setting the size also clears it.
    element.width = Math.round(width * devicePixelRatio);
    element.height = Math.round(height * devicePixelRatio);
    const context = element.getContext('2d')!;
    context.scale(devicePixelRatio, devicePixelRatio);
    paint(new CanvasSurface(context, theme));
  }, [width, height, paint, theme, isLoaded]);
  return <canvas ref={canvas} role="img" aria-label={label} style={{ width, height }} />;
}
