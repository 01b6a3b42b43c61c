/** The tree of a pre-allocated or incremental IOAM trace. */
import { readWord, type Layout, type Packet, type PartSink } from '../../core';
import type { OptionPlace } from '../../ip/ipv6-option-head';
import { recordParts, snapshot, traceHeader, traceValues } from './trace-fields';
import { BODY_AT, Has, Kind, KIND_AT, TRACE_DATA_AT, wordsOf } from './trace-type';

export const traceParts: readonly Layout[] = [
  traceHeader,
  snapshot,
  ...new Set(recordParts.map(([, part]) => part)),
];

function listRecord(
  bytes: Uint8Array,
  type: number,
  { start, end, limit }: OptionPlace,
  sink: PartSink,
): void {
  let at = start;
  for (const [bit, part, size] of recordParts) {
    if (!(type & bit)) continue;
    sink.add(part, at);
    if (bit === Has.wideNode && at + size <= limit) {
      const id = (BigInt(readWord(bytes, at) & 0xffffff) << 32n) | BigInt(readWord(bytes, at + 4) >>> 0);
      sink.value(traceValues.wideId, id, at + 1, 7);
    }
    at += size;
  }
  if (at < end) sink.add(snapshot, at, end - at);
}

function listRecords(
  bytes: Uint8Array,
  type: number,
  { start, end, limit }: OptionPlace,
  sink: PartSink,
): void {
  const fixedBytes = 4 * wordsOf(type);
  if (fixedBytes === 0 && !(type & Has.snapshot)) return;
  for (let at = start, number = 1; at < limit; number++) {
    let next = at + fixedBytes;
    if (type & Has.snapshot) next += 4 + (next < limit ? 4 * bytes[next] : 0);
    if (next > end) return sink.value(traceValues.partialRecord, undefined, at, end - at);
    const id = type & Has.node && at + 4 <= limit ? readWord(bytes, at) & 0xffffff : 0xffffff;
    const text = `Record ${number}${number === 1 ? ' (newest)' : ''}${id === 0xffffff ? '' : `, node ${id}`}`;
    const record = sink.branch(traceValues.node, undefined, at, next - at, text);
    listRecord(bytes, type, { start: at, end: next, limit }, record);
    at = next;
  }
}

export function listTrace(packet: Packet, { start, end, limit }: OptionPlace, sink: PartSink): void {
  const { bytes } = packet;
  const [bodyAt, dataAt] = [start + BODY_AT, start + TRACE_DATA_AT];
  sink.add(traceHeader, bodyAt, Math.min(dataAt, end) - bodyAt);
  if (dataAt > limit) return;
  const { nodelen, remlen, type } = packet.headerAt(traceHeader, bodyAt, end, limit);
  const recordsAt = bytes[start + KIND_AT] === Kind.preallocated ? dataAt + 4 * remlen : dataAt;
  if (nodelen !== wordsOf(type))
    return sink.value(
      nodelen === 0 ? traceValues.zeroLength : traceValues.wrongLength,
      undefined,
      bodyAt + 2,
      1,
    );
  if (recordsAt > end) return sink.value(traceValues.wrongRemainder, undefined, bodyAt + 3, 1);
  const free = bytes.subarray(dataAt, Math.min(recordsAt, limit));
  if (free.length > 0) sink.value(traceValues.freeSpace, free, dataAt, free.length);
  listRecords(bytes, type, { start: recordsAt, end, limit }, sink);
}
