/** Hop fields without a tree. Most come from the index alone. */
import type { Figures } from '../figures/figures';
import { FrameHops } from '../telemetry/frame-hops';
import type { FramePlace } from './frame-node';
import {
  HOP_FIELDS,
  hopField,
  isPresent,
  telemetryField,
  TRACE_FIELDS,
  valueOf,
  type HopField,
} from './hop-fields';
import type { Slot, Source } from './slot';

const PER_TRACE: readonly HopField[] = [{ info: telemetryField, read: () => true }, ...TRACE_FIELDS];
const PER_HOP: readonly HopField[] = [{ info: hopField, read: () => true }, ...HOP_FIELDS];

function add(slot: Slot, field: HopField, at: FrameHops, layer: number): void {
  const reading = field.read(at);
  if (isPresent(reading)) slot.add(field.info, valueOf(field.info, reading), layer);
}

/** One source for each slot that can have one. */
export function hopSources(figures: Figures, place: FramePlace, slots: readonly Slot[]): Source[] {
  let cursor: FrameHops | undefined;
  function fill(slot: Slot, field: HopField, isPerHop: boolean): void {
    const store = figures.capture.telemetry;
    if (store === undefined) return;
    if (cursor?.store !== store) cursor = new FrameHops(figures);
    const at = cursor.frame === place.frame ? cursor : cursor.moveTo(place.frame);
    for (let trace = at.firstTrace, layer = 1; trace < at.endTrace; trace++) {
      const count = isPerHop ? store.traces.hopCount(trace) : 1;
      for (let position = 0; position < count; position++)
        add(slot, field, at.turnTo(trace, position), layer++);
    }
  }
  return slots.flatMap((slot) => {
    const field = slot.wantsBytes
      ? undefined
      : [...PER_TRACE, ...PER_HOP].find(({ info }) => slot.isFor(info));
    if (!field) return [];
    const isPerHop = PER_HOP.includes(field);
    return { slots: [slot], fill: () => fill(slot, field, isPerHop) };
  });
}
