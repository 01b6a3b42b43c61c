import { windowAround } from '../../display/scale';
import type { Page, QueryName, QueryParams, QueryResults } from '../api/types';
import { summariseCapture } from '../figures/capture';
import { summariseEntropy } from '../figures/entropy';
import { episodesOf } from '../figures/episodes';
import { Figures } from '../figures/figures';
import { messagesOf } from '../figures/messages';
import type { Capture } from '../index/capture';
import { Inspector } from '../packets/inspector';
import { Ladder } from '../plots/ladder';
import { captureTracks, flowTracks } from '../plots/tracks';
import { captureFacts } from '../prose/facts';
import type { ReportFormat } from '../report/formats';
import { reportPieces } from '../report/report';
import { episodeRow, flowDetail, flowRow, messageRow, sortFlows } from './flow-queries';
import { packetDetail } from './packet-detail';

export type Commands = { [Name in QueryName]: (params: QueryParams<Name>) => QueryResults[Name] } & {
  report(params: { format: ReportFormat; flow?: number }): string;
  cancel(params: object): null;
};

function pageOf<Row>(
  { start, count }: { start: number; count: number },
  total: number,
  rowAt: (index: number) => Row,
): Page<Row> {
  const length = Math.min(count, total - start);
  return { total, rows: Array.from({ length }, (_, offset) => rowAt(start + offset)) };
}

/** All that can be asked of an open capture, while it is being indexed and after. */
export function createCommands(capture: Capture): Commands {
  const inspector = new Inspector(capture);
  let latest = new Figures(capture);
  let flowOrder: { key: string; ids: number[] } | undefined;

  function current(): Figures {
    if (latest.revision !== capture.revision) latest = new Figures(capture);
    return latest;
  }

  const ladderOf = (flow: number, folded: boolean): Ladder =>
    new Ladder(current(), current().requireFlow(flow), folded);

  return {
    status() {
      const summary = summariseCapture(current());
      const { phase, revision, bytesRead, frames } = capture;
      const extent = windowAround(frames.earliestNs, frames.latestNs);
      return { phase, revision, bytesRead, summary, facts: captureFacts(summary), extent };
    },
    captureTracks: (view) => captureTracks(current(), view),
    flows(params) {
      const key = `${capture.revision} ${params.sort} ${params.descending}`;
      if (flowOrder?.key !== key) flowOrder = { key, ids: sortFlows(current(), params) };
      const { ids } = flowOrder;
      return pageOf(params, ids.length, (index) => flowRow(current(), capture.model.flow(ids[index])));
    },
    flow: ({ flow }) => flowDetail(current(), current().requireFlow(flow)),
    flowTracks: ({ flow, order, ...view }) => flowTracks(current(), current().requireFlow(flow), view, order),
    episodes(params) {
      const episodes = episodesOf(current(), current().requireFlow(params.flow));
      return pageOf(params, episodes.length, (index) => episodeRow(current(), episodes[index]));
    },
    messages(params) {
      const messages = messagesOf(current(), current().requireFlow(params.flow));
      return pageOf(params, messages.length, (index) => messageRow(current(), messages[index]));
    },
    entropy(params) {
      const rows = summariseEntropy(current(), current().requireFlow(params.flow), params.order);
      return pageOf(params, rows.length, (index) => rows[index]);
    },
    ladder(params) {
      const ladder = ladderOf(params.flow, params.folded);
      return pageOf(params, ladder.length, (row) => ladder.rung(row));
    },
    ladderRow: ({ flow, folded, frame }) => ladderOf(flow, folded).rowOf(frame),
    packets(params) {
      if (params.flow === undefined)
        return pageOf(params, capture.frames.count, (index) => inspector.row(index + 1));
      const { frames } = current().timeline(current().requireFlow(params.flow));
      return pageOf(params, frames.length, (index) => inspector.row(frames[index]));
    },
    packet: ({ frame }) => packetDetail(current(), inspector, frame),
    report: ({ format, flow }) =>
      [...reportPieces(current(), format, flow === undefined ? undefined : current().requireFlow(flow))].join(
        '',
      ),
    cancel() {
      capture.cancel();
      return null;
    },
  };
}
