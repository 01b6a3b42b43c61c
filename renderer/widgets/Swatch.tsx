import type { ReactNode } from 'react';
import { SWATCH_VIEW_BOX, swatchOf } from '../../display/legend';
import type { Series } from '../../display/palette';
import type { Shape } from '../../display/track';

export function Swatch({ series, shape }: { readonly series: Series; readonly shape?: Shape }): ReactNode {
  const { path, stroke } = swatchOf(series, shape);
  const colour = `var(--${series})`;
  return (
    <svg className="swatch" viewBox={SWATCH_VIEW_BOX} aria-hidden>
      <path
        d={path}
        style={stroke ? { fill: 'none', stroke: colour, strokeWidth: stroke } : { fill: colour }}
      />
    </svg>
  );
}
