/** What follows type, code and checksum in each ICMPv6 message. */
import { bytes, flag, formatIpv6, ipv6Address, layout, uint, valueField, type Layout } from '../core';
import { recordTypeNames } from './icmp-names';
import type { GroupFormat } from './multicast';
import { preferenceNames } from './neighbour-options';

export const Icmpv6Type = {
  unreachable: 1,
  tooBig: 2,
  exceeded: 3,
  problem: 4,
  echoRequest: 128,
  echoReply: 129,
  listenerQuery: 130,
  listenerDone: 132,
  routerSolicitation: 133,
  neighbourSolicitation: 135,
  neighbourAdvertisement: 136,
  redirect: 137,
  secondListenerReport: 143,
} as const;

const body = (prefix: string, fields: Layout['specs']): Layout => layout({ name: `icmpv6${prefix}`, fields });
const unused = (count: number): ReturnType<typeof bytes> =>
  bytes(count, 'Reserved', { name: 'icmpv6.reserved' });
const milliseconds = { unit: 'ms' };
const group = ipv6Address('Group');
const target = ipv6Address('Target');

const empty = body('', { reserved: unused(4) });
const echo = body('.echo', {
  identifier: uint(16, 'Identifier', { hex: 4 }),
  sequence_number: uint(16, 'Sequence number'),
});
const listener = body('.mld', {
  maximum_response_delay: uint(16, 'Longest response time', milliseconds),
  reserved: unused(2),
  multicast_address: group,
});

export const errorWithLength = body('', {
  length: uint(8, 'Length of the quote', { unit: 'units of 8 bytes' }),
  reserved: unused(3),
});

export const secondListenerQuery = body('.mld', {
  maximum_response_code: uint(16, 'Code of the longest response time'),
  reserved: unused(2),
  multicast_address: group,
  flag: uint(8, 'Flags', { hex: 2 }),
  s: flag('Suppress router-side processing', { as: 'flag.s', at: 'flag', skip: 4 }),
  qrv: uint(3, 'Robustness', { as: 'flag.qrv' }),
  qqi: uint(8, 'Query interval code'),
  nb_sources: uint(16, 'Sources'),
});
export const querySource = valueField('icmpv6.mld.source_address', 'Source', 'ipv6');

export const bodies: Readonly<Record<number, Layout>> = {
  1: empty,
  2: body('', { mtu: uint(32, 'MTU', { unit: 'bytes' }) }),
  3: empty,
  4: body('', { pointer: uint(32, 'Pointer') }),
  128: echo,
  129: echo,
  130: listener,
  131: listener,
  132: listener,
  133: empty,
  134: body('.nd.ra', {
    cur_hop_limit: uint(8, 'Hop limit to use'),
    flag: uint(8, 'Flags', { hex: 2 }),
    m: flag('Managed address configuration', { as: 'flag.m', at: 'flag' }),
    o: flag('Other configuration', { as: 'flag.o' }),
    h: flag('Home agent', { as: 'flag.h' }),
    prf: uint(2, 'Router preference', { as: 'flag.prf', names: preferenceNames }),
    p: flag('Proxy', { as: 'flag.p' }),
    router_lifetime: uint(16, 'Router lifetime', { skip: 2, unit: 'seconds' }),
    reachable_time: uint(32, 'Reachable time', milliseconds),
    retrans_timer: uint(32, 'Retransmission timer', milliseconds),
  }),
  135: body('.nd.ns', { reserved: unused(4), target_address: target }),
  136: body('.nd.na', {
    flag: uint(32, 'Flags', { hex: 8 }),
    r: flag('Router', { as: 'flag.r', at: 'flag' }),
    s: flag('Solicited', { as: 'flag.s' }),
    o: flag('Override', { as: 'flag.o' }),
    target_address: ipv6Address('Target', { skip: 29 }),
  }),
  137: body('.nd.rd', {
    reserved: unused(4),
    target_address: target,
    destination: ipv6Address('Destination', { name: 'icmpv6.rd.na.destination_address' }),
  }),
  143: body('.mldr', { reserved: unused(2), nb_mcast_records: uint(16, 'Group records') }),
};

export const listenerRecords: GroupFormat = {
  addressBytes: 16,
  formatAddress: formatIpv6,
  record: valueField('icmpv6.mldr.mar', 'Group record', 'none'),
  recordHead: body('.mldr.mar', {
    record_type: uint(8, 'Type', { names: recordTypeNames }),
    aux_data_len: uint(8, 'Auxiliary data', { unit: 'words' }),
    nb_sources: uint(16, 'Sources'),
    multicast_address: group,
  }),
  source: valueField('icmpv6.mldr.mar.source_address', 'Source', 'ipv6'),
  auxiliary: valueField('icmpv6.mldr.mar.auxiliary_data', 'Auxiliary data', 'bytes'),
};
