/** The tree of the midpoint stack, with the times that are rebuilt from it. */
import {
  layout,
  uint,
  valueField,
  type FieldInfo,
  type Header,
  type Hop,
  type Layout,
  type Packet,
  type PartSink,
  type Trace,
} from '../../core';
import { Traces } from '../../core/trace';
import type { Chain } from '../../ip/ipv6-chain';
import { openOption, type OptionPlace } from '../../ip/ipv6-option-head';
import { SECOND_NS } from './clock';
import { SLOT_BYTES, usedSlots } from './locate';
import { Problem, readPathTrace } from './read-trace';
import { TimeProblem } from './rebuild';
import { shiftSetting } from './settings';
import { loadLevel } from './stamp';

const slot = layout({
  name: 'pt.mcd',
  fields: { oif: uint(12, 'Egress interface'), oil: loadLevel(), tts: uint(8, 'Truncated timestamp') },
});

const fields = {
  stack: valueField('pt', 'Path Tracing', 'none'),
  midpoint: valueField('pt.mcd', 'Midpoint', 'none'),
  count: valueField('pt.mcd.count', 'Midpoints', 'uint'),
  shift: valueField('pt.mcd.shift', 'Shift, from pt.shift', 'uint', {
    explain: (shift) => `steps of ${2 ** shift} ns`,
  }),
  time: valueField('pt.mcd.time', 'Rebuilt egress time', 'date'),
  afterSource: valueField('pt.mcd.after_source', 'After the source', 'time'),
  afterPrevious: valueField('pt.mcd.delay', 'After the previous hop', 'time'),
  endToEnd: valueField('pt.delay', 'From source to sink', 'time'),
  full: valueField('pt.full', 'The stack is full, so earlier midpoints may have been pushed out', 'none', {
    severity: 'warning',
  }),
  problem: valueField('pt.problem', 'Problem', 'string', { severity: 'warning' }),
};

export const stackParts: readonly Layout[] = [slot];
export const stackValues: readonly FieldInfo[] = Object.values(fields);

/** These have a line of their own, or come from how the packet was captured. */
const SAID_ELSEWHERE: readonly string[] = ['', Problem.full, Problem.guessed, Problem.cut];

const isMidpoint = (hop: Hop): boolean => hop.rawTime >= 0;
const sinceNs = (earlier: Hop, seconds: number, ns: number): number =>
  (seconds - earlier.egressSeconds) * SECOND_NS + ns - earlier.egressNs;

function endToEndNs({ hops, count }: Trace): number {
  if (count < 2 || isMidpoint(hops[0])) return NaN;
  return sinceNs(hops[0], hops[count - 1].ingressSeconds, hops[count - 1].ingressNs);
}

function addTime(sink: PartSink, field: FieldInfo, ns: number): void {
  if (!Number.isNaN(ns)) sink.generated(field, ns);
}

function listTimes({ hops, count }: Trace, index: number, sink: PartSink): void {
  const { egressSeconds, egressNs } = hops[index];
  if (Number.isNaN(egressNs)) return;
  const hasSource = !isMidpoint(hops[0]) && hops[0].egressNs >= 0;
  if (hasSource || hops[count - 1].ingressNs >= 0)
    sink.generated(fields.time, BigInt(egressSeconds) * BigInt(SECOND_NS) + BigInt(egressNs));
  if (hasSource) addTime(sink, fields.afterSource, sinceNs(hops[0], egressSeconds, egressNs));
  if (index > 0) addTime(sink, fields.afterPrevious, sinceNs(hops[index - 1], egressSeconds, egressNs));
}

export function listStack(
  packet: Packet,
  h: Header,
  place: OptionPlace,
  wrapper: Chain,
  outside: PartSink,
): void {
  const trace = readPathTrace(packet, h, place.start, wrapper, new Traces());
  const { hops, count } = trace;
  const slotsAt = place.start + 2;
  const used = usedSlots(packet.bytes, slotsAt, place.limit);
  const slots = Math.floor((place.end - slotsAt) / SLOT_BYTES);
  const option = openOption(outside, place, 'Path Tracing');
  const sink = option.branch(
    fields.stack,
    undefined,
    slotsAt,
    place.end - slotsAt,
    `Stack of ${slots} slots, newest first`,
  );
  // The source's time may lie in the bytes that were not captured.
  const isCut = h.limit < h.end && (count === 0 || isMidpoint(hops[0]) || hops[0].ingressPort >= 0);
  for (let i = 0, at = slotsAt; i < used; i++, at += SLOT_BYTES) {
    const { oif } = packet.headerAt(slot, at, at + SLOT_BYTES, place.limit);
    const inside = sink.branch(fields.midpoint, undefined, at, SLOT_BYTES, `Midpoint, interface ${oif}`);
    inside.add(slot, at);
    inside.generated(fields.shift, packet.settings.get(shiftSetting).of(oif));
    const index = hops.findIndex((hop) => hop.start === at);
    if (index >= 0 && !isCut) listTimes(trace, index, inside);
  }
  if (place.limit === place.end) sink.generated(fields.count, used);
  if (used > 0 && used === slots) sink.generated(fields.full);
  addTime(sink, fields.endToEnd, endToEndNs(trace));
  if (!isCut && !SAID_ELSEWHERE.includes(trace.problem)) sink.generated(fields.problem, trace.problem);
}

export function summariseStack(packet: Packet, h: Header, place: OptionPlace, wrapper: Chain): string {
  const trace = readPathTrace(packet, h, place.start, wrapper, new Traces());
  const { hops, count, kind, problem } = trace;
  const ports = hops.map((hop) => (hop.egressPort >= 0 ? hop.egressPort : hop.ingressPort));
  const delayNs = endToEndNs(trace);
  return [
    `Path Tracing${kind === 'probe' ? ' probe' : ''}`,
    count > 0 ? `: ${ports.join(' → ')}` : '',
    Number.isNaN(delayNs) ? '' : ` in ${delayNs / 1000} µs`,
    problem === TimeProblem.passesSink ? ' [check pt.shift]' : '',
  ].join('');
}
