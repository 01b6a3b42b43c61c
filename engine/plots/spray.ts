import type { Track } from '../../display/track';
import { fateOf, summariseEntropy, type EntropyOrder, type Fate } from '../figures/entropy';
import type { Figures } from '../figures/figures';
import { Kind, kindOf } from '../flows/events';
import type { Flow } from '../flows/flow';
import { MarkReducer, type View } from './reducers';

const NOTES: Readonly<Record<EntropyOrder, string>> = {
  value: 'entropy values in order',
  count: 'entropy values, most used on top',
  trouble: 'entropy values, worst on top',
};

/** Each data packet's entropy value against time, drawn by what became of the packet. */
export function sprayTrack(figures: Figures, flow: Flow, view: View, order: EntropyOrder): Track {
  const { events } = figures.model;
  const timeline = figures.timeline(flow);
  const listed = summariseEntropy(figures, flow, order);
  const rows = order === 'value' ? listed : listed.toReversed();
  const rowOf = new Uint16Array(2 ** 16);
  rows.forEach(({ entropy }, row) => (rowOf[entropy] = row));
  const height = rows.length <= 4 ? 56 : 150;
  const range = { min: -0.5, max: rows.length - 0.5 };
  const marks: Record<Fate, MarkReducer> = {
    delivered: new MarkReducer('data', 'Data', view, range, height),
    marked: new MarkReducer('mark', 'Marked', view, range, height),
    lost: new MarkReducer('loss', 'Lost', view, range, height),
    trimmed: new MarkReducer('trim', 'Trimmed', view, range, height),
  };
  const { start, end } = timeline.slice(view);
  for (let index = start; index < end; index++) {
    const frame = timeline.timedFrames[index];
    const flags = events.flags.get(frame);
    if (kindOf(flags) === Kind.data)
      marks[fateOf(flags)].add(timeline.timesNs[index], rowOf[events.entropy.get(frame)], frame);
  }
  return {
    key: 'spray',
    title: 'Spray',
    note: rows.length > 1 ? `${NOTES[order]}; share of packets at right` : 'one entropy value',
    height,
    unit: 'count',
    valueName: 'Entropy',
    ...range,
    layers: Object.values(marks).map((reducer) => reducer.layer),
    rows: {
      labels: rows.map(({ entropy }) => String(entropy)),
      shares: rows.map(({ packets }) => packets / flow.dataPackets),
    },
  };
}
