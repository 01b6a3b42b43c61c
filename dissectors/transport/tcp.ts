import {
  flag,
  NO_ROUTE,
  protocol,
  uint,
  type FieldInfo,
  type Header,
  type Packet,
  type PartSink,
  type Route,
} from '../core';
import { statusOfSum } from '../ip/checksum';
import { calculatedChecksum, checksumVerdict } from '../ip/checksum-fields';
import { ipProtocol, tcpPort } from '../tables';
import { hintField, listHint, sentPort, sumUnlessStale } from './inserted';
import { analysisFields, analysisTags, listAnalysis } from './tcp-analysis';
import {
  checkChecksumSetting,
  payloadFacts,
  reassembleSetting,
  relativeNumbersSetting,
  segmentFacts,
  TcpFlag,
  WindowShift,
} from './tcp-facts';
import { shownNumber } from './tcp-numbers';
import {
  describeOptions,
  listTcpOptions,
  optionFields,
  optionLayouts,
  type OptionRange,
} from './tcp-options';
import { leadingData, reassembledInField, trailingData } from './tcp-segments';

const PROTOCOL_NUMBER = 6;
const FIXED_BYTES = 20;
const FLAG_NAMES = ['FIN', 'SYN', 'RST', 'PSH', 'ACK', 'URG', 'ECE', 'CWR', 'AE'];
const FLAG_LETTERS = 'RRRACEUAPRSF';
const ACE_SHIFT = 6;

const describeFlags = (flags: number): string =>
  FLAG_NAMES.filter((_, bit) => flags & (1 << bit)).join(', ') || '<None>';

const fields = {
  srcport: uint(16, 'Source port', { also: ['tcp.port'] }),
  dstport: uint(16, 'Destination port', { also: ['tcp.port'] }),
  seq_raw: uint(32, 'Sequence number (raw)'),
  ack_raw: uint(32, 'Acknowledgement number (raw)'),
  hdr_len: uint(4, 'Header length', { scale: 4, unit: 'bytes' }),
  flags: uint(12, 'Flags', { hex: 4, explain: describeFlags }),
  res: {
    ...flag('Reserved', { as: 'flags.res', at: 'flags', print: (bits) => (bits ? '1' : '0') }),
    bits: 3,
  },
  ae: flag('Accurate ECN', { as: 'flags.ae' }),
  cwr: flag('Congestion window reduced', { as: 'flags.cwr' }),
  ece: flag('ECN echo', { as: 'flags.ece' }),
  urg: flag('Urgent', { as: 'flags.urg' }),
  ack: flag('Acknowledgement', { as: 'flags.ack' }),
  push: flag('Push', { as: 'flags.push' }),
  reset: flag('Reset', { as: 'flags.reset' }),
  syn: flag('Synchronise', { as: 'flags.syn' }),
  fin: flag('Finish', { as: 'flags.fin' }),
  window_size_value: uint(16, 'Window'),
  checksum: uint(16, 'Checksum', { hex: 4 }),
  urgent_pointer: uint(16, 'Urgent pointer'),
};

export type TcpHeader = Header<typeof fields>;

const values = {
  payload: { name: 'tcp.payload', title: 'Payload', type: 'bytes' },
  hint: hintField('tcp'),
  sinceFirst: { name: 'tcp.time_relative', title: 'Since the stream’s first frame', type: 'time' },
  sincePrevious: { name: 'tcp.time_delta', title: 'Since the stream’s previous frame', type: 'time' },
  syn: { name: 'tcp.connection.syn', title: 'Asks for a connection', type: 'none' },
  synAck: { name: 'tcp.connection.synack', title: 'Accepts a connection', type: 'none' },
  fin: { name: 'tcp.connection.fin', title: 'Closes its direction', type: 'none' },
  reset: { name: 'tcp.connection.rst', title: 'Resets the connection', type: 'none', severity: 'warning' },
} as const satisfies Record<string, FieldInfo>;

