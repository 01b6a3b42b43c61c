/** IFA 2.0: a header before TCP or UDP, and the hops' records after it. */
import {
  asRunnerUp,
  flag,
  Missing,
  NO_ROUTE,
  protocol,
  readUint16,
  uint,
  valueField,
  type Header,
  type Packet,
  type Protocol,
  type Traces,
} from '../../../core';
import { describeIpProtocol, ipProtocolNames } from '../../../ip/names';
import { ipProtocol } from '../../../tables';
import { describePath, tracesOf } from '../path-text';
import { payloadRoute } from '../payload';
import { addHops, listRecords, rawRecords, type RecordChoice } from './hops';
import { recordLayouts } from './records';
import { ifaFormat, ipProtocolSetting, recordSetting } from './settings';

const [TCP, UDP] = [6, 17];
const HEADER_BYTES = 4;
const METADATA_BYTES = 4;
const LOCAL_NAMESPACES = 15;
const WORD = 4;

const fields = {
  version: uint(4, 'Version'),
  gns: uint(4, 'Global namespace', {
    explain: (namespace) => (namespace === LOCAL_NAMESPACES ? 'each record names its own' : undefined),
  }),
  next_header: uint(8, 'Original IP protocol', { names: ipProtocolNames }),
  flags: uint(8, 'Flags', { hex: 2 }),
  fragmented: flag('The metadata is fragmented', { as: 'flags.fragmented', at: 'flags', skip: 3 }),
  tail_stamp: flag('The records end the packet', { as: 'flags.tail_stamp' }),
  live: flag('Live traffic, not a clone', { as: 'flags.live' }),
  turn_around: flag('Turn around', { as: 'flags.turn_around' }),
  checksum: flag('Has a checksum header', { as: 'flags.checksum' }),
  max_length: uint(8, 'Largest stack allowed', { unit: 'words' }),
};

type IfaHeader = Header<typeof fields>;

const undecoded = valueField('ifa.undecoded', 'Not decoded further', 'string', { severity: 'note' });

function whyUndecoded(h: IfaHeader): string {
  if (h.tail_stamp) return 'The records end the packet, in a layout that is not known.';
  if (h.fragmented) return 'A fragment header follows, whose layout is not known.';
  return h.checksum ? 'A checksum header follows, whose layout is not known.' : '';
}

/** Where the metadata header starts, after the transport's. Past `limit` if the captured bytes do not tell. */
function metadataAt(h: IfaHeader, bytes: Uint8Array): number {
  const at = h.start + HEADER_BYTES;
  if (h.next_header === UDP) return at + 8;
  return at + (at + 12 < h.limit ? Math.max(20, (bytes[at + 12] >> 4) * WORD) : 20);
}

const stackEnd = (bytes: Uint8Array, at: number, limit: number): number =>
  at + METADATA_BYTES + (at + METADATA_BYTES <= limit ? bytes[at + 3] * WORD : 0);

function accepts(h: IfaHeader, { bytes }: Packet): boolean {
  if (h.version !== 2 || (h.next_header !== UDP && h.next_header !== TCP)) return false;
  if (whyUndecoded(h)) return true;
  const at = metadataAt(h, bytes);
  const end = stackEnd(bytes, at, h.limit);
  if (end > h.end) return false;
  if (h.flags !== 0 || h.max_length !== 0) return true;
  // These two zero bytes are also those of UET's entropy header, so the UDP length must vouch for the stack.
  if (h.next_header !== UDP || at + METADATA_BYTES > h.limit) return false;
  return readUint16(bytes, at - 4) === h.end - h.start - HEADER_BYTES - (end - at);
}

function choiceOf(h: IfaHeader, packet: Packet): RecordChoice {
  const choice = packet.settings.get(recordSetting);
  return choice === 'auto' && h.gns !== LOCAL_NAMESPACES ? 'raw' : choice;
}

function readTraces(h: IfaHeader, packet: Packet, traces: Traces): void {
  const trace = traces.add(ifaFormat, h.live ? 'live' : 'clone');
  const at = metadataAt(h, packet.bytes);
  trace.scope = h.gns;
  trace.problem = whyUndecoded(h);
  if (trace.problem !== '' || at + METADATA_BYTES > h.limit) trace.missing = Missing.start;
  else
    addHops(
      trace,
      choiceOf(h, packet),
      packet,
      at + METADATA_BYTES,
      stackEnd(packet.bytes, at, h.limit),
      h.limit,
    );
}

const nameOf = (h: IfaHeader): string => (h.live ? 'IFA' : 'IFA clone');

export const ifa = protocol({
  name: 'ifa',
  title: 'Inband Flow Analyzer',
  column: 'IFA',
  spec: 'draft-kumar-ippm-ifa',
  // Native UET uses the same experimental number, and is asked first.
  on: [asRunnerUp(ipProtocol.claimBySetting(ipProtocolSetting))],
  settings: [ipProtocolSetting, ...ifaFormat.settings],
  fields,
  accepts,
  readTraces,
  next(h, packet) {
    if (whyUndecoded(h)) return NO_ROUTE;
    packet.insertion.expect();
    return ipProtocol.lookup(h.next_header);
  },
  heading: (h) => (h.live ? 'Live' : 'Clone'),
  summary: (h) =>
    `${nameOf(h)} of ${describeIpProtocol(h.next_header)}${whyUndecoded(h) && ` [${whyUndecoded(h)}]`}`,
  values: [undecoded],
  listParts(h, _, sink) {
    if (whyUndecoded(h)) sink.generated(undecoded, whyUndecoded(h));
  },
});

export const ifaMetadata: Protocol = protocol({
  name: 'ifa.metadata',
  prefix: 'ifa',
  title: 'Inband Flow Analyzer metadata',
  spec: 'draft-kumar-ippm-ifa',
  fields: {
    request_vector: uint(8, 'Request vector', { hex: 2 }),
    action_vector: uint(8, 'Action vector', { hex: 2 }),
    hop_limit: uint(8, 'Hop limit'),
    current_length: uint(8, 'Length of the records', { unit: 'words' }),
  },
  createFinder: () => ({
    firstBytes: [],
    find(site, packet) {
      const header = packet.header(ifa);
      if (!header.present || header.payloadStart !== site.transportStart) return;
      site.accept(ifaMetadata.route, stackEnd(packet.bytes, site.start, site.limit) - site.start);
      site.isUncounted = true;
    },
  }),
  accepts: (h, packet) => packet.insertion.isAt(h.start),
  otherwise: NO_ROUTE,
  length: (_, packet) => packet.insertion.bytes,
  next: (_, packet) => payloadRoute(packet),
  summary(_, packet) {
    const header = packet.header(ifa);
    return `${nameOf(header)}, ${describePath(tracesOf((traces) => readTraces(header, packet, traces))[0])}`;
  },
  parts: Object.values(recordLayouts),
  values: [rawRecords],
  listParts: (h, packet, sink) =>
    listRecords(choiceOf(packet.header(ifa), packet), packet, h.start + METADATA_BYTES, h.payloadStart, sink),
});
