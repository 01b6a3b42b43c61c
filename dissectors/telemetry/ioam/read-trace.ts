/** An IOAM trace option as hops. This runs for every packet of an instrumented fabric. */
import {
  Missing,
  readUint16,
  readWord,
  type Hop,
  type Packet,
  type Trace,
  type TraceFormat,
  type Traces,
} from '../../core';
import { UnitLearner } from './learner';
import { BODY_AT, Has, Kind, KIND_AT, TRACE_DATA_AT, wordsOf } from './trace-type';
import { FIRST_ASSUMPTION, FRACTION_NS, learnedUnits, queueUnitSetting, timestampSetting } from './units';

export const ioamFormat: TraceFormat = {
  name: 'ioam',
  title: 'IOAM',
  settings: [timestampSetting, queueUnitSetting],
  createLearner: (settings) =>
    new UnitLearner(settings.get(timestampSetting), settings.get(queueUnitSetting)),
};

const SECOND_NS = 1e9;
/** A word of all ones, as `readWord` gives it. */
const UNFILLED = -1;
const OVERFLOW = 0x400;
const ACTIVE = 0x100;

const Problem = {
  nodeLength: 'NodeLen does not match the trace type, so no record can be trusted.',
  remainingLength: 'RemainingLen is larger than the option, so no record can be found.',
  partialRecord: 'The trace data ends inside a record, so no record can be trusted.',
  cut: 'The packet ends inside the trace, so the first hops are missing.',
  fraction: 'A timestamp fraction is a second or more in this format; check ioam.timestamp.',
  transit: 'A transit delay was too long for its 31 bits.',
} as const;

/** Seconds that are absent are left NaN, for `settleTimes`. */
function readShortFields(b: Uint8Array, start: number, type: number, hop: Hop, trace: Trace): number {
  let at = start;
  let word = 0;
  if (type & Has.node) {
    word = readWord(b, at);
    if (word !== UNFILLED) hop.hopLimit = word >>> 24;
    if ((word & 0xffffff) !== 0xffffff) hop.node = word & 0xffffff;
    at += 4;
  }
  if (type & Has.ports) {
    word = readWord(b, at);
    if (word >>> 16 !== 0xffff) hop.ingressPort = word >>> 16;
    if ((word & 0xffff) !== 0xffff) hop.egressPort = word & 0xffff;
    at += 4;
  }
  hop.ingressSeconds = NaN;
  if (type & Has.seconds) {
    if ((word = readWord(b, at)) !== UNFILLED) hop.ingressSeconds = word >>> 0;
    at += 4;
  }
  if (type & Has.fraction) {
    if ((word = readWord(b, at)) !== UNFILLED) hop.rawTime = word >>> 0;
    at += 4;
  }
  if (type & Has.transit) {
    if ((word = readWord(b, at)) >= 0) hop.residenceNs = word;
    else if (word !== UNFILLED) trace.problem = Problem.transit;
    at += 4;
  }
  if (type & Has.namespaceData) at += 4;
  if (type & Has.queue) {
    if ((word = readWord(b, at)) !== UNFILLED) hop.queueDepth = word >>> 0;
    at += 4;
  }
  return type & Has.checksum ? at + 4 : at;
}

/** The wide node id wins over the short one; the short interface ids win over the wide ones. */
function readWideFields(b: Uint8Array, start: number, type: number, hop: Hop): void {
  let at = start;
  if (type & Has.wideNode) {
    const high = readWord(b, at) & 0xffffff;
    const low = readWord(b, at + 4);
    const hasId = high !== 0xffffff || low !== UNFILLED;
    if (hasId || b[at] !== 0xff) hop.hopLimit = b[at];
    if (hasId) {
      hop.node = low >>> 0;
      hop.nodeHigh = high;
    }
    at += 8;
  }
  if (type & Has.widePorts) {
    const ingress = readWord(b, at);
    const egress = readWord(b, at + 4);
    if (ingress !== UNFILLED && Number.isNaN(hop.ingressPort)) hop.ingressPort = ingress >>> 0;
    if (egress !== UNFILLED && Number.isNaN(hop.egressPort)) hop.egressPort = egress >>> 0;
    at += 8;
  }
  if (type & Has.wideNamespaceData) at += 8;
  if (type & Has.buffer && readWord(b, at) !== UNFILLED) hop.bufferOccupancy = readWord(b, at) >>> 0;
}

