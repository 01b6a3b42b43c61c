/** Lists a datagram's samples and their records. */
import { group, namedFields, text, unsized, type Cursor } from '../../application/cursor';
import { ipv4Address, ipv6Address, NO_ROUTE, type FieldInfo, type Layout, type Route, type ValueNames } from '../../core';
import { PacketContext } from '../../core/context';
import { Packet } from '../../core/packet';
import { Registry } from '../../core/registry';
import type { SettingValues } from '../../core/setting';
import { summarise, type PacketSummary } from '../../core/summary';
import { payloadProtocols } from './payload-protocols';
import { AddressType, counterRecordNames, FlowRecord, flowRecordNames, routeOfHeader, sampleNames, SampleType } from './sflow-codes';
import { counterRecords, counterTag, flowRecords, flowTag, packetHeader, routerMasks, sampleLayouts, sampleTag, word } from './sflow-layouts';
import { addressBytesOf, TAG_BYTES } from './sflow-samples';

const shared = namedFields('sflow_245', {
  agent: ipv4Address('Agent address'),
  'agent.v6': ipv6Address('Agent address'),
  sub_agent_id: word('Sub-agent'),
  sequence_number: word('Sequence number'),
  sysuptime: word('Uptime', { unit: 'ms' }),
  numsamples: word('Samples'),
  header: unsized('bytes', 'Sampled header'),
  nexthop: ipv4Address('Next hop'),
  'nexthop.v6': ipv6Address('Next hop'),
});
const own = namedFields('sflow', {
  sample: group('Sample'),
  record: group('Record'),
  undecoded: unsized('bytes', 'Not decoded'),
  source: { ...text('Sampled source'), name: 'sflow.sampled.src', also: ['sflow.sampled.addr'] },
  destination: { ...text('Sampled destination'), name: 'sflow.sampled.dst', also: ['sflow.sampled.addr'] },
  protocol: { ...text('Sampled protocol'), name: 'sflow.sampled.protocol' },
  info: { ...text('Sampled packet'), name: 'sflow.sampled.info' },
});

export const sflowFields: readonly FieldInfo[] = [...Object.values(shared), ...Object.values(own)];

const NO_CONTEXT = new PacketContext();
const summarisers = new WeakMap<SettingValues, Packet>();

/** A packet can quote one other in full, and a datagram holds many, so a second cursor sums up each of them. */
function summaryOf(bytes: Uint8Array, wireBytes: number, route: Route, settings: SettingValues): PacketSummary {
  if (!summarisers.has(settings)) summarisers.set(settings, new Packet(new Registry(payloadProtocols, settings)));
  return summarise(summarisers.get(settings)!, { bytes, wireBytes, route, context: NO_CONTEXT });
}

function readPacketHeader(record: Cursor): void {
  const { protocol, frame_length, payload_stripped, sampled_header_length: length } = record.part(packetHeader);
  const start = record.at;
  record.read(shared.header, length);
  const route = routeOfHeader(protocol);
  if (route === NO_ROUTE || length === 0) return;
  const wireBytes = Math.max(length, frame_length - payload_stripped);
  const summary = summaryOf(record.bytes.subarray(start, record.at), wireBytes, route, record.packet.settings);
  for (const key of ['source', 'destination', 'protocol', 'info'] as const)
    if (summary[key]) record.sink.generated(own[key], summary[key]);
}

function readRouter(record: Cursor): void {
  const type = record.peek(4);
  record.skip(4);
  if (addressBytesOf(type) > 0) record.read(type === AddressType.ipv4 ? shared.nexthop : shared['nexthop.v6']);
  record.part(routerMasks);
}

/** Lists a sample's or record's tag, and returns it with a cursor over the body. */
function open(cursor: Cursor, field: FieldInfo, tagLayout: Layout, names: ValueNames): [tag: number, body: Cursor] {
  const tag = cursor.peek(4);
  const label = names[tag] ?? `${field.title} of format ${tag & 0xfff}${tag >>> 12 ? `, enterprise ${tag >>> 12}` : ''}`;
  const body = cursor.take(TAG_BYTES + cursor.peek(4, 4), field, label);
  body.part(tagLayout);
  return [tag, body];
}

function readRecord(sample: Cursor, isCounters: boolean): void {
  const [format, record] = isCounters
    ? open(sample, own.record, counterTag, counterRecordNames)
    : open(sample, own.record, flowTag, flowRecordNames);
  const fixed = (isCounters ? counterRecords : flowRecords)[format];
  if (fixed) record.part(fixed);
  else if (!isCounters && format === FlowRecord.header) readPacketHeader(record);
  else if (!isCounters && format === FlowRecord.router) readRouter(record);
  else record.read(own.undecoded);
}

/** Returns its kind, for the Info line. */
function readSample(cursor: Cursor): string {
  const [type, sample] = open(cursor, own.sample, sampleTag, sampleNames);
  const fixed = sampleLayouts[type];
  if (!fixed) {
    sample.read(own.undecoded);
    return 'other sample';
  }
  sample.part(fixed);
  const isCounters = type === SampleType.counters || type === SampleType.expandedCounters;
  for (let left = sample.silent(sample.at - 4).peek(4); left > 0; left--) readRecord(sample, isCounters);
  return isCounters ? 'counters sample' : type === SampleType.discard ? 'discard' : 'flow sample';
}

/** The version and the address type are the header's own fields. */
export function readDatagram(cursor: Cursor, info: string[]): void {
  const addressType = cursor.peek(4, 4);
  cursor.skip(8);
  if (addressType !== AddressType.unknown)
    info.push(`Agent ${cursor.read(addressType === AddressType.ipv4 ? shared.agent : shared['agent.v6'])},`);
  info.push(`sub-agent ${cursor.number(shared.sub_agent_id)},`);
  info.push(`seq ${cursor.number(shared.sequence_number)}:`);
  cursor.number(shared.sysuptime);
  const counts = new Map<string, number>();
  try {
    for (let left = cursor.number(shared.numsamples); left > 0; left--) {
      const kind = readSample(cursor);
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
    }
    if (counts.size === 0) info.push('no samples');
  } finally {
    if (counts.size > 0) info.push([...counts].map(([kind, count]) => `${count} ${kind}${count > 1 ? 's' : ''}`).join(', '));
  }
}
