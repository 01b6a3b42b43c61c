/** The plots of a flow with in-band telemetry: one for each hop along its paths, and HPCC's estimates. */
import { baseRttSetting } from '../../dissectors/telemetry/fabric/hpcc-settings';
import type { Track } from '../../display/track';
import { formatDuration, plural, type Unit } from '../../display/units';
import type { Figures } from '../figures/figures';
import type { Flow } from '../flows/flow';
import { hasTelemetry, hopFiguresOf, type HopFigures } from '../telemetry';
import { Delay } from '../telemetry/delays';
import type { EstimateKey } from '../telemetry/hpcc-estimate';
import type { PortFigures } from '../telemetry/port-summaries';
import { hasMeasure, trackOf } from '../telemetry/port-tracks';
import type { HopValue } from '../telemetry/samples';
import { DELAY_NOTES, scaleOf } from '../telemetry/scales';
import type { HopMeasure } from '../telemetry/types';
import { MarkReducer, Range, StepReducer, type View } from './reducers';

const HOP_TRACK_HEIGHT = 60;
/** On a longer path, the hops with the hottest ports are plotted. */
const MAX_HOP_TRACKS = 8;

/** One place along the flow's paths, where a sprayed flow meets several ports. */
interface Stage {
  readonly position: number;
  readonly measure: HopMeasure;
  /** The hottest first. */
  readonly ports: readonly PortFigures[];
}

const rankOf = ({ summary }: PortFigures): number => summary.rank ?? Number.MAX_SAFE_INTEGER;

/** A delay that is only estimated from the queue gives way to the queue itself. */
const measureOf = (port: PortFigures): HopMeasure | undefined =>
  (['delay', 'queue', 'utilisation', 'load'] as const).find(
    (measure) => hasMeasure(port, measure) && (measure !== 'delay' || port.port.delayKind !== Delay.queue),
  );

function stagesOf(hops: HopFigures, flow: Flow): Stage[] {
  const byPosition: Set<number>[] = [];
  for (const { ports } of hops.paths(flow))
    ports.forEach((id, position) => (byPosition[position] ??= new Set()).add(id));
  return byPosition
    .flatMap((ids, position): Stage[] => {
      const all = [...ids].map((id) => hops.port(id)!).sort((a, b) => rankOf(a) - rankOf(b));
      const lead = all.find(measureOf);
      if (!lead) return [];
      const measure = measureOf(lead)!;
      const scaleText = ({ port }: PortFigures): string => JSON.stringify(scaleOf(port, measure));
      const ports = all.filter((port) => hasMeasure(port, measure) && scaleText(port) === scaleText(lead));
      return [{ position, measure, ports }];
    })
    .sort((a, b) => rankOf(a.ports[0]) - rankOf(b.ports[0]))
    .slice(0, MAX_HOP_TRACKS)
    .sort((a, b) => a.position - b.position);
}

function stageTrack(
  { samples, labels }: HopFigures,
  rows: Int32Array,
  { position, measure, ports }: Stage,
  view: View,
): Track {
  const { traces, hops } = samples.store;
  const { port: hottest } = ports[0];
  const readers = new Map<number, HopValue>(
    ports.map(({ port }) => [port.id, samples.valueOf(port, measure)]),
  );
  function forEachSample(take: (value: number, trace: number, port: number) => void): void {
    for (const trace of rows) {
      if (traces.hopCount(trace) <= position) continue;
      const hop = traces.firstHop.get(trace) + position;
      const value = readers.get(hops.port(hop))?.(hop) ?? NaN;
      if (!Number.isNaN(value)) take(value, trace, hops.port(hop));
    }
  }
  const extent = new Range();
  extent.include(0);
  forEachSample((value) => extent.include(value));
  const range = extent.padded(extent.min >= 0);
  const own = new MarkReducer('data', labels.full(hottest), view, range, HOP_TRACK_HEIGHT);
  const others = new MarkReducer(
    'context',
    plural(ports.length - 1, 'other port'),
    view,
    range,
    HOP_TRACK_HEIGHT,
  );
  forEachSample((value, trace, port) =>
    (port === hottest.id ? own : others).add(samples.timeOf(trace), value, traces.frame.get(trace)),
  );
  const layers = ports.length > 1 ? [others.layer, own.layer] : [own.layer];
  const note = measure === 'delay' ? DELAY_NOTES[hottest.delayKind] : undefined;
  const track = trackOf(
    `hop-${position}`,
    `Hop ${position}: ${measure}`,
    scaleOf(hottest, measure),
    layers,
    note,
  );
  return { ...track, ...range, height: HOP_TRACK_HEIGHT };
}

const ESTIMATES: readonly { key: EstimateKey; title: string; label: string; unit: Unit; factor: number }[] = [
  { key: 'utilisation', title: 'HPCC’s U', label: 'U', unit: 'percent', factor: 100 },
  { key: 'windowBytes', title: 'HPCC’s window', label: 'Window', unit: 'bytes', factor: 1 },
  { key: 'bottleneck', title: 'Hop that sets U', label: 'Position', unit: 'count', factor: 1 },
];

function estimateTracks(figures: Figures, flow: Flow, rows: Int32Array, view: View): Track[] {
  const { samples, estimate } = hopFiguresOf(figures);
  const hasEstimate = (): boolean =>
    samples.ofFlow(flow.id).some((trace) => estimate.get('utilisation', trace) >= 0);
  if (!figures.timeline(flow).remember(estimateTracks, hasEstimate)) return [];
  const note = `estimate, for a base round trip of ${formatDuration(figures.capture.registry.settings.get(baseRttSetting))}`;
  return ESTIMATES.map(({ key, title, label, unit, factor }) => {
    const steps = new StepReducer('steps', 'data', label, view, new Range());
    for (const trace of rows) {
      const value = factor * estimate.get(key, trace);
      if (!Number.isNaN(value))
        steps.add(samples.timeOf(trace), value, samples.store.traces.frame.get(trace));
    }
    return trackOf(`hpcc-${key}`, title, { unit }, [steps.finish(flow.endNs)], note);
  });
}

export function hopTracks(figures: Figures, flow: Flow, view: View): Track[] {
  if (!hasTelemetry(figures.capture)) return [];
  const hops = hopFiguresOf(figures);
  const { samples } = hops;
  const { run, stages } = figures.timeline(flow).remember(hops, () => {
    const traces = samples.ofFlow(flow.id);
    return { run: samples.byTime({ hops: traces, traces }), stages: stagesOf(hops, flow) };
  });
  const { traces } = samples.within(run, view);
  return [
    ...stages.map((stage) => stageTrack(hops, traces, stage, view)),
    ...estimateTracks(figures, flow, traces, view),
  ];
}
