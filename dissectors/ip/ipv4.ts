import {
  booleanSetting,
  flag,
  ipv4Address,
  listOptions,
  NO_ROUTE,
  protocol,
  uint,
  type Header,
  type Packet,
} from '../core';
import { etherType, ipProtocol, linkType } from '../tables';
import { statusOfSum, sumOfWords } from './checksum';
import { calculatedChecksum, checksumVerdict } from './checksum-fields';
import {
  awaitsReassembly,
  defragmentIpv4,
  describeReassembly,
  ipv4FragmentFields,
  listReassembly,
} from './fragment-fields';
import { optionParts, options } from './ipv4-options';
import { describeIpProtocol, ecnNames, hostName, ipProtocolNames, wrongVersion } from './names';

const FIXED_BYTES = 20;

const checkSetting = booleanSetting('ip.check_checksum', 'Verify IPv4 header checksums.', false);

type Checked = Header & { hdr_len: number; checksum: number };

function sumOf(h: Checked, packet: Packet): number | undefined {
  const isWhole = h.hdr_len >= FIXED_BYTES && h.captured >= h.hdr_len;
  return isWhole && packet.settings.get(checkSetting)
    ? sumOfWords(packet.bytes, h.start, h.start + h.hdr_len)
    : undefined;
}

const isFragment = (h: { mf: number; frag_offset: number }): boolean => h.mf !== 0 || h.frag_offset !== 0;

export const ipv4 = protocol({
  name: 'ip',
  title: 'Internet Protocol Version 4',
  column: 'IPv4',
  spec: 'RFC 791',
  on: [etherType.claim(0x0800), ipProtocol.claim(4), linkType.claim(228)],
  settings: [checkSetting, defragmentIpv4],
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
    bogus_ip_version: { ...wrongVersion, value: (h) => (h.version === 4 ? undefined : 1) },
    checksum_calculated: calculatedChecksum(sumOf),
    ...checksumVerdict('ip.checksum_bad.expert', (h: Checked, packet) => statusOfSum(sumOf(h, packet))),
    src_host: { ...hostName('ip', 'Source'), after: 'src', value: (h) => h.src },
    dst_host: { ...hostName('ip', 'Destination'), after: 'dst', value: (h) => h.dst },
  },
  network: { source: 'src', destination: 'dst', dscp: 'dscp', ecn: 'ecn', hopLimit: 'ttl' },
  length: (h) => h.hdr_len,
  span: (h) => h.len || h.enclosingEnd - h.start,
  next: (h, packet) =>
    h.version !== 4 || h.frag_offset || (h.mf && awaitsReassembly(h, packet, defragmentIpv4))
      ? NO_ROUTE
      : ipProtocol.lookup(h.proto),
  heading: (h) => `Src: ${h.src}, Dst: ${h.dst}`,
  summary: (h, packet) =>
    isFragment(h)
      ? `Fragment of ${describeIpProtocol(h.proto)} at byte ${h.frag_offset * 8}${describeReassembly(packet)}`
      : describeIpProtocol(h.proto),
  parts: optionParts,
  values: Object.values(ipv4FragmentFields),
  listParts(h, packet, sink) {
    listOptions(options, packet.bytes, h.start + FIXED_BYTES, Math.min(h.start + h.hdr_len, h.limit), sink);
    if (isFragment(h)) listReassembly(ipv4FragmentFields, packet, sink);
  },
});
