import { flag, layout, uint, type Layout } from '../../../core';

const header = (fields: Layout['specs']): Layout => layout({ name: 'int.report', fields });

const version = uint(4, 'Version', { names: { 0: '0.5', 1: '1.0', 2: '2.0' } });
const hw_id = uint(6, 'Hardware ID');
const node_id = uint(32, 'Node');
const sequence = uint(32, 'Sequence number');
const flags = {
  dropped: flag('The packet was dropped'),
  congested: flag('Its queue was congested'),
  tracked: flag('Its flow is tracked'),
};

/** By version. Before 2.0 the ingress time follows, which is shown with the metadata. */
export const firstHeaders: readonly Layout[] = [
  header({
    version,
    next_protocol: uint(4, 'Next', { names: { 0: 'Ethernet', 1: 'Drop header', 2: 'Switch-local header' } }),
    ...flags,
    hw_id: { ...hw_id, skip: 15 },
    sequence,
  }),
  header({
    version,
    length: uint(4, 'Length with the metadata', { unit: 'words' }),
    next_protocol: uint(3, 'Next', { names: { 0: 'Ethernet', 1: 'IPv4', 2: 'IPv6' } }),
    md_bits: uint(6, 'Metadata bits', { hex: 2 }),
    ...flags,
    dropped: { ...flags.dropped, skip: 6 },
    hw_id,
    node_id,
    sequence,
  }),
  header({ version, hw_id, sequence: { ...sequence, bits: 22 }, node_id }),
];

export const unknownHeader = header({ version });

export const individualHeader = header({
  rep_type: uint(4, 'Type', { names: { 0: 'Inner contents only', 1: 'INT', 2: 'IOAM' } }),
  in_type: uint(4, 'Inner contents', {
    names: { 0: 'None', 1: 'TLVs', 2: 'Data of the domain', 3: 'Ethernet', 4: 'IPv4', 5: 'IPv6' },
  }),
  length: uint(8, 'Length after this word', { unit: 'words' }),
  md_length: uint(8, 'Length of the metadata', { unit: 'words' }),
  flags: uint(4, 'Flags', { hex: 1 }),
  ...flags,
  dropped: { ...flags.dropped, at: 'flags' },
  intermediate: flag('From a node before the sink'),
});

export const intContents = header({
  md_bits: uint(16, 'Metadata bits', { hex: 4 }),
  domain_id: uint(16, 'Domain'),
  domain_bits: uint(16, 'Metadata bits of the domain', { hex: 4 }),
  domain_status: uint(16, 'Status of the domain', { hex: 4 }),
});

export const tlv = layout({
  name: 'int.report.tlv',
  title: 'TLV',
  type: 'none',
  fields: {
    type: uint(4, 'Type', { names: { 0: 'Data of the domain', 1: 'Ethernet', 2: 'IPv4', 3: 'IPv6' } }),
    length: uint(8, 'Length of the data', { unit: 'words', skip: 4 }),
    template: uint(16, 'Template'),
  },
});
