/** Lists a datagram's samples and their records. */
import { group, namedFields, text, unsized, type Cursor } from '../../application/cursor';
import { ipv4Address, ipv6Address, NO_ROUTE, type FieldInfo, type Layout, type ValueNames } from '../../core';
import { PacketContext } from '../../core/context';
import { summarise } from '../../core/summary';
import {
  AddressType,
  counterRecordNames,
  FlowRecord,
  flowRecordNames,
  routeOfHeader,
  sampleNames,
  SampleType,
} from './sflow-codes';
import {
  counterRecords,
  counterTag,
  flowRecords,
  flowTag,
  gatewaySystems,
  packetHeader,
  routerMasks,
  sampleLayouts,
  sampleTag,
  word,
} from './sflow-layouts';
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

function readPacketHeader(record: Cursor): void {
  const {
    protocol,
    frame_length,
    payload_stripped,
    sampled_header_length: length,
  } = record.part(packetHeader);
  const { at: start, packet } = record;
  // Wireshark's field takes in the padding.
  record.read(shared.header, Math.max(length, Math.min(record.left, length + (-length & 3))));
  const route = routeOfHeader(protocol);
  if (route === NO_ROUTE || length === 0 || packet.isSubject) return;
  // The samples' trees follow the whole datagram, so each is summed up here, beside its interfaces.
  const summary = summarise(packet.subject, {
    bytes: record.bytes.subarray(start, start + length),
    wireBytes: Math.max(length, frame_length - payload_stripped),
    route,
    context: NO_CONTEXT,
  });
  for (const key of ['source', 'destination', 'protocol', 'info'] as const)
    if (summary[key]) record.sink.generated(own[key], summary[key]);
}

/** The records of a router and a gateway begin with the next hop. */
function readRoute(record: Cursor, following: Layout): void {
  const type = record.peek(4);
  record.skip(4);
  if (addressBytesOf(type) > 0)
    record.read(type === AddressType.ipv4 ? shared.nexthop : shared['nexthop.v6']);
  record.part(following);
  record.read(own.undecoded);
}

/** Lists a sample's or record's tag, and returns it with a cursor over the body. */
function open(
  cursor: Cursor,
  field: FieldInfo,
  tagLayout: Layout,
  names: ValueNames,
): [tag: number, body: Cursor] {
  const tag = cursor.peek(4);
  const label =
    names[tag] ?? `${field.title} of format ${tag & 0xfff}${tag >>> 12 ? `, enterprise ${tag >>> 12}` : ''}`;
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
  else if (!isCounters && format === FlowRecord.router) readRoute(record, routerMasks);
  else if (!isCounters && format === FlowRecord.gateway) readRoute(record, gatewaySystems);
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
    if (counts.size > 0)
      info.push([...counts].map(([kind, count]) => `${count} ${kind}${count > 1 ? 's' : ''}`).join(', '));
  }
}
