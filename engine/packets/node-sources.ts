/** Sources that build nodes and pick the wanted fields from them. */
import type { FieldInfo } from '../../dissectors/core/field';
import { formatSeconds, generatedNode, type TreeNode } from '../../dissectors/core/node';
import type { Figures } from '../figures/figures';
import { analysisNode } from './analysis-nodes';
import { columnFields } from './column-fields';
import { expertFields, expertNodes } from './expert-fields';
import { frameNode, type FramePlace } from './frame-node';
import { relativeNsOf } from './frame-times';
import { Inspector, type DissectedFrame } from './inspector';
import { reread } from './reread';
import type { Slot, Source } from './slot';

const NO_BYTES = new Uint8Array(0);

function collect(
  slots: readonly Slot[],
  nodes: readonly TreeNode[],
  buffers: DissectedFrame['buffers'] = [],
): void {
  const layerCounts = new Map<string, number>();
  function visit(node: TreeNode, enclosingLayer: number): void {
    const { field, start, length } = node;
    let layer = enclosingLayer;
    if (field.type === 'protocol')
      layerCounts.set(field.name, (layer = (layerCounts.get(field.name) ?? 0) + 1));
    for (const slot of slots) {
      if (!slot.isFor(field)) continue;
      const bytes =
        slot.wantsBytes && (buffers[node.buffer]?.bytes ?? NO_BYTES).subarray(start, start + length);
      slot.add(field, bytes || node.value, layer);
    }
    for (const child of node.children) visit(child, layer);
  }
  for (const node of nodes) visit(node, 1);
}

/** The slowest source, which has every field. */
export function treeSource(figures: Figures, place: FramePlace, slots: readonly Slot[]): Source {
  const inspector = new Inspector(place.capture);
  const wantsExpert = Object.values(expertFields).some((field) => slots.some((slot) => slot.isFor(field)));
  function fill(): void {
    const { tree, buffers } = inspector.dissect(figures, place.frame, place.previousDisplayed);
    collect(slots, wantsExpert ? [...tree, ...expertNodes(tree)] : tree, buffers);
  }
  return { slots, fill };
}

export const recordSource = (place: FramePlace, slots: readonly Slot[]): Source => ({
  slots,
  fill: () => collect(slots, [frameNode(place, reread(place.capture, place.frame))]),
});

export function analysisSource(figures: Figures, place: FramePlace, slots: readonly Slot[]): Source {
  function fill(): void {
    const flow = place.capture.model.flowOf(place.frame);
    if (flow) collect(slots, [analysisNode(figures, flow, place.frame)]);
  }
  return { slots, fill };
}

/** With as many decimals as the frame's clock has. */
function timeText({ capture, frame }: FramePlace): string {
  const ns = relativeNsOf(capture, frame);
  if (ns === undefined) return '';
  if (capture.annotations.timeReferences.has(frame)) return '*REF*';
  const { tickNs } = reread(capture, frame).record.source.clock;
  return formatSeconds(ns).slice(0, tickNs % 1000 === 0 ? -3 : undefined);
}

export function columnSource(place: FramePlace, slots: readonly Slot[]): Source {
  const inspector = new Inspector(place.capture);
  function fill(): void {
    const row = inspector.row(place.frame);
    const texts = { ...row, number: String(row.frame), time: timeText(place), length: String(row.wireBytes) };
    const nodeOf = ([key, field]: [string, FieldInfo]): TreeNode =>
      generatedNode(field, texts[key as keyof typeof columnFields]);
    collect(slots, Object.entries(columnFields).map(nodeOf));
  }
  return { slots, fill };
}
