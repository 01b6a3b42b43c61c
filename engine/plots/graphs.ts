/** Plots of any filter or numeric field over time. */
import type { FieldInfo } from '../../dissectors/core/field';
import { GRAPH_MEASURES, type Graph } from '../../display/graph';
import { roundStep } from '../../display/scale';
import { addPoint, emptyLayer, type Track } from '../../display/track';
import { formatDuration, type Unit } from '../../display/units';
import { Table } from '../index/column';
import type { FrameTable } from '../index/frames';
import { Range, type View } from './reducers';

const BIN_PIXELS = 6;
const TRACK_HEIGHT = 140;

/** The values that one graph has gathered. Each zoom bins them anew, without reading a packet. */
export class GraphSamples extends Table {
  readonly frame = this.ints();
  readonly value = this.doubles();
  /** Why there are none, if the graph itself is wrong. */
  problem?: string;

  /** `field` is undefined for a graph of packets or bytes. */
  constructor(
    readonly graph: Graph,
    readonly field?: FieldInfo,
  ) {
    super();
  }

  add(frame: number, value: number): void {
    const row = this.addRow();
    this.frame.set(row, frame);
    this.value.set(row, value);
  }
}

function unitOf({ graph: { measure }, field }: GraphSamples): Unit {
  if (measure === 'rate') return 'bitsPerSecond';
  if (field?.type === 'time') return 'nanoseconds';
  return measure === 'bytes' || field?.unit === 'bytes' ? 'bytes' : 'count';
}

function titleOf({ graph: { measure, filter }, field }: GraphSamples): string {
  return `${GRAPH_MEASURES[measure]}${field ? ` ${field.name}` : ''}${filter.trim() && ` where ${filter.trim()}`}`;
}

/** A bin without samples has a total of zero, but no average, minimum or maximum: it is left empty. */
export function graphTrack(samples: GraphSamples, frames: FrameTable, view: View): Omit<Track, 'key'> {
  const { measure } = samples.graph;
  const binNs = roundStep(Math.max(1, ((view.endNs - view.startNs) / view.pixels) * BIN_PIXELS));
  const startNs = Math.floor(view.startNs / binNs) * binNs;
  const bins = Math.floor((view.endNs - startNs) / binNs) + 1;
  const [values, counts, shownFrames] = [new Float64Array(bins), new Int32Array(bins), new Int32Array(bins)];
  const isExtreme = measure === 'minimum' || measure === 'maximum';
  for (let row = 1; row <= samples.count; row++) {
    const frame = samples.frame.get(row);
    const bin = Math.floor((frames.timeNs.get(frame) - startNs) / binNs);
    if (!(bin >= 0 && bin < bins)) continue;
    const value = samples.value.get(row);
    const leads =
      counts[bin]++ === 0 ||
      (isExtreme && (measure === 'minimum' ? value < values[bin] : value > values[bin]));
    if (leads) shownFrames[bin] = frame;
    if (!isExtreme) values[bin] += value;
    else if (leads) values[bin] = value;
  }

  const isTotal = !isExtreme && measure !== 'average';
  const layer = emptyLayer(
    isTotal ? 'area' : 'marks',
    'data',
    samples.field?.title ?? GRAPH_MEASURES[measure],
  );
  const range = new Range();
  values.forEach((value, bin) => {
    if (!isTotal && counts[bin] === 0) return;
    const y =
      measure === 'average' ? value / counts[bin] : measure === 'rate' ? (value * 8e9) / binNs : value;
    const timeNs = isExtreme
      ? frames.timeNs.get(shownFrames[bin])
      : startNs + (bin + (isTotal ? 0 : 0.5)) * binNs;
    addPoint(layer, timeNs, y, shownFrames[bin]);
    range.include(y);
  });
  if (isTotal) addPoint(layer, startNs + bins * binNs, layer.y.at(-1)!, 0);
  return {
    title: titleOf(samples),
    note: `per ${formatDuration(binNs)}`,
    height: TRACK_HEIGHT,
    unit: unitOf(samples),
    binNs: isTotal ? binNs : undefined,
    ...range.padded(isTotal && range.min >= 0),
    layers: [layer],
    unknown:
      samples.problem ?? (samples.count === 0 ? 'No displayed packet has a value to plot.' : undefined),
  };
}
