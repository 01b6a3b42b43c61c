/**
 * HPCC's U and window, worked out again from any records with a time, a byte counter, a queue in bytes and a speed.
 * They are estimates: the sender's own state is not on the wire.
 */
import type { SettingValues } from '../../dissectors/core/setting';
import {
  additiveIncreaseSetting,
  baseRttSetting,
  etaSetting,
  maxStageSetting,
} from '../../dissectors/telemetry/fabric/hpcc-settings';
import { KeyMap } from '../index/key-map';
import { intervalNs, rateBetween } from './counters';
import type { Samples } from './samples';

/** As in the authors' simulator. */
const MIN_RATE_BPS = 100e6;

/** One sender's control loop. It starts at the line rate, for which the first hop's speed stands in. */
class Sender {
  utilisation = 1;
  windowBytes: number;
  private referenceBytes: number;
  private stage = 0;
  private committedNs = -Infinity;
  private readonly mostBytes: number;

  constructor(
    private readonly settings: SettingValues,
    lineBps: number,
  ) {
    this.windowBytes = this.referenceBytes = this.mostBytes = this.bytesAt(lineBps);
  }

  update(u: number, overNs: number, timeNs: number): void {
    const { settings } = this;
    const rttNs = settings.get(baseRttSetting);
    const eta = settings.get(etaSetting);
    const weight = Math.min(overNs, rttNs) / rttNs;
    this.utilisation = (1 - weight) * this.utilisation + weight * u;
    const scales = this.utilisation >= eta || this.stage >= settings.get(maxStageSetting);
    const base = scales ? this.referenceBytes / (this.utilisation / eta) : this.referenceBytes;
    const wanted = base + this.bytesAt(settings.get(additiveIncreaseSetting) * 1e6);
    this.windowBytes = Math.min(this.mostBytes, Math.max(this.bytesAt(MIN_RATE_BPS), wanted));
    // The sender commits once in a round trip, for which the base round trip stands in.
    if (timeNs - this.committedNs < rttNs) return;
    this.committedNs = timeNs;
    this.referenceBytes = this.windowBytes;
    this.stage = scales ? 0 : this.stage + 1;
  }

  private bytesAt(bitsPerSecond: number): number {
    return (bitsPerSecond * this.settings.get(baseRttSetting)) / 8e9;
  }
}

export type EstimateKey = 'utilisation' | 'windowBytes' | 'bottleneck';

export class HpccEstimate {
  /** By the row of a packet's first trace: the trace that stands for it, and the one that this is paired with. */
  private readonly own: Int32Array;
  private readonly previous: Int32Array;
  private readonly values: Readonly<Record<EstimateKey, Float64Array>>;
  private readonly rttNs: number;
  /** Of the hop whose u was worked out last. */
  private overNs = NaN;

  constructor(
    private readonly samples: Samples,
    settings: SettingValues,
  ) {
    const rows = samples.store.hops.txBytes.isEmpty ? 0 : samples.counted.length;
    const column = (): Float64Array => new Float64Array(rows).fill(NaN);
    this.rttNs = settings.get(baseRttSetting);
    this.own = new Int32Array(rows);
    this.previous = new Int32Array(rows);
    this.values = { utilisation: column(), windowBytes: column(), bottleneck: column() };
    this.replay(settings);
  }

  /** After this trace's packet; NaN if it gave no update. `bottleneck` is the position of the hop with the largest u. */
  get(key: EstimateKey, trace: number): number {
    return this.values[key][this.packetOf(trace)] ?? NaN;
  }

  /** One hop's share of its link in use, plus its standing queue as a share of speed times base round trip. */
  u(trace: number, position: number): number {
    const { samples } = this;
    const { traces, hops, topology } = samples.store;
    const later = this.own[this.packetOf(trace)];
    const earlier = this.previous[this.packetOf(trace)];
    if (!earlier) return NaN;
    const from = traces.firstHop.get(earlier) + position;
    const to = traces.firstHop.get(later) + position;
    const port = topology.port(hops.port(to));
    if (port.queueUnit !== 'bytes') return NaN;
    this.overNs = intervalNs(hops, port, from, to, samples.timeOf(later) - samples.timeOf(earlier));
    const queueBps = (Math.min(hops.queue.get(from), hops.queue.get(to)) * 8e9) / this.rttNs;
    return (rateBetween(hops, port, from, to, this.overNs) + queueBps) / port.linkBps;
  }

  private packetOf(trace: number): number {
    return this.samples.store.traces.original.get(trace) || trace;
  }

  private replay(settings: SettingValues): void {
    const { samples, values } = this;
    const { owners, counted } = samples;
    const { traces, hops, topology } = samples.store;
    const lastOnPath = new KeyMap();
    const senders = new Map<number, Sender>();
    for (let trace = 1; trace < this.own.length; trace++) {
      const path = traces.path.get(trace);
      if (!counted[trace] || path === 0 || owners.isBack(trace)) continue;
      const owner = owners.flow(trace) || -traces.subject.get(trace);
      const packet = this.packetOf(trace);
      this.own[packet] = trace;
      this.previous[packet] = lastOnPath.get(owner, path, 0, 0);
      lastOnPath.set(owner, path, 0, 0, trace);
      let largest = -Infinity;
      let overNs = NaN;
      for (let position = 0; position < traces.hopCount(trace); position++) {
        const u = this.u(trace, position);
        if (!(u > largest)) continue;
        largest = u;
        overNs = this.overNs;
        values.bottleneck[packet] = position;
      }
      if (largest === -Infinity) continue;
      let sender = senders.get(owner);
      if (!sender) {
        const speedAt = (position: number): number =>
          topology.port(hops.port(traces.firstHop.get(trace) + position)).linkBps;
        senders.set(owner, (sender = new Sender(settings, speedAt(0) || speedAt(values.bottleneck[packet]))));
      }
      sender.update(largest, overNs, samples.timeOf(trace));
      values.utilisation[packet] = sender.utilisation;
      values.windowBytes[packet] = Math.round(sender.windowBytes);
    }
  }
}