/** Of a frame that is shorter than its IP length says, only what it holds. */
export const payloadBytes = (h: TcpHeader, packet: Packet): number =>
  Math.max(0, Math.min(h.end, packet.wireEnd) - h.start - h.hdr_len - packet.insertion.bytes);

const optionRange = (h: TcpHeader): OptionRange => ({
  start: h.start + FIXED_BYTES,
  end: Math.min(h.start + h.hdr_len, h.limit),
  ack: h.ack_raw,
});

const sequenceOf = (h: TcpHeader, packet: Packet): number => shownNumber(h.seq_raw, 'sequenceBase', packet);
const ackOf = (h: TcpHeader, packet: Packet): number =>
  h.ack ? shownNumber(h.ack_raw, 'ackBase', packet) : h.ack_raw;
const shiftOf = (packet: Packet): number =>
  packet.context.get(segmentFacts)?.windowShift ?? WindowShift.unknown;
const windowOf = (h: TcpHeader, packet: Packet): number =>
  h.window_size_value * 2 ** (h.syn ? 0 : Math.max(0, shiftOf(packet)));

/** With Accurate ECN, three flags are one counter once the handshake is over. */
const aceOf = (h: TcpHeader, packet: Packet): number | undefined =>
  !h.syn && packet.context.get(segmentFacts)?.usesAccurateEcn ? (h.flags >> ACE_SHIFT) & 7 : undefined;

function flagLetters(h: TcpHeader, packet: Packet): string {
  const letters = FLAG_LETTERS.replace(/./g, (letter, at: number) =>
    h.flags & (0x800 >> at) ? letter : '·',
  );
  const ace = aceOf(h, packet);
  return ace === undefined ? letters : `${letters.slice(0, 3)}-${ace}-${letters.slice(6)}`;
}

const sumOf = (h: TcpHeader, packet: Packet): number | undefined =>
  packet.settings.get(checkChecksumSetting) ? sumUnlessStale(packet, h, PROTOCOL_NUMBER) : undefined;

/** Where the stream's bytes begin, which is after any header that a switch inserted. */
export const streamStart = (h: TcpHeader, packet: Packet): number =>
  Math.min(h.payloadStart + packet.insertion.bytes, h.limit);

export function streamRoute(h: TcpHeader, packet: Packet): Route {
  if (streamStart(h, packet) >= h.limit) return NO_ROUTE;
  const facts = packet.context.get(payloadFacts);
  if (!facts) return tcpPort.between(h.srcport, sentPort(h, packet), packet);
  if (facts.leadingBytes > 0) return leadingData.route;
  return facts.messageBytes > 0 ? facts.route : trailingData.route;
}

/** What the analysis found, for the start of the Info line of TCP and of what it carries. */
export function segmentTags(packet: Packet): string {
  const facts = packet.context.get(segmentFacts);
  return facts ? analysisTags(facts) : '';
}

/** Why a payload is not decoded in its frame. */
const PAYLOAD_NOTES = {
  part: ' [TCP segment of a reassembled PDU]',
  continuation: ' [Continuation]',
  resent: '',
};

function summary(h: TcpHeader, packet: Packet): string {
  const ace = aceOf(h, packet);
  const withheld = packet.context.get(payloadFacts)?.withheld;
  const flags = ace === undefined ? describeFlags(h.flags) : `${describeFlags(h.flags & 0x3f)}, ACE=${ace}`;

  return (
    `${segmentTags(packet)}${h.srcport} → ${h.dstport} [${flags}] Seq=${sequenceOf(h, packet)}` +
    `${h.ack ? ` Ack=${ackOf(h, packet)}` : ''} Win=${windowOf(h, packet)}` +
    `${h.urg ? ` Urg=${h.urgent_pointer}` : ''} Len=${payloadBytes(h, packet)}` +
    describeOptions(packet, optionRange(h)) +
    (withheld ? PAYLOAD_NOTES[withheld] : '')
  );
}

