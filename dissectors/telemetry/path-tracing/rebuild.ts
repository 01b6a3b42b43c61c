/** Gives midpoints their full times. A midpoint is a hop with a `rawTime`. Nothing here allocates. */
import type { Trace } from '../../core';
import type { KeyedValue } from '../keyed-setting';
import { PathClock, periodNs, SECOND_NS } from './clock';

export const TimeProblem = {
  passesSink:
    "The midpoints' times pass the sink's, so pt.shift is wrong or a clock is behind; they are withheld.",
  impossible: "A midpoint's timestamp cannot occur with this pt.shift, so the midpoints' times are withheld.",
  longLastLeg:
    'The last leg is longer than a timestamp period: pt.shift may be too small, or a slow hop is charged to that leg.',
  fromSink:
    "There is no source time, so the midpoints' times are counted back from the sink's, and nothing checks pt.shift.",
  relative:
    "There is no source or sink time, so only the differences between the midpoints' times mean anything.",
  unrelated:
    'There is no source or sink time to relate timestamps of different shifts, so they are withheld.',
} as const;

const clock = new PathClock();

function withhold({ hops, count }: Trace, problem: string): string {
  for (let i = 0; i < count; i++) {
    if (Number.isNaN(hops[i].rawTime)) continue;
    hops[i].egressSeconds = 0;
    hops[i].egressNs = NaN;
  }
  return problem;
}

/** Counts from `clock`, whose seconds are those of the hop at `anchor`. */
function follow(trace: Trace, shifts: KeyedValue<number>, anchor: number, isForward: boolean): boolean {
  const { hops, count } = trace;
  const seconds = isForward ? hops[anchor].egressSeconds : hops[anchor].ingressSeconds;
  for (let i = anchor; i >= 0 && i < count; i += isForward ? 1 : -1) {
    const hop = hops[i];
    if (Number.isNaN(hop.rawTime)) continue;
    const shift = shifts.of(hop.egressPort | 0);
    if (!(isForward ? clock.advance(hop.rawTime | 0, shift) : clock.retreat(hop.rawTime | 0, shift)))
      return false;
    hop.egressSeconds = seconds + clock.seconds;
    hop.egressNs = clock.ns;
    hop.timeStepNs = 1 << shift;
  }
  return true;
}

/** The midpoints are the hops from `first` to `last`. Returns what is wrong with their times, or ''. */
export function rebuildTimes(trace: Trace, first: number, last: number, shifts: KeyedValue<number>): string {
  if (last < first) return '';
  const { hops, count } = trace;
  const hasSource = hops[0].egressNs >= 0;
  const sink = hops[count - 1];
  let finest = Infinity;
  let coarsest = 0;
  for (let i = first; i <= last; i++) {
    finest = Math.min(finest, shifts.of(hops[i].egressPort | 0));
    coarsest = Math.max(coarsest, shifts.of(hops[i].egressPort | 0));
  }
  if (!hasSource && sink.ingressNs >= 0) {
    clock.set(sink.ingressNs | 0);
    return follow(trace, shifts, count - 1, false)
      ? TimeProblem.fromSink
      : withhold(trace, TimeProblem.impossible);
  }
  if (!hasSource && finest !== coarsest) return TimeProblem.unrelated;
  clock.set(hasSource ? hops[0].egressNs | 0 : 0);
  if (!follow(trace, shifts, 0, true)) return withhold(trace, TimeProblem.impossible);
  if (!hasSource) return TimeProblem.relative;
  const lastLegNs =
    (sink.ingressSeconds - hops[last].egressSeconds) * SECOND_NS + sink.ingressNs - hops[last].egressNs;
  if (lastLegNs < 0) return withhold(trace, TimeProblem.passesSink);
  return lastLegNs > periodNs(finest) ? TimeProblem.longLastLeg : '';
}
