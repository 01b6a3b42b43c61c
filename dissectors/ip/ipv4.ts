import {
  flag,
  ipv4Address,
  layout,
  layoutsOf,
  listOptions,
  NO_ROUTE,
  protocol,
  rest,
  uint,
  type OptionList,
} from '../core';
import { etherType, ipProtocol } from '../tables';
import { describeIpProtocol, ecnNames, ipProtocolNames } from './names';

const optionType = {
  type: uint(8, 'Type'),
  copy: flag('Copied to fragments', { as: 'type.copy', at: 'type' }),
  type_class: uint(2, 'Class', { as: 'type.class' }),
  number: uint(5, 'Number', { as: 'type.number' }),
};
const optionHead = { ...optionType, len: uint(8, 'Length', { unit: 'bytes' }) };

const option = { prefix: 'ip.opt', type: 'bytes' } as const;
const endOfOptions = layout({
  ...option,
  name: 'ip.options.eol',
  title: 'End of options',
  fields: optionType,
});

const options: OptionList = {
  uncountedBytes: 0,
  last: endOfOptions,
  singleByte: {
    0: endOfOptions,
    1: layout({ ...option, name: 'ip.options.nop', title: 'No operation', fields: optionType }),
  },
  known: {
    148: layout({
      ...option,
      name: 'ip.options.routeralert',
      title: 'Router alert',
      fields: { ...optionHead, ra: uint(16, 'Value') },
    }),
  },
  unknown: layout({
    ...option,
    name: 'ip.opt',
    title: 'Option',
    fields: { ...optionHead, data: rest('Data') },
    heading: (h) => `type ${h.type}`,
  }),
};

export const ipv4 = protocol({
  name: 'ip',
  title: 'Internet Protocol Version 4',
  column: 'IPv4',
  spec: 'RFC 791',
  on: [etherType.claim(0x0800), ipProtocol.claim(4)],
  fields: {
    version: uint(4, 'Version'),
    hdr_len: uint(4, 'Header length', { scale: 4, unit: 'bytes' }),
    dsfield: uint(8, 'Differentiated services', { hex: 2 }),
    dscp: uint(6, 'DSCP', { as: 'dsfield.dscp', at: 'dsfield' }),
    ecn: uint(2, 'ECN', { as: 'dsfield.ecn', names: ecnNames }),
    len: uint(16, 'Total length', { unit: 'bytes', shownIf: (length) => length > 0 }),
    id: uint(16, 'Identification', { hex: 4 }),
    flags: uint(3, 'Flags', { hex: 2 }),
    rb: flag('Reserved', { as: 'flags.rb', at: 'flags' }),
    df: flag("Don't fragment", { as: 'flags.df' }),
    mf: flag('More fragments', { as: 'flags.mf' }),
    frag_offset: uint(13, 'Fragment offset', {
      explain: (units) => (units ? `${units * 8} bytes` : undefined),
    }),
    ttl: uint(8, 'Time to live'),
    proto: uint(8, 'Protocol', { names: ipProtocolNames }),
    checksum: uint(16, 'Header checksum', { hex: 4 }),
    src: ipv4Address('Source', { also: ['ip.addr'] }),
    dst: ipv4Address('Destination', { also: ['ip.addr'] }),
  },
  derived: {
    len: {
      title: 'Total length, left to segmentation offload',
      unit: 'bytes',
      after: 'dsfield',
      value: (h) => (h.len === 0 ? h.end - h.start : undefined),
    },
  },
  network: { source: 'src', destination: 'dst', dscp: 'dscp', ecn: 'ecn', hopLimit: 'ttl' },
  length: (h) => h.hdr_len,
  span: (h) => h.len || h.enclosingEnd - h.start,
  next: (h) => (h.mf || h.frag_offset ? NO_ROUTE : ipProtocol.lookup(h.proto)),
  heading: (h) => `Src: ${h.src}, Dst: ${h.dst}`,
  summary: (h) =>
    h.mf || h.frag_offset
      ? `Fragment of ${describeIpProtocol(h.proto)} at byte ${h.frag_offset * 8}`
      : describeIpProtocol(h.proto),
  parts: layoutsOf(options),
  listParts: (h, packet, sink) =>
    listOptions(options, packet.bytes, h.start + 20, Math.min(h.start + h.hdr_len, h.limit), sink),
});
