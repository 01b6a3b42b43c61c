/** A stack of records, newest first, as hops and as a tree. */
import { Missing, valueField, type Hop, type Packet, type PartSink, type Trace } from '../../../core';
import { ECN_CONGESTION_EXPERIENCED } from '../../../ip/names';
import { queueScaleOf, queueUnitOf } from '../settings';
import {
  CELL_BYTES,
  NS_PER_SECOND,
  nvidia,
  probeRecord,
  QUEUE_IN_BYTES,
  RECORD_BYTES,
  recordLayouts,
  SPEEDS_GBPS,
  trident3,
  type RecordName,
} from './records';
import { ifaQueueUnitSetting, linkSpeedSetting, queueWordSetting } from './settings';

/** `auto` is Trident 3's for as long as the records say so. */
export type RecordChoice = RecordName | 'auto' | 'raw';

const TRIDENT_NAMESPACE = 1;
const UNKNOWN_LAYOUT = 'Some records have a layout that is not known. The setting ifa.record chooses one.';
const SENT_BEFORE_RECEIVED =
  'A record says that the packet left before it came, so it gives no residence time.';

export const rawRecords = valueField('ifa.records', 'Records of an unknown layout', 'bytes');

/** How many records from `start` on can be read. */
function countKnown(choice: RecordChoice, bytes: Uint8Array, start: number, end: number): number {
  if (choice === 'raw') return 0;
  let count = 0;
  for (let at = start; at + RECORD_BYTES <= end; at += RECORD_BYTES, count++)
    if (choice === 'auto' && bytes[at] >> 4 !== TRIDENT_NAMESPACE) break;
  return count;
}

function fillTrident(hop: Hop, trace: Trace, packet: Packet): void {
  const record = packet.viewAt(trident3, hop.start);
  hop.node = record.device_id;
  hop.ingressPort = record.ingress_port;
  hop.egressPort = record.egress_port;
  hop.queueId = record.queue_id;
  hop.hopLimit = record.ttl;
  hop.congested = record.congestion === ECN_CONGESTION_EXPERIENCED ? 1 : 0;
  // Hardware sends 0 on ports of any speed.
  if (record.speed > 0 && record.speed < SPEEDS_GBPS.length) hop.linkBps = SPEEDS_GBPS[record.speed] * 1e9;
  hop.residenceNs = record.residence_raw % NS_PER_SECOND;
  hop.ingressSeconds = record.rx_sec;
  hop.ingressNs = record.rx_nsec;
  trace.timeWrapNs = 2 ** 20 * NS_PER_SECOND;
  const word = packet.settings.get(queueWordSetting);
  if (word === 'none') return;
  const unit = packet.settings.get(ifaQueueUnitSetting);
  hop.queueDepth =
    (word === '1' ? record.opaque1 : word === '2' ? record.opaque2 : record.opaque3) * queueScaleOf(unit);
  trace.queueUnit = queueUnitOf(unit);
}

function fillProbe(hop: Hop, trace: Trace, packet: Packet): void {
  const record = packet.viewAt(probeRecord, hop.start);
  hop.node = record.device_id;
  hop.ingressPort = record.ingress_port;
  hop.egressPort = record.egress_port;
  hop.queueId = record.queue_id;
  hop.hopLimit = record.ttl;
  hop.congested = record.congestion > 0 ? 1 : 0;
  hop.ingressSeconds = record.rx_sec_high * 2 ** 32 + record.rx_sec;
  hop.ingressNs = record.rx_nsec;
  const ns = record.tx_nsec - record.rx_nsec;
  const unwrapped = ns < 0 ? ns + NS_PER_SECOND : ns;
  if (unwrapped >= 0 && unwrapped < NS_PER_SECOND / 2) hop.residenceNs = unwrapped;
  else trace.problem = SENT_BEFORE_RECEIVED;
}

function fillNvidia(hop: Hop, trace: Trace, packet: Packet): void {
  fillProbe(hop, trace, packet);
  const record = packet.viewAt(nvidia, hop.start);
  hop.node = record.device_id;
  hop.txBytes = record.tx_bytes_high * 2 ** 32 + record.tx_bytes;
  trace.txBytesWrap = 2 ** 40;
  trace.queueUnit = 'bytes';
  if (record.rx_sec_high === QUEUE_IN_BYTES) {
    hop.queueDepth = record.queue_bytes_high * 0x10000 + record.queue_bytes;
    hop.ingressSeconds = 0;
    trace.timeWrapNs = NS_PER_SECOND;
  } else hop.queueDepth = record.queue_cells * CELL_BYTES;
}

/** The stack lies from `start` to `end`, of which the bytes before `limit` were captured. */
export function addHops(
  trace: Trace,
  choice: RecordChoice,
  packet: Packet,
  start: number,
  end: number,
  limit: number,
): void {
  const count = countKnown(choice, packet.bytes, start, Math.min(end, limit));
  const knownEnd = start + count * RECORD_BYTES;
  if (knownEnd < end) trace.missing |= Missing.start;
  if (knownEnd < end && end <= limit) trace.problem = UNKNOWN_LAYOUT;
  for (let index = count - 1; index >= 0; index--) {
    const hop = trace.addHop();
    hop.start = start + index * RECORD_BYTES;
    hop.length = RECORD_BYTES;
    hop.linkBps = packet.settings.get(linkSpeedSetting) * 1e9 || NaN;
    if (choice === 'nvidia') fillNvidia(hop, trace, packet);
    else if (choice === 'probe') fillProbe(hop, trace, packet);
    else fillTrident(hop, trace, packet);
    const sentNs = hop.ingressNs + hop.residenceNs;
    const carries = sentNs >= NS_PER_SECOND ? 1 : 0;
    hop.egressNs = sentNs - carries * NS_PER_SECOND;
    hop.egressSeconds = trace.timeWrapNs === NS_PER_SECOND ? 0 : hop.ingressSeconds + carries;
  }
}

export function listRecords(
  choice: RecordChoice,
  { bytes }: Packet,
  start: number,
  end: number,
  sink: PartSink,
): void {
  const knownEnd = start + countKnown(choice, bytes, start, end) * RECORD_BYTES;
  const record = choice === 'auto' || choice === 'raw' ? trident3 : recordLayouts[choice];
  for (let at = start; at < knownEnd; at += RECORD_BYTES) sink.add(record, at);
  if (knownEnd < end) sink.value(rawRecords, bytes.subarray(knownEnd, end), knownEnd, end - knownEnd);
}
