/** Congestion signal tags: the worst value on the path, and a locator for the hop that set it. */
import {
  choiceSetting,
  Missing,
  numbersSetting,
  protocol,
  reserved,
  uint,
  valueField,
  type Header,
  type Packet,
  type TraceFormat,
  type Traces,
} from '../../core';
import { isLength, isType, routeOfTypeOrLength } from '../../link/ether-types';
import { etherTypeNames } from '../../link/names';
import { tagLeftover } from '../../link/trailer';
import { etherType } from '../../tables';

const compactSetting = numbersSetting(
  'csig.compact_ethertype',
  'EtherTypes of the compact CSIG tag. None is assigned; the default is 0x9900.',
  0xffff,
  [0x9900],
);
const wideSetting = numbersSetting(
  'csig.wide_ethertype',
  'EtherTypes of the wide CSIG tag. None is assigned.',
  0xffff,
  [],
);
const locatorSetting = choiceSetting(
  'csig.locator_form',
  'The last bit of a CSIG locator: “do not update” as Ultra Ethernet has it, or part of the locator as in the IETF draft.',
  ['uec', 'draft'],
);
const settings = [compactSetting, wideSetting, locatorSetting];

export const csigFormat: TraceFormat = { name: 'csig', title: 'CSIG', settings };

const signalNames = [
  'Available bandwidth',
  'Available share of capacity',
  'Delay in one hop',
  'Normalised queue depth',
];
const SIGNALS = Array.from({ length: 16 }, (_, type) => signalNames[type] ?? `Signal type ${type}`);
/** Types up to this one keep the path's minimum. */
const LAST_MINIMUM = 1;

type Tag = Header & { type: number; value: number; lm: number; etype: number };

const hasDBit = (packet: Packet): boolean => packet.settings.get(locatorSetting) === 'uec';
const locatorOf = (h: Tag, packet: Packet): number => (hasDBit(packet) ? h.lm >> 1 : h.lm);
const isFrozen = (h: Tag, packet: Packet): boolean => hasDBit(packet) && (h.lm & 1) === 1;

const describe = (h: Tag, packet: Packet): string =>
  `${SIGNALS[h.type]}: bucket ${h.value}, locator ${locatorOf(h, packet)}${isFrozen(h, packet) ? ' [Do not update]' : ''}`;

const trailer = valueField('csig.trailer', 'Trailer', 'bytes');

const following = {
  etype: uint(16, 'Type', { hex: 4, names: etherTypeNames, shownIf: isType }),
  len: uint(16, 'Length', { at: 'etype', unit: 'bytes', shownIf: isLength }),
};

const common = {
  name: 'csig',
  column: 'CSIG',
  spec: 'The SAI proposal for CSIG; draft-ravi-ippm-csig',
  settings,
  derived: {
    locator: { title: 'Locator', after: 'lm', value: locatorOf },
    d: {
      title: 'Do not update',
      type: 'boolean',
      after: 'lm',
      value: (h: Tag, packet: Packet) => (hasDBit(packet) ? h.lm & 1 : undefined),
    },
  } as const,
  payloadEnd: (h: Tag) => (isType(h.etype) || h.etype === 0 ? h.end : h.payloadStart + h.etype),
  next: (h: Tag) => routeOfTypeOrLength(h.etype),
  readTraces(h: Tag, packet: Packet, traces: Traces): void {
    const trace = traces.add(csigFormat);
    trace.signal = SIGNALS[h.type];
    trace.lowerIsWorse = h.type <= LAST_MINIMUM;
    trace.bucket = h.value;
    trace.locator = locatorOf(h, packet);
    // No switch after the one that set the bit has had its say.
    if (isFrozen(h, packet)) trace.missing = Missing.end;
  },
  experimental: () => true,
  values: [trailer],
  listLeftover: tagLeftover(trailer),
  heading: describe,
  summary: describe,
};

const signalType = (bits: number): ReturnType<typeof uint> =>
  uint(bits, 'Signal type', { names: signalNames });

export const compactCsig = protocol({
  ...common,
  title: 'Congestion signal, compact tag',
  on: [etherType.claimBySetting(compactSetting)],
  fields: {
    type: signalType(3),
    reserved: reserved(1),
    value: uint(5, 'Signal value, a bucket'),
    lm: uint(7, 'Locator bits'),
    ...following,
  },
});

export const wideCsig = protocol({
  ...common,
  title: 'Congestion signal, wide tag',
  on: [etherType.claimBySetting(wideSetting)],
  fields: {
    lm: uint(16, 'Locator bits'),
    type: signalType(4),
    value: uint(20, 'Signal value, a bucket'),
    reserved: reserved(8),
    ...following,
  },
});
