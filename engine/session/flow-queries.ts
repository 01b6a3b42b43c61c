import { windowAround } from '../../display/scale';
import type { EpisodeRow, FlowDetail, FlowRow, MessageRow, QueryParams } from '../api/types';
import { episodeSpan, recoveringSpans, summariseEpisode } from '../figures/episodes';
import type { Figures } from '../figures/figures';
import { summariseFlow, worstFirst } from '../figures/flows';
import { summariseMessage } from '../figures/messages';
import type { FlowSummary } from '../figures/types';
import type { Flow } from '../flows/flow';
import { flowFacts, vantageFact } from '../prose/facts';
import { describeDelivery, flowVerdict } from '../prose/verdict';

/** A timeline bar shows no more separate spells of recovery than this. */
const BAR_SEGMENTS = 200;

const inNaturalOrder = new Intl.Collator('en', { numeric: true });

/** Flow ids in the order of the table. Unknown values go last in both directions. */
export function sortFlows(figures: Figures, { sort, descending }: QueryParams<'flows'>): number[] {
  const summaries = figures.model.flows.map((flow) => summariseFlow(figures, flow));
  const compare = (a: FlowSummary, b: FlowSummary): number => {
    if (sort === 'worst') return worstFirst(a, b);
    const [first, second] = [a[sort], b[sort]];
    if (first === null || second === null) return Number(first === null) - Number(second === null);
    const order =
      typeof first === 'number' ? first - Number(second) : inNaturalOrder.compare(first, String(second));
    return descending ? -order : order;
  };
  return summaries.toSorted(compare).map((summary) => summary.id);
}

export function flowRow(figures: Figures, flow: Flow): FlowRow {
  const { startNs, endNs } = flow;
  return {
    summary: summariseFlow(figures, flow),
    ends: flow.delivery.transport.describeEnds(flow),
    life: startNs <= endNs ? { startNs, endNs } : null,
    recovering: recoveringSpans(figures.model, flow, (endNs - startNs) / BAR_SEGMENTS),
  };
}

export function flowDetail(figures: Figures, flow: Flow): FlowDetail {
  const summary = summariseFlow(figures, flow);
  const { delivery } = flow;
  return {
    summary,
    delivery: describeDelivery(flow),
    sequenceName: delivery.transport.sequenceName,
    verdict: flowVerdict(figures, flow, summary),
    vantage: vantageFact(figures, flow),
    facts: flowFacts(figures, flow, summary),
    extent: windowAround(flow.startNs, flow.endNs),
    hasEpisodes: delivery.reliable,
    hasMessages: delivery.hasMessages,
    hasEntropy: delivery.fabric,
  };
}

const ZOOM_MARGIN = 0.2;

export function episodeRow(figures: Figures, episode: number): EpisodeRow {
  const { startNs, endNs } = episodeSpan(figures.model, episode);
  return { ...summariseEpisode(figures, episode), span: windowAround(startNs, endNs, ZOOM_MARGIN) };
}

export function messageRow({ model }: Figures, message: number): MessageRow {
  const summary = summariseMessage(model, message);
  const [startNs, endNs] = [
    summary.first_frame,
    summary.ack_frame ?? model.messages.lastPartFrame.get(message),
  ].map((frame) => model.frames.timeNs.get(frame));
  return { ...summary, span: windowAround(startNs, endNs, ZOOM_MARGIN) };
}
