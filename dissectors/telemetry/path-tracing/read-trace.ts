/** A Path Tracing packet as one trace: source, midpoints, sink. */
import {
  Missing,
  readUint16,
  readWord,
  type Header,
  type Packet,
  type Trace,
  type TraceFormat,
  type Traces,
} from '../../core';
import { Chain, NextHeader } from '../../ip/ipv6-chain';
import { SECOND_NS } from './clock';
import { ShiftLearner } from './learner';
import { Form, SLOT_BYTES, StampPlace, usedSlots } from './locate';
import { rebuildTimes } from './rebuild';
import { optionTypeSetting, shiftSetting, stackTypeSetting } from './settings';

export const pathTracingFormat: TraceFormat = {
  name: 'pt',
  title: 'SRv6 Path Tracing',
  settings: [shiftSetting, optionTypeSetting, stackTypeSetting],
  createLearner: (settings) => new ShiftLearner(settings.get(shiftSetting)),
};

export const Problem = {
  cut: 'The packet ends inside the stack, so the first midpoints may be missing.',
  full: 'The stack is full, so earlier midpoints may have been pushed out.',
  badTime: "The source's or sink's time is not seconds and nanoseconds, so it is left out.",
  guessed:
    "An unknown destination option was guessed to be the source's or sink's; set pt.option_type to confirm it.",
} as const;

/** Leaves room among a trace's hops for the source and the sink. */
const MAX_MIDPOINTS = 62;

const chain = new Chain();
const source = new StampPlace();
const sink = new StampPlace();

function addStamp(trace: Trace, b: Uint8Array, { form, at }: StampPlace, isSink: boolean): void {
  const hop = trace.addHop();
  const port = readUint16(b, form === Form.tlv ? at + 2 : at + 12);
  const timeAt = form === Form.tlv ? at + 4 : at + 2;
  const seconds = readWord(b, timeAt);
  const ns = readWord(b, timeAt + 4);
  hop.start = at;
  hop.length = 2 + b[at + 1];
  hop.loadLevel = port & 15;
  if (isSink) hop.ingressPort = port >> 4;
  else hop.egressPort = port >> 4;
  if (ns < 0 || ns >= SECOND_NS || (seconds === 0 && ns === 0)) trace.problem = Problem.badTime;
  else if (isSink) {
    hop.ingressSeconds = seconds >>> 0;
    hop.ingressNs = ns;
  } else {
    hop.egressSeconds = seconds >>> 0;
    hop.egressNs = ns;
  }
}

function addMidpoints(trace: Trace, b: Uint8Array, slotsAt: number, count: number): void {
  for (let at = slotsAt + (count - 1) * SLOT_BYTES; at >= slotsAt; at -= SLOT_BYTES) {
    const hop = trace.addHop();
    hop.start = at;
    hop.length = SLOT_BYTES;
    hop.egressPort = readUint16(b, at) >> 4;
    hop.loadLevel = b[at + 1] & 15;
    hop.rawTime = b[at + 2];
  }
}

/** `stackAt` is the option's start in the hop-by-hop header `h`; `wrapper` has the headers just outside the packet. */
export function readPathTrace(
  packet: Packet,
  h: Header,
  stackAt: number,
  wrapper: Chain,
  traces: Traces,
): Trace {
  const b = packet.bytes;
  sink.search(packet, wrapper, h.start);
  source.search(packet, chain.from(b, NextHeader.hopByHop, h.start, h.limit), h.limit);
  const isProbe = sink.form !== Form.none || chain.kind === NextHeader.none || chain.at >= h.end;
  const trace = traces.add(pathTracingFormat, isProbe ? 'probe' : 'live');
  if (source.form === Form.guessedOption || sink.form === Form.guessedOption) trace.problem = Problem.guessed;

  const slotsAt = stackAt + 2;
  const end = slotsAt + b[stackAt + 1];
  const used = usedSlots(b, slotsAt, Math.min(end, h.limit));
  const isFull = used > MAX_MIDPOINTS || (used > 0 && slotsAt + (used + 1) * SLOT_BYTES > end);
  if (isFull) trace.problem = Problem.full;
  if (isFull || source.form === Form.none) trace.missing |= Missing.start;

  if (source.form !== Form.none) addStamp(trace, b, source, false);
  const first = trace.count;
  addMidpoints(trace, b, slotsAt, Math.min(used, MAX_MIDPOINTS));
  const last = trace.count - 1;
  if (sink.form !== Form.none) addStamp(trace, b, sink, true);
  const timeProblem = rebuildTimes(trace, first, last, packet.settings.get(shiftSetting));
  if (end > h.limit) trace.problem = Problem.cut;
  else if (timeProblem !== '' && trace.problem !== Problem.badTime) trace.problem = timeProblem;
  return trace;
}
