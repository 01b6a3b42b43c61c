import { generatedNode, type TreeNode } from '../../dissectors/core/node';
import { formatDuration, plural } from '../../display/units';
import type { Figures } from '../figures/figures';
import { Delay } from '../telemetry/delays';
import { FrameHops } from '../telemetry/frame-hops';
import { formatQueue } from '../telemetry/scales';
import {
  HOP_FIELDS,
  hopField,
  isPresent,
  telemetryField,
  TRACE_FIELDS,
  valueOf,
  type HopField,
} from './hop-fields';

function fieldNodes(fields: readonly HopField[], at: FrameHops, place?: Partial<TreeNode>): TreeNode[] {
  return fields.flatMap((field) => {
    const reading = field.read(at);
    return isPresent(reading) ? [generatedNode(field.info, valueOf(field.info, reading), place)] : [];
  });
}

function hopNode(at: FrameHops): TreeNode {
  const { port, hopRow, position } = at;
  const { hops } = at.store;
  const queue = hops.queue.get(hopRow);
  const parts = [
    port && !port.isNameless && at.hopFigures.labels.full(port),
    hops.delayKind(hopRow) > Delay.raw && `delay ${formatDuration(hops.delay.get(hopRow))}`,
    queue >= 0 && `queue ${formatQueue(queue, at.trace.queueUnit)}`,
    hops.dropped(hopRow) && 'dropped',
  ].filter(Boolean);
  const text = parts.length === 0 ? `Hop ${position}` : `Hop ${position}: ${parts.join(', ')}`;
  const place = at.recordBytes;
  return generatedNode(hopField, undefined, { ...place, text, children: fieldNodes(HOP_FIELDS, at, place) });
}

/** A node for each of the frame's traces, with its hops in travel order, each on its record's bytes. */
export function telemetryNodes(figures: Figures, frame: number): TreeNode[] {
  if (!figures.capture.telemetry) return [];
  const at = new FrameHops(figures).moveTo(frame);
  return at.mapTraces(() => {
    const text = `${telemetryField.title}: ${at.format.title}, ${plural(at.hopCount, 'hop')}`;
    const children = [...fieldNodes(TRACE_FIELDS, at), ...at.mapHops(() => hopNode(at))];
    return generatedNode(telemetryField, undefined, { text, children });
  });
}
