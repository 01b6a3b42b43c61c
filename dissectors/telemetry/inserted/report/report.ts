/** Telemetry reports, which a node sends to a collector about another packet. */
import {
  asDestination,
  asGuess,
  formatIpv4,
  formatIpv6,
  NO_ROUTE,
  protocol,
  valueField,
  type Header,
  type Packet,
  type PartSink,
  type Protocol,
  type Quote,
} from '../../../core';
import { chained, type ProtocolSpec } from '../../../core/protocol';
import { treeFields } from '../../../core/tree';
import { udpPort } from '../../../tables';
import { guessed } from '../int/int';
import { itemFields } from '../int/items';
import { domainData, listMetadata } from '../int/metadata';
import { guessSetting, reportPortSetting } from '../int/settings';
import { WORD } from '../int/stack';
import { describePath, tracesOf } from '../path-text';
import { firstHeaders, individualHeader, intContents, tlv, unknownHeader } from './headers';
import { InnerType, openReports, ReportType, type ReportReader } from './reader';
import { addReportTrace } from './traces';

const CUSTOMARY_PORTS = [32766, 5900, 8090, 9555, 1234, 556];
const VERSION_NAMES = [' 0.5', ' 1.0', ' 2.0'];
/** Far more than fit in a jumbo frame with their packets; it bounds the work that one datagram can cause. */
const MAX_REPORTS = 256;

const metadataFields = itemFields('int.report.md');
const values = {
  individual: valueField('int.report.individual', 'Report', 'none'),
  metadata: valueField('int.report.md', 'Metadata of the reporting node', 'none'),
  contents: valueField('int.report.contents', 'Contents', 'bytes'),
  problem: valueField('int.report.problem', 'Not usable', 'string', { severity: 'error' }),
};

function listReport(report: ReportReader, packet: Packet, limit: number, sink: PartSink): void {
  const { start, metadataAt, contentsAt, end, bitmap } = report;
  if (report.version === 2) {
    sink.add(individualHeader, start);
    if (report.type === ReportType.int) sink.add(intContents, start + WORD);
  }
  if (report.isCut || report.problem) return;
  if (metadataAt < contentsAt) {
    const inside = sink.branch(values.metadata, undefined, metadataAt, contentsAt - metadataAt);
    listMetadata(
      { from: report.dialect, bitmap, fields: metadataFields },
      packet,
      [metadataAt, contentsAt],
      inside,
    );
  }
  if (report.innerType === InnerType.tlvs && report.type <= ReportType.int) {
    for (let at = contentsAt, next; (next = report.tlvEnd(at)) >= 0; at = next) sink.add(tlv, at, next - at);
  } else if (report.packetRoute === NO_ROUTE && contentsAt < Math.min(end, limit)) {
    const contents = packet.bytes.subarray(contentsAt, Math.min(end, limit));
    sink.value(values.contents, contents, contentsAt, contents.length);
  }
}

function listReports(h: Header, packet: Packet, sink: PartSink): void {
  const report = openReports(h, packet);
  sink.add(firstHeaders[report.version] ?? unknownHeader, h.start);
  for (let count = 0; count < MAX_REPORTS && report.next(); count++) {
    const { start, end, version } = report;
    if (start >= h.limit) break;
    listReport(
      report,
      packet,
      h.limit,
      version === 2 ? sink.branch(values.individual, undefined, start, end - start) : sink,
    );
  }
  if (!report.problem) return;
  sink.generated(values.problem, report.problem);
  if (!packet.isQuoted) sink.generated(treeFields.malformed);
}

function quotesOf(h: Header, packet: Packet): Quote | undefined {
  const quotes: Quote[] = [];
  const report = openReports(h, packet);
  for (let count = 0; count < MAX_REPORTS && report.next(); count++) {
    const { packetRoute: route, packetStart: start, packetEnd: end } = report;
    if (route !== NO_ROUTE && start < Math.min(end, h.limit)) quotes.push({ route, start, end });
  }
  return chained(quotes);
}

function describeSubject({ bytes, network }: Packet): string {
  const format = network.addressBytes === 4 ? formatIpv4 : formatIpv6;
  return `about ${format(bytes, network.sourceAt)} → ${format(bytes, network.destinationAt)}`;
}

function summary(h: Header, packet: Packet): string {
  const report = openReports(h, packet);
  const name = `Report${report.isCut ? '' : (VERSION_NAMES[report.version] ?? '')}`;
  if (!report.next() || report.isCut) return name;
  if (report.problem) return `${name} [${report.problem}]`;
  const [trace] = tracesOf((traces) => addReportTrace(report, packet, h.limit, traces));
  const parts = [
    `${name} Seq=${report.sequence}`,
    report.isDropped && `Dropped (reason ${trace.hops[trace.count - 1].dropReason})`,
    report.isCongested && 'Congested',
    describePath(trace),
    report.packetRoute !== NO_ROUTE &&
      packet.subject.network.addressBytes > 0 &&
      describeSubject(packet.subject),
  ];
  let more = 0;
  while (more < MAX_REPORTS && report.next()) more++;
  return [...parts, more > 0 && `and ${more} more`].filter(Boolean).join(', ');
}

const common: ProtocolSpec<Record<never, never>> = {
  name: 'int.report',
  title: 'INT telemetry report',
  column: 'INT report',
  spec: 'P4.org Telemetry Report Format Specification 2.0, 1.0 and 0.5',
  fields: {},
  parts: [...firstHeaders, unknownHeader, individualHeader, intContents, tlv],
  values: [...Object.values(values), ...Object.values(metadataFields), domainData, guessed],
  length: (h) => h.limit - h.start,
  readTraces(h, packet, traces) {
    if (packet.isSubject) return;
    const report = openReports(h, packet);
    for (let count = 0; count < MAX_REPORTS && report.next(); count++)
      addReportTrace(report, packet, h.limit, traces);
  },
  quote: quotesOf,
  summary,
};

const guessedReport = protocol({
  ...common,
  on: [asGuess(udpPort.claim(...CUSTOMARY_PORTS))],
  accepts: (h, packet) => openReports(h, packet).fitsExactly() && packet.settings.get(guessSetting),
  listParts(h, packet, sink) {
    sink.generated(guessed);
    listReports(h, packet, sink);
  },
});

const namedReport = protocol({
  ...common,
  on: [asDestination(udpPort.claimBySetting(reportPortSetting))],
  settings: [reportPortSetting],
  accepts: (h) => h.start < h.limit,
  listParts: listReports,
});

/** Of two with one name, Decode As takes the later. */
export const reportProtocols: readonly Protocol[] = [guessedReport, namedReport];
