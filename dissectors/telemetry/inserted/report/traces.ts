/** A report as a trace: the hops in its packet's stack, then the reporting node's own. */
import { Missing, NO_ROUTE, type Packet, type Trace } from '../../../core';
import { Hop, Traces } from '../../../core/trace';
import { beginTrace, fillHop } from '../int/metadata';
import { intFormat } from '../int/settings';
import type { ReportReader } from './reader';

const subjectTraces = new Traces();
const own = new Hop();

/** Dissects the report's packet with `packet.subject`, and gives its INT trace. */
function readSubject(report: ReportReader, packet: Packet, limit: number): Trace | undefined {
  const { packetRoute, packetStart, packetEnd } = report;
  if (packetRoute === NO_ROUTE) return undefined;
  const { subject } = packet;
  subject.traces = subjectTraces;
  const captured = Math.min(packetEnd, limit) - packetStart;
  subject.dissect(packet.bytes, packetStart, captured, captured, packetRoute);
  for (let i = 0; i < subjectTraces.count; i++)
    if (subjectTraces.list[i].format === intFormat) return subjectTraces.list[i];
  return undefined;
}

/** Gives `hop` what `from` knows and it does not. */
function complete(hop: Hop, from: Hop, takesTimes: boolean): void {
  if (Number.isNaN(hop.ingressPort)) hop.ingressPort = from.ingressPort;
  if (Number.isNaN(hop.egressPort)) hop.egressPort = from.egressPort;
  if (Number.isNaN(hop.residenceNs)) hop.residenceNs = from.residenceNs;
  if (Number.isNaN(hop.queueId)) hop.queueId = from.queueId;
  if (Number.isNaN(hop.queueDepth)) hop.queueDepth = from.queueDepth;
  if (Number.isNaN(hop.bufferOccupancy)) hop.bufferOccupancy = from.bufferOccupancy;
  if (Number.isNaN(hop.utilisation)) hop.utilisation = from.utilisation;
  if (takesTimes && Number.isNaN(hop.ingressNs)) {
    hop.ingressSeconds = from.ingressSeconds;
    hop.ingressNs = from.ingressNs;
  }
  if (takesTimes && Number.isNaN(hop.egressNs)) {
    hop.egressSeconds = from.egressSeconds;
    hop.egressNs = from.egressNs;
  }
}

/** The hop that the report's own metadata and flags are about, if there is one. */
function ownHop(report: ReportReader, trace: Trace): Hop | undefined {
  const top = trace.count > 0 ? trace.hops[trace.count - 1] : undefined;
  if (top !== undefined) {
    if (top.node === own.node || Number.isNaN(own.node)) return top;
    // With nothing to tell of itself, a node that the stack cannot name may be in it already.
    if (Number.isNaN(top.node) && report.bitmap === 0 && !report.isDropped) return top;
  } else if (Number.isNaN(own.node) && !report.isDropped) return undefined;
  const hop = trace.addHop();
  hop.node = own.node;
  hop.timeStepNs = own.timeStepNs;
  hop.start = report.start;
  hop.length = report.contentsAt - report.start;
  return hop;
}

export function addReportTrace(report: ReportReader, packet: Packet, limit: number, traces: Traces): void {
  if (report.isCut) return;
  const stacked = readSubject(report, packet, limit);
  const trace = beginTrace(traces, 'report', packet.settings, report.dialect);
  trace.problem = report.problem;
  if (report.problem !== '') return;
  trace.scope = report.domain;
  trace.subjectRoute = report.packetRoute;
  trace.subjectStart = report.packetStart;
  trace.subjectEnd = Math.min(report.packetEnd, limit);
  // A report without a stack tells of one node somewhere on the path.
  trace.missing = stacked === undefined ? Missing.start | Missing.end : stacked.missing;
  if (report.isIntermediate) trace.missing |= Missing.end;
  if (report.isDropped && (stacked === undefined || !(stacked.missing & Missing.end)))
    trace.missing &= ~Missing.end;

  const ownWrapNs = trace.timeWrapNs;
  if (stacked !== undefined) {
    trace.problem = stacked.problem;
    trace.scope ||= stacked.scope;
    if (stacked.count > 0) trace.timeWrapNs = stacked.timeWrapNs;
    // Trading the objects spares copying them.
    for (let i = 0; i < stacked.count; i++) {
      const blank = trace.addHop();
      trace.hops[i] = stacked.hops[i];
      stacked.hops[i] = blank;
    }
  }

  own.clear().node = report.node;
  fillHop(own, report.dialect, report.bitmap, packet.bytes, report.metadataAt);
  const hop = ownHop(report, trace);
  if (hop === undefined) return;
  // A time that wraps cannot be set beside one that does not.
  complete(hop, own, !Number.isNaN(own.node) && ownWrapNs === trace.timeWrapNs);
  hop.congested = report.isCongested ? 1 : 0;
  if (report.isDropped) hop.dropReason = own.dropReason || 0;
}
