/** Fields that one look at the index or the record gives. */
import type { FieldInfo } from '../../dissectors/core/field';
import { flowFields } from './analysis-fields';
import { frameFields } from './frame-fields';
import { indexedFrameFields, type FramePlace, type IndexedValue } from './frame-node';
import { reread } from './reread';
import type { Slot, Source } from './slot';

const DIRECT_FIELDS = new Map<FieldInfo, IndexedValue>([
  ...indexedFrameFields,
  [frameFields.wireBytes, ({ capture, frame }) => reread(capture, frame).record.wireBytes],
  [frameFields.capturedBytes, ({ capture, frame }) => reread(capture, frame).record.capturedBytes],
  [flowFields.id, ({ capture, frame }) => capture.model.flowOf(frame)?.id],
]);

function frameSource(place: FramePlace, slot: Slot, copiesBytes: boolean): Source {
  function bytesOfFrame(): Uint8Array {
    const { bytes, start, capturedBytes } = reread(place.capture, place.frame).record;
    return copiesBytes
      ? bytes.slice(start, start + capturedBytes)
      : bytes.subarray(start, start + capturedBytes);
  }
  return {
    slots: [slot],
    fill: () => slot.add(frameFields.frame, slot.wantsBytes ? bytesOfFrame() : undefined, 1),
  };
}

export function directSource(place: FramePlace, slot: Slot, copiesBytes: boolean): Source | undefined {
  if (slot.isFor(frameFields.frame)) return frameSource(place, slot, copiesBytes);
  const [field, valueAt] = [...DIRECT_FIELDS].find(([candidate]) => slot.isFor(candidate)) ?? [];
  if (!field || !valueAt || slot.wantsBytes) return undefined;
  function fill(): void {
    const value = valueAt!(place);
    if (value !== undefined) slot.add(field!, value, 1);
  }
  return { slots: [slot], fill };
}
