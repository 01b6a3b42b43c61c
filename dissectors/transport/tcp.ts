import {
  flag,
  layout,
  layoutsOf,
  listOptions,
  protocol,
  rest,
  uint,
  type Layout,
  type OptionList,
} from '../core';
import { ipProtocol } from '../tables';

const kind = { kind: uint(8, 'Kind', { name: 'tcp.option_kind' }) };

function option(name: string, title: string, fields: Layout['specs'] = {}): Layout {
  const len = uint(8, 'Length', { name: 'tcp.option_len', unit: 'bytes' });
  return layout({ name: `tcp.options.${name}`, type: 'bytes', title, fields: { ...kind, len, ...fields } });
}

const sack = option('sack', 'Selective acknowledgement');
// Wireshark's `sack_le` and `sack_re` are relative to the connection's start, which one packet does not tell.
const sackBlock = layout({
  name: 'tcp.options',
  fields: { sack_le_raw: uint(32, 'Left edge'), sack_re_raw: uint(32, 'Right edge') },
});

const options: OptionList = {
  uncountedBytes: 0,
  singleByte: {
    0: layout({ name: 'tcp.options.eol', type: 'bytes', title: 'End of options', fields: kind }),
    1: layout({ name: 'tcp.options.nop', type: 'bytes', title: 'No operation', fields: kind }),
  },
  known: {
    2: option('mss', 'Maximum segment size', {
      value: uint(16, 'Size', { name: 'tcp.options.mss_val', unit: 'bytes' }),
    }),
    3: option('wscale', 'Window scale', { shift: uint(8, 'Shift') }),
    4: option('sack_perm', 'Selective acknowledgement permitted'),
    5: sack,
    8: option('timestamp', 'Timestamps', { tsval: uint(32, 'Value'), tsecr: uint(32, 'Echo reply') }),
  },
  unknown: option('unknown', 'Option', { payload: rest('Data') }),
  listInside(current, start, end, sink) {
    if (current === sack) for (let at = start + 2; at + 8 <= end; at += 8) sink.add(sackBlock, at);
  },
};

const FLAG_NAMES = ['FIN', 'SYN', 'RST', 'PSH', 'ACK', 'URG', 'ECE', 'CWR', 'AE'];
const describeFlags = (flags: number): string => FLAG_NAMES.filter((_, bit) => flags & (1 << bit)).join(', ');
const payloadBytes = (h: { start: number; end: number; hdr_len: number }): number =>
  Math.max(0, h.end - h.start - h.hdr_len);

export const tcp = protocol({
  name: 'tcp',
  title: 'Transmission Control Protocol',
  column: 'TCP',
  spec: 'RFC 9293',
  on: [ipProtocol.claim(6)],
  fields: {
    srcport: uint(16, 'Source port', { also: ['tcp.port'] }),
    dstport: uint(16, 'Destination port', { also: ['tcp.port'] }),
    seq_raw: uint(32, 'Sequence number'),
    ack_raw: uint(32, 'Acknowledgement number'),
    hdr_len: uint(4, 'Header length', { scale: 4, unit: 'bytes' }),
    flags: uint(12, 'Flags', { hex: 4, explain: describeFlags }),
    ae: flag('Accurate ECN', { as: 'flags.ae', at: 'flags', skip: 3 }),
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
  },
  derived: { len: { title: 'Segment length', unit: 'bytes', after: 'hdr_len', value: payloadBytes } },
  length: (h) => h.hdr_len,
  heading: (h) => `Src Port: ${h.srcport}, Dst Port: ${h.dstport}, Len: ${payloadBytes(h)}`,
  summary: (h) =>
    `${h.srcport} → ${h.dstport} [${describeFlags(h.flags)}] Seq=${h.seq_raw}${h.ack ? ` Ack=${h.ack_raw}` : ''} ` +
    `Win=${h.window_size_value} Len=${payloadBytes(h)}`,
  parts: [...layoutsOf(options), sackBlock],
  listParts: (h, packet, sink) =>
    listOptions(options, packet.bytes, h.start + 20, Math.min(h.start + h.hdr_len, h.limit), sink),
});