/** Turns fractions into nanoseconds. If one node gives no seconds, all times count within the second. */
function settleTimes(trace: Trace, timestamp: keyof typeof FRACTION_NS): void {
  const { hops, count } = trace;
  const stepNs = timestamp === 'ptp' ? 1 : timestamp === 'posix' ? FRACTION_NS.posix : FRACTION_NS.ntp;
  let wraps = false;
  for (let i = 0; i < count; i++) wraps ||= hops[i].rawTime >= 0 && Number.isNaN(hops[i].ingressSeconds);
  if (wraps) trace.timeWrapNs = SECOND_NS;
  for (let i = 0; i < count; i++) {
    const hop = hops[i];
    if (wraps || Number.isNaN(hop.ingressSeconds)) hop.ingressSeconds = 0;
    const ns = Math.floor(hop.rawTime * stepNs);
    if (ns >= SECOND_NS) trace.problem = Problem.fraction;
    if (!(ns < SECOND_NS)) continue;
    hop.ingressNs = ns;
    if (stepNs > 1) hop.timeStepNs = stepNs;
    const leaves = ns + hop.residenceNs;
    const carried = leaves >= SECOND_NS ? Math.floor(leaves / SECOND_NS) : 0;
    hop.egressNs = leaves - carried * SECOND_NS;
    if (!wraps) hop.egressSeconds = hop.ingressSeconds + carried;
  }
}

function applyUnits(trace: Trace, packet: Packet, traces: Traces): void {
  const learned = traces.known.get(learnedUnits).get(trace.scope) ?? FIRST_ASSUMPTION;
  const timestamp = packet.settings.get(timestampSetting).of(trace.scope);
  const depth = packet.settings.get(queueUnitSetting).of(trace.scope);
  trace.queueUnit = depth === 'auto' ? learned.depth : depth;
  settleTimes(trace, timestamp === 'auto' ? learned.timestamp : timestamp);
}

function readRecords(
  b: Uint8Array,
  start: number,
  end: number,
  limit: number,
  type: number,
  trace: Trace,
): void {
  const fixedBytes = 4 * wordsOf(type);
  const hasSnapshot = (type & Has.snapshot) !== 0;
  if (fixedBytes === 0 && !hasSnapshot) return;
  for (let at = start; at < end;) {
    const snapshotAt = at + fixedBytes;
    const next = hasSnapshot ? snapshotAt + 4 + (snapshotAt < limit ? 4 * b[snapshotAt] : 0) : snapshotAt;
    if (next > end) {
      trace.count = 0;
      trace.problem = Problem.partialRecord;
      return;
    }
    if (next > limit) {
      trace.missing |= Missing.start;
      trace.problem = Problem.cut;
      return;
    }
    const hop = trace.addHop();
    hop.start = at;
    hop.length = next - at;
    const wideAt = readShortFields(b, at, type, hop, trace);
    if (wideAt < snapshotAt) readWideFields(b, wideAt, type, hop);
    at = next;
  }
}

/** The option lies from `start` to `end`, of which the bytes before `limit` were captured. */
export function readIoamTrace(
  packet: Packet,
  start: number,
  end: number,
  limit: number,
  traces: Traces,
): void {
  const b = packet.bytes;
  const dataAt = start + TRACE_DATA_AT;
  if (dataAt > end || dataAt > limit || b[start + KIND_AT] > Kind.incremental) return;
  const sizes = readUint16(b, start + BODY_AT + 2);
  const type = readWord(b, start + BODY_AT + 4) >>> 8;
  const trace = traces.add(ioamFormat, sizes & ACTIVE ? 'probe' : 'live');
  trace.scope = readUint16(b, start + BODY_AT);
  const recordsAt = b[start + KIND_AT] === Kind.preallocated ? dataAt + 4 * (sizes & 0x7f) : dataAt;
  if (sizes >>> 11 !== wordsOf(type)) trace.problem = Problem.nodeLength;
  else if (recordsAt > end) trace.problem = Problem.remainingLength;
  else readRecords(b, recordsAt, end, limit, type, trace);
  if (sizes & OVERFLOW) trace.missing |= Missing.end;
  trace.reverse();
  for (let i = 1; i < trace.count; i++)
    if (trace.hops[i - 1].hopLimit - trace.hops[i].hopLimit > 1) trace.missing |= Missing.between;
  applyUnits(trace, packet, traces);
}
