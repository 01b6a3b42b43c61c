/** The IOAM option of IPv6 (RFC 9486), and the kinds that hold no hops. */
import {
  flag,
  layout,
  reserved,
  rest,
  uint,
  uint64,
  valueField,
  type FieldInfo,
  type Layout,
  type Packet,
  type PartSink,
  type ValueNames,
} from '../../core';
import { Traces } from '../../core/trace';
import { openOption, type OptionPlace } from '../../ip/ipv6-option-head';
import { readIoamTrace } from './read-trace';
import { listTrace, traceParts } from './trace';
import { traceTypeFields, traceValues } from './trace-fields';
import { BODY_AT, Kind, KIND_AT, TRACE_DATA_AT } from './trace-type';

const IOAM = 'ipv6.opt.ioam';

const kindNames: ValueNames = {
  [Kind.preallocated]: 'Pre-allocated trace',
  [Kind.incremental]: 'Incremental trace',
  [Kind.proofOfTransit]: 'Proof of transit',
  [Kind.edgeToEdge]: 'Edge to edge',
  [Kind.directExport]: 'Direct export',
};
/** No capture from a device has confirmed these. */
const EXPERIMENTAL: readonly number[] = [Kind.incremental, Kind.proofOfTransit, Kind.edgeToEdge];

const head = layout({
  name: IOAM,
  fields: { rsv: reserved(8), opt_type: uint(8, 'Kind', { names: kindNames }) },
});
const unread = layout({ name: 'ipv6.opt', fields: { data: rest('Data') } });
const tooShort = valueField(`${IOAM}.too_short`, 'The option is too short for its fields', 'none', {
  severity: 'error',
});
const ns = uint(16, 'Namespace');

const proof = layout({
  name: `${IOAM}.pot`,
  fields: { ns, type: uint(8, 'Type'), flags: uint(8, 'Flags', { hex: 2 }) },
});
const proofData = layout({
  name: `${IOAM}.pot`,
  fields: {
    packet_id: uint64('Packet ID', { hex: 16 }),
    cumulative: uint64('Cumulative value', { hex: 16 }),
  },
});

const edge = layout({
  name: `${IOAM}.e2e`,
  fields: {
    ns,
    type: uint(16, 'Type', { hex: 4 }),
    bit0: flag('64-bit sequence number', { as: 'type.bit0', at: 'type' }),
    bit1: flag('32-bit sequence number', { as: 'type.bit1' }),
    bit2: flag('Timestamp seconds', { as: 'type.bit2' }),
    bit3: flag('Timestamp fraction', { as: 'type.bit3' }),
  },
});
/** One for each of the type's bits, from the highest. */
const edgeFields: Layout['specs'][] = [
  { seq64: uint64('Sequence number') },
  { seq32: uint(32, 'Sequence number') },
  { tss: uint(32, 'Timestamp seconds') },
  { tsf: uint(32, 'Timestamp fraction') },
];
const edgeData = edgeFields.map((fields) => layout({ name: `${IOAM}.e2e`, fields }));

const exported = layout({
  name: `${IOAM}.dex`,
  fields: {
    ns,
    flags: uint(8, 'Flags', { hex: 2 }),
    ext_flags: uint(8, 'Extension flags', { hex: 2 }),
    has_flow: flag('Flow ID', { as: 'ext_flags.flow_id', at: 'ext_flags' }),
    has_sequence: flag('Sequence number', { as: 'ext_flags.seq' }),
    ...traceTypeFields,
    type: { ...traceTypeFields.type, skip: 6 },
  },
});
const exportedWord = (key: string, title: string): Layout =>
  layout({ name: `${IOAM}.dex`, fields: { [key]: uint(32, title) } });
const unknownWord = exportedWord('unknown', 'Word of an unknown flag');
/** One for each extension flag, from the highest. */
const exportedData = [
  exportedWord('flow_id', 'Flow ID'),
  exportedWord('seq', 'Sequence number'),
  ...Array.from({ length: 6 }, () => unknownWord),
];

export const ioamParts: readonly Layout[] = [
  head,
  unread,
  proof,
  proofData,
  edge,
  ...edgeData,
  exported,
  ...new Set(exportedData),
  ...traceParts,
];
export const ioamValues: readonly FieldInfo[] = [tooShort, ...Object.values(traceValues)];

const chosenBy = (flags: number, parts: readonly Layout[]): Layout[] =>
  parts.filter((_, i) => flags & (0x80 >> i));

/** The layouts that follow one another in the body, given its third and fourth bytes. */
function bodyOf(kind: number, third = 0, fourth = 0): Layout[] {
  if (kind === Kind.proofOfTransit) return third === 0 ? [proof, proofData] : [proof];
  if (kind === Kind.edgeToEdge) return [edge, ...chosenBy(third, edgeData)];
  return kind === Kind.directExport ? [exported, ...chosenBy(fourth, exportedData)] : [];
}

function titleOf({ bytes }: Packet, { start, limit }: OptionPlace): string {
  const name = start + KIND_AT < limit ? kindNames[bytes[start + KIND_AT]] : undefined;
  return name ? `IOAM ${name.toLowerCase()}` : 'IOAM';
}

export function listIoam(packet: Packet, place: OptionPlace, outside: PartSink): void {
  const { start, end, limit } = place;
  const [kind, , , third, fourth] = packet.bytes.subarray(start + KIND_AT, limit);
  const sink = openOption(
    outside,
    place,
    titleOf(packet, place) + (EXPERIMENTAL.includes(kind) ? ' [experimental]' : ''),
  );
  sink.add(head, start + 2, Math.min(2, end - start - 2));
  let at = start + BODY_AT;
  if (kind <= Kind.incremental) {
    listTrace(packet, place, sink);
    at = Math.max(end, start + TRACE_DATA_AT);
  }
  for (const part of bodyOf(kind, third, fourth)) {
    if (at < end) sink.add(part, at, Math.min(part.fixedBytes, end - at));
    at += part.fixedBytes;
  }
  if (at < end) sink.add(unread, at, end - at);
  else if (at > end && limit === end) sink.value(tooShort, undefined, start + 1, 1);
}

export function summariseIoam(packet: Packet, place: OptionPlace): string {
  const traces = new Traces();
  readIoamTrace(packet, place.start, place.end, place.limit, traces);
  const nodes = (traces.list[0]?.hops.slice(0, traces.list[0].count) ?? []).map(({ node, nodeHigh }) =>
    Number.isNaN(node) ? '?' : (BigInt(nodeHigh) << 32n) + BigInt(node),
  );
  return titleOf(packet, place) + (nodes.length > 0 ? `: ${nodes.join(' → ')}` : '');
}
