import type { Series } from '../../display/palette';
import type { Layer, Track } from '../../display/track';
import type { Figures } from '../figures/figures';
import { lowerBound, type Timeline } from '../figures/timeline';
import type { EventTable } from '../flows/events';
import type { Flow, Gauge } from '../flows/flow';
import { SMALL_TRACK_HEIGHT } from './delay';
import { Range, StepReducer, type View } from './reducers';

const SERIES_IN_TURN: readonly Series[] = ['ack', 'data'];

interface Readings {
  readonly frames: number[];
  readonly timesNs: number[];
  readonly values: number[];
}

/** The changes of a gauge over a whole flow. A counter is unwrapped, and its stale readings are dropped. */
function readingsOf(gauge: Gauge, events: EventTable, timeline: Timeline): Readings {
  const readings: Readings = { frames: [], timesNs: [], values: [] };
  const modulus = 2 ** (gauge.counterBits ?? 0);
  let last = NaN;
  timeline.timedFrames.forEach((frame, index) => {
    let value = gauge.read(events, frame);
    if (Number.isNaN(value)) return;
    if (gauge.counterBits && !Number.isNaN(last)) {
      const step = (((value - last) % modulus) + modulus) % modulus;
      value = step < modulus / 2 ? last + step : last;
    }
    if (value === last) return;
    last = value;
    readings.frames.push(frame);
    readings.timesNs.push(timeline.timesNs[index]);
    readings.values.push(value * gauge.scale);
  });
  return readings;
}

/** A plot for each of the transport's gauges that is ever other than zero in this flow. */
export function gaugeTracks(figures: Figures, flow: Flow, view: View): Track[] {
  const timeline = figures.timeline(flow);
  const { gauges } = flow.delivery.transport;
  return [...new Set(gauges.map((gauge) => gauge.track))].flatMap((title): Track[] => {
    const own = gauges.filter((gauge) => gauge.track === title);
    const range = new Range();
    const layers = own.flatMap((gauge, place): Layer[] => {
      const { frames, timesNs, values } = timeline.remember(gauge, () =>
        readingsOf(gauge, figures.model.events, timeline),
      );
      if (values.every((value) => value === 0)) return [];
      const steps = new StepReducer(
        'steps',
        SERIES_IN_TURN[place % SERIES_IN_TURN.length],
        gauge.title,
        view,
        range,
      );
      const first = Math.max(0, lowerBound(timesNs, view.startNs) - 1);
      for (let index = first; timesNs[index] <= view.endNs; index++)
        steps.add(timesNs[index], values[index], frames[index]);
      return [steps.finish(flow.endNs)];
    });
    if (layers.length === 0) return [];
    const isTotal = own[0].counterBits !== undefined;
    const { min, max } = range.padded(!isTotal);
    const note = isTotal ? 'running total' : undefined;
    return [
      {
        key: title,
        title,
        note,
        height: SMALL_TRACK_HEIGHT,
        unit: own[0].unit,
        min: Math.max(0, min),
        max,
        layers,
      },
    ];
  });
}
