import { Flag, Kind, kindOf } from '../flows/events';
import type { Flow } from '../flows/flow';
import type { FlowModel } from '../flows/model';
import type { Figures } from './figures';
import { ascending, percentile } from './numbers';
import type { EntropySummary } from './types';

export type Fate = 'delivered' | 'marked' | 'trimmed' | 'lost';

/** What became of one transmission, whether that was seen here or reported by its reply. */
export function fateOf(flags: number): Fate {
  if (flags & (Flag.trimmed | Flag.trimReported)) return 'trimmed';
  if (flags & Flag.nacked || (flags & Flag.superseded && !(flags & Flag.answered))) return 'lost';
  return flags & (Flag.marked | Flag.markEchoed) ? 'marked' : 'delivered';
}

function tally({ events }: FlowModel, flow: Flow, frames: Int32Array, offsetNs: number): EntropySummary[] {
  const byValue = new Map<number, { row: EntropySummary; delays: number[] }>();
  for (const frame of frames) {
    const flags = events.flags.get(frame);
    if (flags & Flag.sampled) {
      const data = kindOf(flags) === Kind.data ? frame : events.answers.get(frame);
      byValue.get(events.entropy.get(data))?.delays.push(events.delayNs.get(frame));
    }
    if (kindOf(flags) !== Kind.data) continue;
    const entropy = events.entropy.get(frame);
    if (!byValue.has(entropy)) {
      const row = {
        flow: flow.id,
        entropy,
        packets: 0,
        marks: 0,
        trims: 0,
        losses: 0,
        rtt_p50_ns: null,
        frame,
      };
      byValue.set(entropy, { row, delays: [] });
    }
    const { row } = byValue.get(entropy)!;
    const fate = fateOf(flags);
    if ((fate === 'trimmed' || fate === 'lost') && row.trims + row.losses === 0) row.frame = frame;
    row.packets++;
    if (fate === 'marked') row.marks++;
    else if (fate === 'trimmed') row.trims++;
    else if (fate === 'lost') row.losses++;
  }
  for (const { row, delays } of byValue.values()) {
    if (delays.length > 0 && !Number.isNaN(offsetNs))
      row.rtt_p50_ns = percentile(ascending(delays), 0.5)! + offsetNs;
  }
  return [...byValue.values()].map(({ row }) => row).toSorted((a, b) => a.entropy - b.entropy);
}

export const ENTROPY_ORDERS = ['value', 'count', 'trouble'] as const;
export type EntropyOrder = (typeof ENTROPY_ORDERS)[number];

const lossShare = (row: EntropySummary): number => (row.trims + row.losses) / row.packets;

/** The figures of each entropy value. `count` and `trouble` put the most used and the worst first. */
export function summariseEntropy(
  figures: Figures,
  flow: Flow,
  order: EntropyOrder = 'value',
): EntropySummary[] {
  const timeline = figures.timeline(flow);
  const rows = timeline.remember(tally, () =>
    tally(figures.model, flow, timeline.frames, figures.roundTripOffsetNs(flow)),
  );
  if (order === 'value') return rows;
  if (order === 'count') return rows.toSorted((a, b) => b.packets - a.packets);
  return rows.toSorted((a, b) => lossShare(b) - lossShare(a) || b.marks / b.packets - a.marks / a.packets);
}
