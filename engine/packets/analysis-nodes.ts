import type { FieldValue } from '../../dissectors/core/field';
import { generatedNode, type TreeNode } from '../../dissectors/core/node';
import { describeCause } from '../../display/causes';
import { formatBytes } from '../../display/units';
import { fateOf } from '../figures/entropy';
import { summariseEpisode } from '../figures/episodes';
import type { Figures } from '../figures/figures';
import { visibilityOf } from '../figures/flows';
import { summariseMessage } from '../figures/messages';
import { MAX_ATTEMPTS_SEARCHED } from '../flows/episodes';
import { codeOf, Flag, isReply, Kind, kindOf } from '../flows/events';
import type { Flow } from '../flows/flow';
import type { FlowModel } from '../flows/model';
import { analysisFieldsOf, flowFields, type AnalysisKey } from './analysis-fields';

/** A node, or none when the value is null, false or NaN. */
type Make = (key: AnalysisKey, value: FieldValue | null | boolean, extra?: Partial<TreeNode>) => TreeNode[];

/** The episodes in which a frame is a step, oldest first. */
export function episodesOfFrame(model: FlowModel, flow: Flow, frame: number): number[] {
  const { episodes, events } = model;
  if (flow.episodes === 0 || !(events.flags.get(frame) & Flag.sequenced)) return [];
  const found: number[] = [];
  let episode = episodes.latestOf(flow, events.sequence.get(frame));
  for (let searched = 0; episode !== 0 && searched < MAX_ATTEMPTS_SEARCHED; searched++) {
    if (episodes.stepsOf(episode).includes(frame)) found.unshift(episode);
    episode = episodes.previousOfSequence.get(episode);
  }
  return found;
}

function episodeNode(figures: Figures, episode: number, make: Make): TreeNode[] {
  const summary = summariseEpisode(figures, episode);
  return make('episode', summary.cause, {
    text: `Loss episode: ${describeCause(summary)}`,
    children: [
      ...make('episode.original', summary.original_frame),
      ...make('episode.trim', summary.trim_frame),
      ...make('episode.nack', summary.nack_frame),
      ...make('episode.retransmission', summary.retransmission_frame),
      ...make('episode.ack', summary.ack_frame),
      ...make('episode.recovery_time', summary.recovery_ns),
    ],
  });
}

function messageNode(model: FlowModel, message: number, make: Make): TreeNode[] {
  const summary = summariseMessage(model, message);
  const size = summary.length_bytes === null ? '' : ` of ${formatBytes(summary.length_bytes)}`;
  return make('message', summary.operation, {
    text: `Message: ${summary.operation}${size}${summary.whole ? '' : ', not seen whole'}`,
    children: [
      ...make('message.first', summary.first_frame),
      ...make('message.reassembled_in', summary.whole && model.messages.lastPartFrame.get(message)),
      ...make('message.acked_in', summary.ack_frame),
      ...make('message.completion_time', summary.completion_ns),
    ],
  });
}

function senderNodes(figures: Figures, flow: Flow, frame: number, make: Make): TreeNode[] {
  const { model, capture } = figures;
  const { events } = model;
  const flags = events.flags.get(frame);
  const has = (flag: number): boolean => (flags & flag) !== 0;
  const isData = kindOf(flags) === Kind.data;
  const ackedIn = events.ackedIn.get(frame);
  const message = flow.delivery.hasMessages ? events.message.get(frame) : 0;
  const lastHop = has(Flag.lastHop) || (has(Flag.trimmed) && capture.trimRules.isLastHop(codeOf(flags)));
  return [
    ...make(
      'payload_bytes',
      isData && flow.delivery.countsData && !has(Flag.trimmed) && events.payloadBytes.get(frame),
    ),
    ...make('trimmed', has(Flag.trimmed)),
    ...make('trimmed_later', has(Flag.trimReported) && !has(Flag.trimmed)),
    ...make('trimmed_last_hop', lastHop),
    ...make('lost', fateOf(flags) === 'lost' && !has(Flag.nacked)),
    ...make('retransmission', has(Flag.retransmission)),
    ...make('spurious_retransmission', has(Flag.retransmission) && ackedIn !== 0 && ackedIn < frame),
    ...make('retransmission_of', events.previousAttempt.get(frame) || null),
    ...make('reordered', has(Flag.reordered)),
    ...make('ecn_marked', has(Flag.marked)),
    ...make('acked_in', ackedIn || null),
    ...make('rtt', has(Flag.sampled) && events.delayNs.get(frame) + figures.roundTripOffsetNs(flow)),
    ...(message === 0 ? [] : messageNode(model, message, make)),
  ];
}

function replyNodes(figures: Figures, flow: Flow, frame: number, make: Make): TreeNode[] {
  const { events } = figures.model;
  const flags = events.flags.get(frame);
  const delayNs = flags & Flag.sampled ? events.delayNs.get(frame) : NaN;
  return [
    ...make(kindOf(flags) === Kind.nack ? 'nacks_frame' : 'acks_frame', events.answers.get(frame) || null),
    ...make('ack_delay', delayNs),
    ...make('rtt', delayNs + figures.roundTripOffsetNs(flow)),
    ...make('ecn_echo', (flags & Flag.marked) !== 0),
    ...make('failed', (flags & Flag.failed) !== 0),
  ];
}

/** What the analysis found out about a frame, as a node of its tree. */
export function analysisNode(figures: Figures, flow: Flow, frame: number): TreeNode {
  const { model } = figures;
  const { events } = model;
  const id = generatedNode(flowFields.id, flow.id);
  const { fabric, transport } = flow.delivery;
  const fields = fabric ? analysisFieldsOf(transport) : flowFields;
  const make: Make = (key, value, extra) =>
    !fields[key] || value === null || value === false || Number.isNaN(value)
      ? []
      : [generatedNode(fields[key], value === true ? 1 : value, extra)];
  const flags = events.flags.get(frame);
  return generatedNode('root' in fields ? fields.root : fields.flow, undefined, {
    text: fabric ? undefined : `Flow ${flow.id}`,
    children: [
      id,
      ...(transport.streamField ? [generatedNode(transport.streamField, flow.stream)] : []),
      ...make(
        'relative_psn',
        (flags & Flag.sequenced) !== 0 && flow.delivery.sequenced && events.sequence.get(frame),
      ),
      ...make('entropy', events.entropy.get(frame)),
      ...(isReply(kindOf(flags)) ? replyNodes : senderNodes)(figures, flow, frame, make),
      ...make(
        'bytes_in_flight',
        visibilityOf(figures, flow).bytesInFlight && events.bytesInFlight.get(frame),
      ),
      ...episodesOfFrame(model, flow, frame).flatMap((episode) => episodeNode(figures, episode, make)),
    ],
  });
}
