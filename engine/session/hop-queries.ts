/** What the Hops screen asks. */
import type { Unit } from '../../display/units';
import type { Queries, QueryParams } from '../api/types';
import type { Flow } from '../flows/flow';
import { hopFiguresOf } from '../telemetry';
import type { HopMeasure, HopOverview, PathGraph, PortSummary } from '../telemetry/types';
import type { Display } from './display';
import { pageOf } from './page';
import { compareCells } from './sorting';

export interface HopsDetail {
  readonly overview: HopOverview;
  readonly graph: PathGraph;
  /** Those that the graph draws. */
  readonly ports: PortSummary[];
}

export interface HeatCells {
  readonly port: PortSummary;
  readonly startNs: number;
  readonly binNs: number;
  readonly values: (number | null)[];
  readonly counts: number[];
  readonly frames: number[];
  /** The top of the colour scale, which is the same for every row. */
  readonly top: number;
  readonly unit: Unit;
  readonly unitName?: string;
}

/** The scale reaches the hottest cell of this many of the hottest ports, so it holds still as the rows scroll. */
const PORTS_THAT_SET_THE_SCALE = 32;

const PEAKS: Readonly<Record<HopMeasure, (port: PortSummary) => number | null>> = {
  delay: (port) => port.delay_max_ns ?? port.delay_max_raw,
  queue: (port) => port.queue_max,
  utilisation: (port) => port.utilisation_max,
  load: (port) => port.load_level_max,
};

type HopQuery = 'hops' | 'heatRows' | 'port' | 'portTracks' | 'portFlows' | 'paths';

export function hopQueries(
  display: Display,
  flowOf: (params: { flow: number }) => Flow,
): Pick<Queries, HopQuery> {
  const figures = (): ReturnType<typeof hopFiguresOf> => hopFiguresOf(display.shown);
  const ordered = (order: QueryParams<'port'>['order']): PortSummary[] =>
    order === 'path'
      ? figures().ports()
      : figures()
          .ports()
          .toSorted((a, b) => compareCells(a.rank, b.rank, false));

  return {
    hops() {
      const graph = figures().graph();
      const drawn = new Set(graph.links.map((link) => link.port));
      return {
        overview: figures().overview(),
        graph,
        ports: figures()
          .ports()
          .filter(({ id }) => drawn.has(id)),
      };
    },
    heatRows({ start, count, order, measure, statistic, ...view }) {
      const ports = ordered(order);
      const peakOf = PEAKS[measure];
      const hottest = ports
        .toSorted((a, b) => compareCells(peakOf(a), peakOf(b), true))
        .slice(0, PORTS_THAT_SET_THE_SCALE);
      const ids = [...new Set([...ports.slice(start, start + count), ...hottest].map(({ id }) => id))];
      const { rows, ...scale } = figures().heatmap(ids, view, measure, statistic);
      const topOfRow = (values: (number | null)[]): number =>
        Math.max(0, ...values.map((value) => value ?? 0));
      const top = Math.max(
        0,
        ...rows
          .filter((row) => hottest.some(({ id }) => id === row.port))
          .map(({ values }) => topOfRow(values)),
      );
      return pageOf({ start, count }, ports.length, (index) => ({
        ...rows[index - start],
        ...scale,
        top,
        port: ports[index],
      }));
    },
    port({ port, order }) {
      const ports = ordered(order);
      const row = ports.findIndex(({ id }) => id === port);
      return row < 0 ? null : { summary: ports[row], row };
    },
    portTracks: ({ port, ...view }) => figures().portTracks(port, view),
    portFlows({ port, startNs, endNs, ...page }) {
      const flows = figures().portFlows(port, { startNs, endNs });
      return pageOf(page, flows.length, (index) => flows[index]);
    },
    paths(params) {
      const paths = figures().paths(flowOf(params));
      return pageOf(params, paths.length, (index) => paths[index]);
    },
  };
}
