import { GLYPHS, type Glyph, type Series } from './palette';
import type { Layer, Shape, Track } from './track';

const SWATCHES: Partial<Record<Shape, Glyph>> = {
  steps: { path: 'M-5 2h5v-4h5', stroke: 1.5 },
  area: { path: 'M-5-3h10v6h-10z' },
  rule: { path: 'M-5 0h4m2 0h4', stroke: 1.5 },
  arcs: { path: 'M-5 2q5-8 10 0', stroke: 1.2 },
};

export const SWATCH_VIEW_BOX = '-6 -6 12 12';

export const swatchOf = (series: Series, shape: Shape = 'marks'): Glyph => SWATCHES[shape] ?? GLYPHS[series];

/** Lanes carry their own labels, and a legend entry for nothing would only distract. A broken line is several layers with one label. */
export const legendOf = (track: Track): Layer[] =>
  track.layers
    .filter((layer) => layer.shape !== 'lane' && layer.timeNs.length > 0)
    .filter(({ label }, index, drawn) => label !== drawn[index - 1]?.label);
