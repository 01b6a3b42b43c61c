import { flag, ipv4Address, layout, layoutsOf, rest, uint, type Layout, type OptionList } from '../core';
import { hostName } from './names';

const optionType = {
  type: uint(8, 'Type'),
  copy: flag('Copied to fragments', { as: 'type.copy', at: 'type' }),
  type_class: uint(2, 'Class', { as: 'type.class' }),
  number: uint(5, 'Number', { as: 'type.number' }),
};
const optionHead = { ...optionType, len: uint(8, 'Length', { unit: 'bytes' }) };
const common = { prefix: 'ip.opt', type: 'bytes' } as const;

function option(key: string, title: string, fields: Layout['specs']): Layout {
  return layout({ ...common, name: `ip.options.${key}`, title, fields: { ...optionHead, ...fields } });
}

const pointer = { ptr: uint(8, 'Pointer') };
const endOfOptions = layout({
  ...common,
  name: 'ip.options.eol',
  title: 'End of options',
  fields: optionType,
});
const recordRoute = option('record_route', 'Record route', pointer);
const looseRoute = option('route', 'Loose source route', pointer);
const strictRoute = option('source_route', 'Strict source route', pointer);
const timestamps = option('timestamp', 'Timestamps', {
  ...pointer,
  overflow: uint(4, 'Routers that found no room'),
  flag: uint(4, 'Kind', {
    hex: 2,
    names: { 0: 'Times only', 1: 'Addresses and times', 3: 'Times of given addresses' },
  }),
});

const hop = (key: string, title: string): Layout =>
  layout({ name: 'ip', fields: { [key]: ipv4Address(title) } });
const time = { time_stamp: uint(32, 'Time', { unit: 'ms after midnight UTC' }) };
const entries = {
  recorded: hop('rec_rt', 'Recorded hop'),
  empty: hop('empty_rt', 'Room for a hop'),
  coming: hop('src_rt', 'Coming hop'),
  destination: layout({
    name: 'ip',
    fields: { dst: ipv4Address('Destination', { also: ['ip.addr'] }) },
    derived: { dst_host: { ...hostName('ip', 'Destination'), after: 'dst', value: (h) => h.dst } },
  }),
  time: layout({ name: 'ip.opt', fields: time }),
  addressAndTime: layout({ name: 'ip.opt', fields: { time_stamp_addr: ipv4Address('Address'), ...time } }),
};

/** `pointerAt` is the first entry that is still to come. */
function routeEntry(route: Layout, at: number, pointerAt: number, end: number): Layout {
  if (at < pointerAt) return entries.recorded;
  if (route === recordRoute) return entries.empty;
  return at + 4 === end ? entries.destination : entries.coming;
}

export const options: OptionList = {
  uncountedBytes: 0,
  last: endOfOptions,
  singleByte: {
    0: endOfOptions,
    1: layout({ ...common, name: 'ip.options.nop', title: 'No operation', fields: optionType }),
  },
  known: {
    7: recordRoute,
    11: option('mtu_probe', 'MTU probe', { mtu: uint(16, 'MTU') }),
    12: option('mtu_reply', 'MTU reply', { mtu: uint(16, 'MTU') }),
    68: timestamps,
    130: option('security', 'Security', { data: rest('Data') }),
    131: looseRoute,
    134: option('cipso', 'Commercial security', {
      doi: uint(32, 'Domain of interpretation', { name: 'ip.cipso.doi' }),
      data: rest('Tags'),
    }),
    136: option('sid', 'Stream identifier', { sid: uint(16, 'Stream') }),
    137: strictRoute,
    148: option('routeralert', 'Router alert', { ra: uint(16, 'Value') }),
  },
  unknown: layout({
    ...common,
    name: 'ip.opt',
    title: 'Option',
    fields: { ...optionHead, data: rest('Data') },
    heading: (h) => `type ${h.type}`,
  }),
  listInside(current, start, end, sink, bytes) {
    if (current === timestamps) {
      const entry = bytes[start + 3] & 15 ? entries.addressAndTime : entries.time;
      for (let at = start + 4; at + entry.fixedBytes <= end; at += entry.fixedBytes) sink.add(entry, at);
    } else if (current === recordRoute || current === looseRoute || current === strictRoute) {
      const pointerAt = start + bytes[start + 2] - 1;
      for (let at = start + 3; at + 4 <= end; at += 4)
        sink.add(routeEntry(current, at, pointerAt, start + bytes[start + 1]), at);
    }
  },
};

export const optionParts = [...layoutsOf(options), ...Object.values(entries)];
