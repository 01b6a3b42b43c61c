import {
  flag,
  layout,
  layoutsOf,
  listOptions,
  readUint16,
  readWord,
  rest,
  uint,
  uint64,
  type FieldInfo,
  type Layout,
  type Packet,
  type PartSink,
} from '../core';
import { MAX_WINDOW_SHIFT } from './tcp-facts';
import { shownNumber } from './tcp-numbers';

export const OptionKind = {
  end: 0,
  noOperation: 1,
  mss: 2,
  windowScale: 3,
  sackPermitted: 4,
  sack: 5,
  timestamps: 8,
  md5: 19,
  userTimeout: 28,
  authentication: 29,
  multipath: 30,
  fastOpen: 34,
  accurateEcn0: 172,
  accurateEcn1: 174,
  experiment1: 253,
  experiment2: 254,
} as const;

/** Options that were deployed under an experimental id before they had a kind. */
const KIND_OF_EXPERIMENT: Readonly<Record<number, number>> = {
  0xacc0: OptionKind.accurateEcn0,
  0xacc1: OptionKind.accurateEcn1,
  0xf989: OptionKind.fastOpen,
};

export const SACK_BLOCK_BYTES = 8;

const kind = { kind: uint(8, 'Kind', { name: 'tcp.option_kind' }) };
const head = { ...kind, len: uint(8, 'Length', { name: 'tcp.option_len', unit: 'bytes' }) };

const option = (name: string, title: string, fields: Layout['specs'] = {}): Layout =>
  layout({ name: `tcp.options.${name}`, type: 'bytes', title, fields: { ...head, ...fields } });

const multiplierOf = (shift: number): number => 2 ** Math.min(shift, MAX_WINDOW_SHIFT);

const windowScale = layout({
  name: 'tcp.options.wscale',
  type: 'bytes',
  title: 'Window scale',
  fields: { ...head, shift: uint(8, 'Shift') },
  derived: { multiplier: { title: 'Multiplier', after: 'shift', value: (h) => multiplierOf(h.shift) } },
});

const sackBlock = layout({
  name: 'tcp.options',
  fields: { sack_le_raw: uint(32, 'Left edge (raw)'), sack_re_raw: uint(32, 'Right edge (raw)') },
  derived: {
    sack_le: {
      title: 'Left edge',
      after: 'sack_le_raw',
      value: (h, packet) => shownNumber(h.sack_le_raw, 'ackBase', packet),
    },
    sack_re: {
      title: 'Right edge',
      after: 'sack_re_raw',
      value: (h, packet) => shownNumber(h.sack_re_raw, 'ackBase', packet),
    },
  },
});

const counter = (key: string, title: string): Layout =>
  layout({ name: 'tcp.options.acc_ecn', fields: { [key]: uint(24, title, { unit: 'bytes' }) } });
const ECN_COUNTERS = [
  counter('ee0b', 'Received with ECT(0)'),
  counter('eceb', 'Received with CE'),
  counter('ee1b', 'Received with ECT(1)'),
];
const fastOpenCookie = layout({ name: 'tcp.options.tfo', fields: { cookie: rest('Cookie') } });
const experimentData = layout({ name: 'tcp.options.experimental', fields: { data: rest('Data') } });

const MULTIPATH_SUBTYPES = {
  0: 'Multipath capable',
  1: 'Join connection',
  2: 'Data sequence signal',
  3: 'Add address',
  4: 'Remove address',
  5: 'Change priority',
  6: 'Fallback',
  7: 'Fast close',
  8: 'Subflow reset',
};

const accurateEcn = option('acc_ecn', 'Accurate ECN');
const experiment = option('experimental', 'Experiment', { exid: uint(16, 'Experiment id', { hex: 4 }) });
const endOfOptions = layout({
  name: 'tcp.options.eol',
  type: 'bytes',
  title: 'End of options',
  fields: kind,
});

