/** One node's metadata, in a stack or in a report: the items that a 16-bit bitmap selects, top bit first. */
import {
  valueField,
  type FieldInfo,
  type Hop,
  type Packet,
  type PartSink,
  type Trace,
  type TraceKind,
  type Traces,
} from '../../../core';
import type { SettingValues } from '../../../core/setting';
import { queueScaleOf, queueUnitOf } from '../settings';
import * as items from './items';
import type { Item, ItemFields } from './items';
import { intFormat, intQueueUnitSetting, timeUnitSetting, utilisationSetting } from './settings';

/** What each bit means in one version. */
export interface Dialect {
  readonly items: readonly Item[];
  /** In ticks. */
  readonly timeWrap: number;
}

export const dialect = (first: readonly Item[], timeWrap: number, last = items.reserved): Dialect => ({
  items: Array.from({ length: 16 }, (_, bit) => (bit === 15 ? last : (first[bit] ?? items.reserved))),
  timeWrap,
});

const basics = [items.node, items.ports, items.latency, items.queue];
const shortTimes = [...basics, items.ingressTime, items.egressTime];
const longTimes = [...basics, items.longIngressTime, items.longEgressTime];

export const dialects = {
  v2: dialect([...longTimes, items.secondPorts, items.utilisation, items.buffer], Infinity, items.checksum),
  v1: dialect([...shortTimes, items.secondPorts, items.utilisation], 2 ** 32, items.checksum),
  geant: dialect([...longTimes, items.shortSecondPorts, items.utilisation], Infinity, items.checksum),
  v05: dialect([...shortTimes, items.congestion, items.utilisation], 2 ** 32),
  v04: dialect(items.earlyItems, 2 ** 31),
};

const TOP_BIT = 0x8000;

export function metadataBytes({ items: meanings }: Dialect, bitmap: number): number {
  let bytes = 0;
  for (let bit = 0, left = bitmap; left !== 0; bit++, left = (left << 1) & 0xffff)
    if (left & TOP_BIT) bytes += meanings[bit].bytes;
  return bytes;
}

/** The units of the trace that was begun last. */
const units = new items.Units();

export function beginTrace(traces: Traces, kind: TraceKind, settings: SettingValues, from: Dialect): Trace {
  const trace = traces.add(intFormat, kind);
  const time = settings.get(timeUnitSetting);
  const queue = settings.get(intQueueUnitSetting);
  units.nsPerTick = time === 'us' ? 1000 : 1;
  units.queueScale = queueScaleOf(queue);
  units.fullUtilisation = settings.get(utilisationSetting) || NaN;
  trace.timesAreNs = time !== 'raw';
  trace.queueUnit = queueUnitOf(queue);
  trace.timeWrapNs = from.timeWrap * units.nsPerTick;
  return trace;
}

/** The caller has checked that all of it was captured. */
export function fillHop(hop: Hop, from: Dialect, bitmap: number, bytes: Uint8Array, start: number): void {
  for (let bit = 0, left = bitmap, at = start; left !== 0; bit++, left = (left << 1) & 0xffff) {
    if (!(left & TOP_BIT)) continue;
    const item = from.items[bit];
    item.fill?.(hop, bytes, at, units);
    at += item.bytes;
  }
  hop.timeStepNs = units.nsPerTick;
  if (!Number.isNaN(hop.residenceNs)) return;
  const ns = (hop.egressSeconds - hop.ingressSeconds) * 1e9 + (hop.egressNs - hop.ingressNs);
  const wrapNs = from.timeWrap * units.nsPerTick;
  const unwrapped = ns < 0 ? ns + wrapNs : ns;
  // On one clock, an egress long before the ingress is a field that the node never filled.
  if (unwrapped < wrapNs / 2) hop.residenceNs = unwrapped;
}

export const domainData: FieldInfo = valueField('int.domain_data', 'Data of the domain', 'bytes');

function listItem(item: Item, fields: ItemFields, bytes: Uint8Array, start: number, sink: PartSink): void {
  let at = start;
  for (const [key, size] of item.fields) {
    const field = fields[key];
    const allOnes = (1n << BigInt(item.has31Bits ? 31 : 8 * size)) - 1n;
    const value =
      bytes.subarray(at, at + size).reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n) & allOnes;
    const text = value === allOnes && size > 1 ? `${field.title}: not available` : undefined;
    sink.value(field, field.type === 'uint64' ? value : Number(value), at, size, text);
    at += size;
  }
}

/** Bytes that the bitmap does not explain are the domain's. They come before a checksum complement. */
export function listMetadata(
  { from, bitmap, fields }: { from: Dialect; bitmap: number; fields: ItemFields },
  { bytes }: Packet,
  [start, end]: readonly [number, number],
  sink: PartSink,
): void {
  const selected = from.items.filter((_, bit) => bitmap & (TOP_BIT >> bit));
  const last = selected.at(-1) === items.checksum ? selected.pop() : undefined;
  let at = start;
  for (const item of selected) {
    listItem(item, fields, bytes, at, sink);
    at += item.bytes;
  }
  const dataEnd = end - (last?.bytes ?? 0);
  if (at < dataEnd) sink.value(domainData, bytes.subarray(at, dataEnd), at, dataEnd - at);
  if (last) listItem(last, fields, bytes, dataEnd, sink);
}