function listParts(h: TcpHeader, packet: Packet, sink: PartSink): void {
  listTcpOptions(packet, optionRange(h), sink);
  if (h.flags & TcpFlag.syn) sink.generated(h.ack ? values.synAck : values.syn);
  if (h.fin) sink.generated(values.fin);
  if (h.reset) sink.generated(values.reset);

  const facts = packet.context.get(segmentFacts);
  if (facts) {
    if (!Number.isNaN(facts.sinceFirstNs)) sink.generated(values.sinceFirst, facts.sinceFirstNs);
    if (!Number.isNaN(facts.sincePreviousNs)) sink.generated(values.sincePrevious, facts.sincePreviousNs);
    listAnalysis(facts, h.start, sink);
  }
  listHint(values.hint, h, packet, sink);
  const start = streamStart(h, packet);
  const payload = packet.bytes.subarray(start, h.limit);
  if (payload.length === 0 || h.hdr_len < FIXED_BYTES) return;
  sink.value(values.payload, payload, start, payload.length, `Payload (${payload.length} bytes)`);
  const reassembledIn = packet.context.get(payloadFacts)?.reassembledIn;
  if (reassembledIn) sink.generated(reassembledInField, reassembledIn);
}

export const tcp = protocol({
  name: 'tcp',
  title: 'Transmission Control Protocol',
  column: 'TCP',
  spec: 'RFC 9293',
  on: [ipProtocol.claim(PROTOCOL_NUMBER)],
  transport: 'stream',
  settings: [relativeNumbersSetting, checkChecksumSetting, reassembleSetting],
  fields,
  derived: {
    stream: {
      title: 'Stream',
      after: 'dstport',
      value: (_, packet) => packet.context.get(segmentFacts)?.stream,
    },
    completeness: {
      title: 'Seen of the connection',
      after: 'dstport',
      explain: (bits) =>
        ['SYN', 'SYN-ACK', 'ACK', 'data', 'FIN', 'RST'].filter((_, bit) => bits & (1 << bit)).join(', '),
      value: (_, packet) => packet.context.get(segmentFacts)?.completeness,
    },
    seq: { title: 'Sequence number', after: 'seq_raw', value: sequenceOf },
    nxtseq: {
      title: 'Next sequence number',
      after: 'seq_raw',
      value: (h, packet) => (sequenceOf(h, packet) + payloadBytes(h, packet) + (h.syn | h.fin)) >>> 0,
    },
    ack: { title: 'Acknowledgement number', after: 'ack_raw', value: ackOf },
    len: { title: 'Segment length', unit: 'bytes', after: 'hdr_len', value: payloadBytes },
    'flags.ace': { title: 'Accurate ECN counter', after: 'ece', value: aceOf },
    'flags.str': {
      title: 'As letters',
      type: 'string',
      after: 'fin',
      value: flagLetters,
    },
    window_size: { title: 'Scaled window', unit: 'bytes', after: 'window_size_value', value: windowOf },
    window_size_scalefactor: {
      title: 'Window scale factor',
      type: 'int',
      after: 'window_size_value',
      explain: (factor) =>
        factor > 0 ? undefined : factor === WindowShift.unknown ? 'unknown: no handshake seen' : 'not used',
      value: (h, packet) =>
        h.syn ? undefined : shiftOf(packet) < 0 ? shiftOf(packet) : 2 ** shiftOf(packet),
    },
    checksum_calculated: calculatedChecksum(sumOf),
    ...checksumVerdict('tcp.checksum_bad.expert', (h: TcpHeader, packet) => statusOfSum(sumOf(h, packet))),
  },
  length: (h) => h.hdr_len,
  next: streamRoute,
  heading: (h, packet) =>
    `Src Port: ${h.srcport}, Dst Port: ${h.dstport}, Seq: ${sequenceOf(h, packet)}, ` +
    `${h.ack ? `Ack: ${ackOf(h, packet)}, ` : ''}Len: ${payloadBytes(h, packet)}`,
  summary,
  parts: optionLayouts,
  values: [...Object.values(values), ...Object.values(optionFields), ...analysisFields],
  listParts,
});
