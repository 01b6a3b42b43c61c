import { addPoint, emptyLayer, type Layer, type Track } from '../../display/track';
import { formatDuration } from '../../display/units';
import { SMALL_TRACK_HEIGHT } from '../plots/delay';
import { Range, type View } from '../plots/reducers';
import { binsOf, gridOf, type Bin, type Grid } from './bins';
import type { PortFigures } from './port-summaries';
import type { HopValue, Run, Samples } from './samples';
import { DELAY_NOTES, scaleOf, type Scale } from './scales';
import type { HopMeasure } from './types';

const BIN_PIXELS = 4;

export const hasMeasure = ({ summary }: PortFigures, measure: HopMeasure): boolean =>
  ({
    delay: summary.delay_max_ns ?? summary.delay_max_raw,
    queue: summary.queue_max,
    utilisation: summary.utilisation_max,
    load: summary.load_level_max,
  })[measure] !== null;

/** From zero, unless a clock offset goes below it. */
export function extentOf(layers: readonly Layer[]): { min: number; max: number } {
  const range = new Range();
  for (const { y } of layers) for (const value of y) range.include(value);
  if (range.min < 0) range.include(0);
  return range.padded(range.min >= 0);
}

/** Over more empty bins than this the line breaks, as nothing is known of the time between. */
const MAX_BRIDGED_BINS = 2;

/** The maximum of each bin is a mark at its packet's time; the median is a line. */
export function spreadLayers(samples: Samples, bins: readonly Bin[], grid: Grid): Layer[] {
  const maxima = emptyLayer('marks', 'context', 'Maximum');
  const medians: Layer[] = [];
  const breaksAfter = (place: number): boolean =>
    !(bins[place + 1]?.index - bins[place]?.index - 1 <= MAX_BRIDGED_BINS);
  bins.forEach(({ index, median, medianFrame, maximum, maximumFrame }, place) => {
    if (breaksAfter(place - 1)) medians.push(emptyLayer('steps', 'data', 'Median'));
    addPoint(medians.at(-1)!, grid.startNs + index * grid.binNs, median, medianFrame);
    if (breaksAfter(place)) addPoint(medians.at(-1)!, grid.startNs + (index + 1) * grid.binNs, median, 0);
    addPoint(maxima, samples.model.frames.timeNs.get(maximumFrame), maximum, maximumFrame);
  });
  return [maxima, ...medians];
}

export function trackOf(key: string, title: string, scale: Scale, layers: Layer[], note?: string): Track {
  const unitNote =
    scale.unitName && (scale.unitName.startsWith('of') ? 'level 0 to 15' : `in ${scale.unitName}`);
  return {
    key,
    title,
    note: note ?? unitNote,
    height: SMALL_TRACK_HEIGHT,
    unit: scale.unit,
    ...extentOf(layers),
    layers,
  };
}

function packetsTrack(samples: Samples, run: Run, grid: Grid): Track {
  const layer = emptyLayer('area', 'data', 'Packets');
  const bins = new Map(binsOf(samples, run, grid, () => 0).map((bin) => [bin.index, bin]));
  for (let index = 0; index <= grid.count; index++) {
    const bin = bins.get(index);
    addPoint(layer, grid.startNs + index * grid.binNs, bin?.count ?? 0, bin?.medianFrame ?? 0);
  }
  const note = `with telemetry, in each ${formatDuration(grid.binNs)}`;
  return { ...trackOf('hop-packets', 'Packets', { unit: 'count' }, [layer], note), binNs: grid.binNs };
}

const TITLES: Readonly<Record<HopMeasure, string>> = {
  delay: 'Delay',
  queue: 'Queue',
  utilisation: 'Link utilisation',
  load: 'Load',
};
export const MEASURES = Object.keys(TITLES) as HopMeasure[];

export function portTracksOf(samples: Samples, figures: PortFigures, view: View): Track[] {
  const { port, summary } = figures;
  const run = samples.ofPortWithin(port.id, view);
  const grid = gridOf(view, BIN_PIXELS, run.hops.length);
  const layersOf = (valueOf: HopValue): Layer[] =>
    spreadLayers(samples, binsOf(samples, run, grid, valueOf), grid);
  const tracks = MEASURES.filter((measure) => hasMeasure(figures, measure)).map((measure) =>
    trackOf(
      `hop-${measure}`,
      TITLES[measure],
      scaleOf(port, measure),
      layersOf(samples.valueOf(port, measure)),
      measure === 'delay' ? DELAY_NOTES[port.delayKind] : undefined,
    ),
  );
  if (summary.utilisation_max === null && summary.rate_max_bps !== null) {
    const rates = layersOf((hop) => samples.store.hops.rate.get(hop));
    tracks.push(trackOf('hop-rate', 'Sent', { unit: 'bitsPerSecond' }, rates, 'the link’s speed is unknown'));
  }
  return [...tracks, packetsTrack(samples, run, grid)];
}
