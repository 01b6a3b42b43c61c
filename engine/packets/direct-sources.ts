/** Fields that one look at the index or the record gives. */
import type { FieldInfo } from '../../dissectors/core/field';
import { contentOf } from '../capture/record';
import type { Figures } from '../figures/figures';
import type { Capture } from '../index/capture';
import { flowFields } from './analysis-fields';
import { eventFields } from './event-values';
import { frameFields } from './frame-fields';
import { indexedFrameFields, type FramePlace, type IndexedValue } from './frame-node';
import { reread } from './reread';
import type { Slot, Source } from './slot';

/** The index raises a length that is below the captured one. A length above every captured one is untouched. */
function wireLength({ frames, reader }: Capture): IndexedValue {
  const longestCaptured = reader.interfaces.reduce(
    (most, source) => Math.max(most, source.longestCapturedBytes),
    0,
  );
  const { count } = frames;
  return ({ capture, frame }) => {
    const indexed = frames.wireBytes.get(frame);
    const isAsStored = indexed > longestCaptured && indexed < 0x7fffffff && frame <= count;
    return isAsStored ? indexed : reread(capture, frame).record.wireBytes;
  };
}

function frameSource(place: FramePlace, slot: Slot, keepsBytes: boolean): Source {
  function fill(): void {
    const bytes = slot.wantsBytes ? contentOf(reread(place.capture, place.frame).record) : undefined;
    slot.add(frameFields.frame, keepsBytes ? bytes?.slice() : bytes, 1);
  }
  return { slots: [slot], fill };
}

function valueSource(place: FramePlace, slot: Slot, field: FieldInfo, valueAt: IndexedValue): Source {
  function fill(): void {
    const value = valueAt(place);
    if (value !== undefined) slot.add(field, value, 1);
  }
  return { slots: [slot], fill };
}

/** One source for each slot that can have one. */
export function directSources(
  figures: Figures,
  place: FramePlace,
  slots: readonly Slot[],
  keepsBytes: boolean,
): Source[] {
  const known: [FieldInfo, IndexedValue][] = [
    ...indexedFrameFields,
    ...eventFields(figures),
    [frameFields.wireBytes, wireLength(place.capture)],
    [frameFields.capturedBytes, ({ capture, frame }) => reread(capture, frame).record.capturedBytes],
    [flowFields.id, ({ capture, frame }) => capture.model.flowOf(frame)?.id],
  ];
  return slots.flatMap((slot) => {
    if (slot.isFor(frameFields.frame)) return frameSource(place, slot, keepsBytes);
    const found = !slot.wantsBytes && known.find(([field]) => slot.isFor(field));
    return found ? valueSource(place, slot, ...found) : [];
  });
}
