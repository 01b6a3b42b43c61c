/** The shims, headers and tail of every version. */
import { flag, layout, reserved, uint, type Layout } from '../../../core';
import { ipProtocolNames } from '../../../ip/names';
import { etherTypeNames } from '../../../link/names';
import { gpeNextNames } from '../../../tunnel/vxlan';
import { NextProtocolType } from './stack';

const typeNames = { 1: 'INT-MD', 2: 'Destination', 3: 'INT-MX' };

const shim = (fields: Layout['specs']): Layout =>
  layout({ name: 'int.shim', title: 'Shim', type: 'none', fields });
const header = (fields: Layout['specs']): Layout => layout({ name: 'int', fields });

const type = uint(4, 'Type', { names: typeNames });
const length = uint(8, 'Length after the shim', { unit: 'words' });
const nextProtocol = uint(8, 'Next protocol', { names: gpeNextNames });
const originalProtocol = { names: ipProtocolNames };
const oldShim = {
  type: uint(8, 'Type', { names: { 1: 'Hop by hop' } }),
  length: uint(8, 'Length with the shim', { unit: 'words', skip: 8 }),
};

export const shims = {
  transport: shim({
    type,
    npt: uint(2, 'What the shim keeps', {
      names: { 0: 'The DSCP, or nothing', 1: 'The destination port', 2: 'The IP protocol' },
    }),
    length: { ...length, skip: 2 },
    port: uint(16, 'Original destination port', { when: { npt: NextProtocolType.port }, keepsRoom: true }),
    dscp: uint(6, 'Original DSCP', { at: 'port', skip: 8, when: { npt: NextProtocolType.dscp } }),
    proto: uint(8, 'Original IP protocol', {
      ...originalProtocol,
      at: 'dscp',
      when: { npt: NextProtocolType.protocol },
    }),
  }),
  gpe: shim({
    type,
    length: { ...length, skip: 4 },
    g: flag('The source added the encapsulation'),
    next_protocol: { ...nextProtocol, skip: 7 },
  }),
  gre: shim({
    type,
    g: flag('The source added the encapsulation'),
    length: { ...length, skip: 3 },
    ethertype: uint(16, 'Next protocol', { hex: 4, names: etherTypeNames }),
  }),
  oldTransport: shim({ ...oldShim, dscp: uint(6, 'Original DSCP') }),
  oldBare: shim({ ...oldShim, reserved: reserved(8) }),
  oldGpe: shim({ ...oldShim, next_protocol: nextProtocol }),
};

const version = uint(4, 'Version');
const discard = flag('A copy or probe, which the sink discards');
const replicate = uint(2, 'Replication');
const copy = flag('A copy');
const exceeded = flag('The hop allowance ran out');
const mtu_exceeded = flag('A hop was left out for the MTU');
const hop_ml = uint(5, 'Length of a hop', { unit: 'words' });
const remaining_hop_count = uint(8, 'Hops still allowed');
const bitmap = uint(16, 'Instructions', { hex: 4 });
const domain = {
  domain_id: uint(16, 'Domain'),
  domain_instructions: uint(16, 'Instructions of the domain', { hex: 4 }),
  domain_flags: uint(16, 'Flags of the domain', { hex: 4 }),
};
const oldEnd = { bitmap, reserved: reserved(16) };
const counts = (skip: number): Layout['specs'] => ({
  replicate,
  copy,
  exceeded,
  instruction_count: uint(5, 'Words for each hop', { skip }),
  max_hop_count: uint(8, 'Most hops'),
  total_hop_count: uint(8, 'Hops so far'),
  ...oldEnd,
});

export const headers = {
  '2.x': header({
    version,
    discard,
    exceeded,
    mtu_exceeded,
    hop_ml: { ...hop_ml, skip: 12 },
    remaining_hop_count,
    bitmap,
    ...domain,
  }),
  mx: header({ version, discard, bitmap: { ...bitmap, skip: 27 }, ...domain }),
  '1.0': header({
    version,
    replicate,
    copy,
    exceeded,
    mtu_exceeded,
    hop_ml: { ...hop_ml, skip: 10 },
    remaining_hop_count,
    ...oldEnd,
  }),
  '0.5': header({ version, ...counts(3) }),
  '0.4': header({ version: { ...version, bits: 2 }, ...counts(5) }),
};

export const tail = layout({
  name: 'int.tail',
  title: 'Tail',
  type: 'none',
  fields: {
    proto: uint(8, 'Original IP protocol', originalProtocol),
    port: uint(16, 'Original destination port'),
    dscp: uint(8, 'Original DSCP'),
  },
});
