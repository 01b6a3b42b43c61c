import type { TimeWindow, Track } from '../../display/track';
import type { Figures } from '../figures/figures';
import type { Flow } from '../flows/flow';
import type { View } from '../plots/reducers';
import { UsageError } from '../support/errors';
import { graphOf } from './graph';
import { heatmapOf } from './heatmap';
import { HpccEstimate } from './hpcc-estimate';
import { Labels } from './labels';
import { notesOf } from './notes';
import { changesOf, findPathChanges, pathsOf } from './paths';
import { flowsOfRun } from './port-flows';
import { measurePorts, withNames, type PortFigures } from './port-summaries';
import { hasMeasure, MEASURES, portTracksOf } from './port-tracks';
import { Samples } from './samples';
import { HopStore } from './store';
import type {
  Heatmap,
  HopMeasure,
  HopNote,
  HopOverview,
  HopStatistic,
  PathChange,
  PathGraph,
  PathSummary,
  PortFlow,
  PortSummary,
} from './types';
import { hopVerdict } from './verdict';

/** What is worked out from a capture's telemetry, once. Valid as long as its `Figures`. */
export class HopFigures {
  readonly samples: Samples;
  private measured?: Map<number, PortFigures>;
  private before?: Int32Array;
  private estimated?: HpccEstimate;
  private unfiltered?: Samples;
  private named?: { labels: Labels; overview?: HopOverview; graph?: PathGraph; ports?: PortSummary[] };

  constructor(private readonly figures: Figures) {
    const { capture, model, shown } = figures;
    this.samples = new Samples(capture.telemetry ?? new HopStore(capture.frames), model, shown);
  }

  get labels(): Labels {
    return this.withCurrentNames().labels;
  }

  /** For each trace at which a path changes, the path before; otherwise 0. Frames that are not shown count too. */
  get pathsBefore(): Int32Array {
    return (this.before ??= findPathChanges(this.allSamples));
  }

  /** Frames that are not shown count too. */
  get estimate(): HpccEstimate {
    return (this.estimated ??= new HpccEstimate(this.allSamples, this.figures.capture.registry.settings));
  }

  private get allSamples(): Samples {
    const { store, model } = this.samples;
    return (this.unfiltered ??= this.figures.shown ? new Samples(store, model) : this.samples);
  }

  overview(): HopOverview {
    return (this.withCurrentNames().overview ??= this.survey());
  }

  notes(): HopNote[] {
    return notesOf(this.samples, this.portFigures(), this.figures.capture.lessons, this.labels);
  }

  /** In path order. */
  ports(): PortSummary[] {
    return (this.withCurrentNames().ports ??= this.portFigures().map((port) => withNames(port, this.labels)));
  }

  /** Undefined for a port that no shown packet crossed. */
  port(id: number): PortFigures | undefined {
    return this.measure().get(id);
  }

  graph(): PathGraph {
    return (this.withCurrentNames().graph ??= graphOf(this.samples, this.portFigures(), this.labels));
  }

  /** Utilisation is in percent. */
  heatmap(portIds: readonly number[], view: View, measure: HopMeasure, statistic: HopStatistic): Heatmap {
    const [hottest] = this.portFigures()
      .filter((port) => hasMeasure(port, measure))
      .sort((a, b) => (a.summary.rank ?? 0) - (b.summary.rank ?? 0));
    return heatmapOf(this.samples, portIds, view, measure, statistic, hottest?.port);
  }

  portTracks(portId: number, view: View): Track[] {
    const port = this.requirePort(portId);
    return port ? portTracksOf(this.samples, port, view) : [];
  }

  /** The largest share first. */
  portFlows(portId: number, window: TimeWindow): PortFlow[] {
    const { samples } = this;
    const port = this.requirePort(portId)?.port;
    return port ? flowsOfRun(samples, port, samples.ofPortWithin(portId, window), this.labels) : [];
  }

  paths(flow: Flow): PathSummary[] {
    return pathsOf(this.samples, flow, this.labels);
  }

  /** Those on the flow's paths. Their figures still cover all traffic. */
  portsOfFlow(flow: Flow): PortSummary[] {
    const ids = new Set(this.paths(flow).flatMap(({ ports }) => ports));
    return [...ids].map((id) => withNames(this.port(id)!, this.labels));
  }

  pathChanges(flow: Flow): PathChange[] {
    return changesOf(this.samples, flow, this.pathsBefore);
  }

  private requirePort(id: number): PortFigures | undefined {
    if (!this.samples.store.topology.port(id)) throw new UsageError(`There is no port ${id}.`);
    return this.port(id);
  }

  private measure(): Map<number, PortFigures> {
    return (this.measured ??= new Map(measurePorts(this.samples).map((each) => [each.port.id, each])));
  }

  private portFigures(): PortFigures[] {
    return [...this.measure().values()];
  }

  private withCurrentNames(): NonNullable<HopFigures['named']> {
    const { capture, model } = this.figures;
    if (this.named?.labels.names !== capture.names)
      this.named = { labels: new Labels(capture.names, model.addresses) };
    return this.named;
  }

  private survey(): HopOverview {
    const { samples, labels } = this;
    const { traces, formats, topology } = samples.store;
    const ports = this.portFigures();
    const isUsed = new Uint8Array(topology.pathCount + 1);
    let packets = 0;
    for (let trace = 1, lastFrame = 0; trace < samples.counted.length; trace++) {
      if (!samples.counted[trace]) continue;
      if (traces.frame.get(trace) !== lastFrame || traces.kind(trace) === 'report') packets++;
      lastFrame = traces.frame.get(trace);
      isUsed[traces.path.get(trace)] = 1;
    }
    const flowsOf = ({ port }: PortFigures): PortFlow[] =>
      flowsOfRun(samples, port, samples.ofPort(port.id), labels);
    return {
      formats: [...new Set(formats.map(({ title }) => title))],
      packets,
      ports: ports.length,
      paths: isUsed.subarray(1).reduce((sum, one) => sum + one, 0),
      measures: MEASURES.filter((measure) => ports.some((port) => hasMeasure(port, measure))),
      hottest: ports.find(({ summary }) => summary.rank === 1)?.port.id ?? null,
      verdict:
        formats.length === 0 ? 'The capture has no in-band telemetry.' : hopVerdict(ports, labels, flowsOf),
      notes: this.notes(),
    };
  }
}

const cache = new WeakMap<Figures, HopFigures>();

export function hopFiguresOf(figures: Figures): HopFigures {
  let hops = cache.get(figures);
  // Early in the indexing, the telemetry may be gathered anew.
  const store = figures.capture.telemetry;
  if (!hops || (store && hops.samples.store !== store)) cache.set(figures, (hops = new HopFigures(figures)));
  return hops;
}
