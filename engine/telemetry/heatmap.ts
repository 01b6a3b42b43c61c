import { percentile } from '../figures/numbers';
import type { View } from '../plots/reducers';
import { binsOf, gridOf } from './bins';
import type { Samples } from './samples';
import { scaleOf } from './scales';
import type { Port } from './topology';
import type { Heatmap, HeatRow, HopMeasure, HopStatistic } from './types';

const CELL_PIXELS = 8;

/** One scale serves all rows: that of `scalePort`. A port in another unit stays blank. */
export function heatmapOf(
  samples: Samples,
  portIds: readonly number[],
  view: View,
  measure: HopMeasure,
  statistic: HopStatistic,
  scalePort: Port | undefined,
): Heatmap {
  const runs = portIds.map((id) => samples.ofPortWithin(id, view));
  const sizes = Int32Array.from(runs, ({ hops }) => hops.length).filter((size) => size > 0);
  const grid = gridOf(view, CELL_PIXELS, percentile(sizes.sort(), 0.5) ?? 0);
  const scale = scaleOf(scalePort ?? { delayKind: 0, queueUnit: 'raw' }, measure);
  const rows = portIds.map((id, place): HeatRow => {
    const filled = <T>(value: T): T[] => Array.from({ length: grid.count }, () => value);
    const row = { port: id, values: filled<number | null>(null), counts: filled(0), frames: filled(0) };
    const port = samples.store.topology.ports.at(id > 0 ? id - 1 : Infinity);
    const own = port && scaleOf(port, measure);
    if (!port || own?.unit !== scale.unit || own.unitName !== scale.unitName) return row;
    for (const bin of binsOf(samples, runs[place], grid, samples.valueOf(port, measure))) {
      row.values[bin.index] = bin[statistic];
      row.counts[bin.index] = bin.count;
      row.frames[bin.index] = statistic === 'median' ? bin.medianFrame : bin.maximumFrame;
    }
    return row;
  });
  return { startNs: grid.startNs, binNs: grid.binNs, ...scale, rows };
}
