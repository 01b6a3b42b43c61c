import { labelOf, type TreeNode } from '../../dissectors/core/node';
import { escapeControls } from '../../display/escape';
import type { FieldNode, PacketDetail } from '../api/types';
import { episodesOf } from '../figures/episodes';
import type { Figures } from '../figures/figures';
import { finiteOrNull } from '../figures/numbers';
import { lowerBound } from '../figures/timeline';
import { Flag, Kind, kindOf } from '../flows/events';
import { episodesOfFrame } from '../packets/analysis-nodes';
import type { Inspector } from '../packets/inspector';

function toFieldNode(node: TreeNode): FieldNode {
  const { field, buffer, start, length } = node;
  return {
    name: field.name,
    label: escapeControls(labelOf(node)),
    buffer,
    start,
    length,
    frame: field.type === 'framenum' ? Number(node.value) : undefined,
    severity: field.severity,
    children: node.children.map(toFieldNode),
  };
}

function placeOf(figures: Figures, frame: number): PacketDetail['place'] {
  const { model } = figures;
  const flow = model.flowOf(frame);
  if (!flow) return null;
  const flags = model.events.flags.get(frame);
  const episode = episodesOfFrame(model, flow, frame).at(-1);
  const steps = episode === undefined ? [] : model.episodes.stepsOf(episode);
  return {
    flow: flow.id,
    row: lowerBound(figures.timeline(flow).frames, frame),
    sequence: flags & Flag.sequenced ? model.events.sequence.get(frame) : null,
    entropy: kindOf(flags) === Kind.data ? model.events.entropy.get(frame) : null,
    episodeRow: episode === undefined ? null : lowerBound(episodesOf(figures, flow), episode),
    steps: steps
      .map((step) => ({
        frame: step,
        timeNs: model.frames.timeNs.get(step),
        sequence: model.episodes.sequence.get(episode!),
      }))
      .filter(({ timeNs }) => !Number.isNaN(timeNs)),
  };
}

export function packetDetail(figures: Figures, inspector: Inspector, frame: number): PacketDetail {
  const { tree, buffers } = inspector.dissect(figures, frame);
  return {
    frame,
    timeNs: finiteOrNull(figures.model.frames.timeNs.get(frame)),
    tree: tree.map(toFieldNode),
    buffers: buffers.map(({ title, bytes }) => ({ title, base64: Buffer.from(bytes).toString('base64') })),
    place: placeOf(figures, frame),
  };
}