const OPTIONS = {
  uncountedBytes: 0,
  singleByte: {
    [OptionKind.end]: endOfOptions,
    [OptionKind.noOperation]: layout({
      name: 'tcp.options.nop',
      type: 'bytes',
      title: 'No operation',
      fields: kind,
    }),
  },
  known: {
    [OptionKind.mss]: option('mss', 'Maximum segment size', {
      value: uint(16, 'Size', { name: 'tcp.options.mss_val', unit: 'bytes' }),
    }),
    [OptionKind.windowScale]: windowScale,
    [OptionKind.sackPermitted]: option('sack_perm', 'Selective acknowledgement permitted'),
    [OptionKind.sack]: option('sack', 'Selective acknowledgement'),
    [OptionKind.timestamps]: option('timestamp', 'Timestamps', {
      tsval: uint(32, 'Value'),
      tsecr: uint(32, 'Echo reply'),
    }),
    [OptionKind.md5]: option('md5', 'MD5 signature', { digest: rest('Digest') }),
    [OptionKind.userTimeout]: option('user_to', 'User timeout', {
      minutes: flag('In minutes', { name: 'tcp.options.user_to_granularity' }),
      value: uint(15, 'Timeout', { name: 'tcp.options.user_to_val' }),
    }),
    [OptionKind.authentication]: option('ao', 'Authentication', {
      keyid: uint(8, 'Key id'),
      rnextkeyid: uint(8, 'Next key id to receive'),
      mac: rest('Message authentication code'),
    }),
    [OptionKind.multipath]: option('mptcp', 'Multipath TCP', {
      subtype: uint(4, 'Subtype', { names: MULTIPATH_SUBTYPES }),
      version: uint(4, 'Version', { when: { subtype: 0 } }),
      sendkey: uint64('Sender’s key', { skip: 8, when: { subtype: 0 } }),
      recvkey: uint64('Receiver’s key', { when: { subtype: 0 } }),
    }),
    [OptionKind.fastOpen]: option('tfo', 'Fast Open'),
    [OptionKind.accurateEcn0]: accurateEcn,
    [OptionKind.accurateEcn1]: accurateEcn,
    [OptionKind.experiment1]: experiment,
    [OptionKind.experiment2]: experiment,
  },
  unknown: option('unknown', 'Option', { payload: rest('Data') }),
};

export const optionFields = {
  all: { name: 'tcp.options', title: 'Options', type: 'bytes' },
  sackCount: { name: 'tcp.options.sack.count', title: 'SACK blocks', type: 'uint' },
  duplicateSack: {
    name: 'tcp.options.sack.dsack',
    title: 'The first block reports data that arrived twice (D-SACK)',
    type: 'none',
    severity: 'warning',
  },
  duplicateLeft: { name: 'tcp.options.sack.dsack_le', title: 'D-SACK left edge', type: 'uint' },
  duplicateRight: { name: 'tcp.options.sack.dsack_re', title: 'D-SACK right edge', type: 'uint' },
  cookieRequest: { name: 'tcp.options.tfo.request', title: 'Asks for a Fast Open cookie', type: 'none' },
} as const satisfies Record<string, FieldInfo>;

export const optionLayouts = [
  ...layoutsOf(OPTIONS),
  sackBlock,
  ...ECN_COUNTERS,
  fastOpenCookie,
  experimentData,
];

/** RFC 2883: the first block lies below the cumulative ACK, or inside the second block. */
export function isDuplicateSack(bytes: Uint8Array, at: number, blocks: number, ack: number): boolean {
  const left = readWord(bytes, at);
  const right = readWord(bytes, at + 4);
  if (((right - ack) | 0) <= 0) return true;
  return (
    blocks > 1 && ((left - readWord(bytes, at + 8)) | 0) >= 0 && ((right - readWord(bytes, at + 12)) | 0) <= 0
  );
}

/** Bytes in the option at `at`; 0 where the options end or a length is impossible. */
export function optionLength(bytes: Uint8Array, at: number, end: number): number {
  if (at >= end || bytes[at] === OptionKind.end) return 0;
  if (bytes[at] === OptionKind.noOperation) return 1;
  const length = at + 1 < end ? bytes[at + 1] : 0;
  return length >= 2 && at + length <= end ? length : 0;
}

/** An option's kind and where its value starts, with experiments under the kinds that they became. */
function identify(bytes: Uint8Array, at: number, end: number): [kind: number, valueAt: number] {
  const isExperiment = bytes[at] === OptionKind.experiment1 || bytes[at] === OptionKind.experiment2;
  if (!isExperiment || at + 4 > end) return [bytes[at], at + 2];
  return [KIND_OF_EXPERIMENT[readUint16(bytes, at + 2)] ?? OptionKind.experiment1, at + 4];
}

/** The counters that fit, with their places. */
function ecnCounters(optionKind: number, at: number, end: number): [Layout, number][] {
  const ordered = optionKind === OptionKind.accurateEcn0 ? ECN_COUNTERS : ECN_COUNTERS.toReversed();
  return ordered.slice(0, Math.floor((end - at) / 3)).map((part, index) => [part, at + 3 * index]);
}

/** The options of one header. */
export interface OptionRange {
  readonly start: number;
  readonly end: number;
  /** The header's raw acknowledgement number. */
  readonly ack: number;
}

function listSack(packet: Packet, at: number, end: number, ack: number, sink: PartSink): void {
  const { bytes } = packet;
  const blocks = Math.floor((end - at) / SACK_BLOCK_BYTES);
  if (blocks <= 0) return;
  for (let block = 0; block < blocks; block++) sink.add(sackBlock, at + block * SACK_BLOCK_BYTES);
  sink.generated(optionFields.sackCount, blocks);
  if (!isDuplicateSack(bytes, at, blocks, ack)) return;
  sink.generated(optionFields.duplicateSack);
  sink.generated(optionFields.duplicateLeft, shownNumber(readWord(bytes, at), 'ackBase', packet));
  sink.generated(optionFields.duplicateRight, shownNumber(readWord(bytes, at + 4), 'ackBase', packet));
}

export function listTcpOptions(packet: Packet, { start, end, ack }: OptionRange, parent: PartSink): void {
  if (end <= start) return;
  const { bytes } = packet;
  const text = `Options (${end - start} bytes)`;
  const sink = parent.branch(optionFields.all, bytes.subarray(start, end), start, end - start, text);
  function listInside(_: Layout, optionAt: number, optionEnd: number): void {
    const [optionKind, at] = identify(bytes, optionAt, optionEnd);
    if (optionKind === OptionKind.sack) listSack(packet, at, optionEnd, ack, sink);
    else if (optionKind === OptionKind.experiment1) sink.add(experimentData, at, optionEnd - at);
    else if (optionKind === OptionKind.fastOpen) {
      if (bytes[optionAt + 1] === at - optionAt) sink.generated(optionFields.cookieRequest);
      else if (at < optionEnd) sink.add(fastOpenCookie, at, optionEnd - at);
    } else if (optionKind === OptionKind.accurateEcn0 || optionKind === OptionKind.accurateEcn1) {
      if (at < optionEnd)
        for (const [part, place] of ecnCounters(optionKind, at, optionEnd)) sink.add(part, place);
    }
  }
  listOptions({ ...OPTIONS, listInside }, bytes, start, end, sink);
}

function describeOption(packet: Packet, optionAt: number, end: number): string {
  const { bytes } = packet;
  const [optionKind, at] = identify(bytes, optionAt, end);
  switch (optionKind) {
    case OptionKind.mss:
      return end - at === 2 ? ` MSS=${readUint16(bytes, at)}` : '';
    case OptionKind.windowScale:
      return end - at === 1 ? ` WS=${multiplierOf(bytes[at])}` : '';
    case OptionKind.sackPermitted:
      return ' SACK_PERM';
    case OptionKind.sack:
      return Array.from({ length: 2 * Math.floor((end - at) / SACK_BLOCK_BYTES) }, (_, edge) => {
        return ` ${edge % 2 ? 'SRE' : 'SLE'}=${shownNumber(readWord(bytes, at + 4 * edge), 'ackBase', packet)}`;
      }).join('');
    case OptionKind.timestamps:
      return end - at === 8
        ? ` TSval=${readWord(bytes, at) >>> 0} TSecr=${readWord(bytes, at + 4) >>> 0}`
        : '';
    case OptionKind.md5:
      return ' MD5';
    case OptionKind.authentication:
      return ' AO';
    case OptionKind.multipath:
      return ' MPTCP';
    case OptionKind.fastOpen:
      return at === end ? ' TFO=R' : ' TFO=C';
    case OptionKind.accurateEcn0:
    case OptionKind.accurateEcn1:
      return ecnCounters(optionKind, at, end)
        .map(
          ([part, place]) => ` ${part.fields[0].key.toUpperCase()}=${readWord(bytes, place - 1) & 0xffffff}`,
        )
        .join('');
    default:
      return '';
  }
}

/** For the Info column; each word has a space before it. */
export function describeOptions(packet: Packet, { start, end }: OptionRange): string {
  let text = '';
  for (let at = start, length; (length = optionLength(packet.bytes, at, end)) > 0; at += length) {
    if (length > 1) text += describeOption(packet, at, at + length);
  }
  return text;
}
