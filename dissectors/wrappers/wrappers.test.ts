import { describe, expect, test } from 'vitest';
import { erfRecord, fileParts } from '../../testing/capture-files';
import { fieldFlags, inspect, tabulate } from '../../testing/in-process';
import { bytesOf } from '../../testing/literal-frames';
import { capturePath, describeWith, tshark } from '../../testing/outside';
import { scratchFiles } from '../../testing/reading';
import { trimChain } from '../../testing/uet-literals';
import { declaredFields } from '../core/registry';
import { wrapperProtocols } from '.';

const { section, interfaceBlock, packetBlock, pcapHeader, pcapRecord } = fileParts(true);
const ip = bytesOf('4500001c000000004011000001010101020202020001000200080000');
const ip6 = bytesOf(
  '6000000000081140',
  '20010db8'.padEnd(31, '0') + '1',
  '20010db8'.padEnd(31, '0') + '2',
  '0001000200080000',
);
const ADDRESS = '0102030405060708';
const cooked = (hardwareAndLength, type, ...rest) => [
  113,
  bytesOf('0004', hardwareAndLength, ADDRESS, type, ...rest),
];

const CASES = [
  cooked('00010006', '0800', ip, new Uint8Array(6)),
  cooked('00010006', '0800', ip, new Uint8Array(20)),
  cooked('00200014', '0800', ip),
  cooked('030a0004', '0800', ip),
  cooked('fffe0000', '86dd', ip6),
  cooked('00010006', '0004', 'aaaa030000000800', ip),
  cooked('00010006', '0003', ADDRESS, '010203040800', ip),
  cooked('00010006', '8100', '00050800', ip),
  [276, bytesOf('08000000', '00000007', '0020', '03', '14', ADDRESS, ip)],
  ...['02000000', '00000002', '00000200', '00020000', '00000800', '00080000'].map((word) => [
    0,
    bytesOf(word, ip),
  ]),
  ...['18000000', '0000001c', '1e000000'].map((word) => [0, bytesOf(word, ip6)]),
  [108, bytesOf('00000018', ip6)],
  [101, ip],
  [101, ip6],
  [228, ip],
  [229, ip6],
];
const made = bytesOf(
  section(),
  ...CASES.map(([type]) => interfaceBlock(type)),
  ...CASES.map(([, bytes], id) => packetBlock(bytes, { id })),
);

test('UDP is found behind every wrapper', () => {
  expect(inspect(made).fields('udp.dstport')).toEqual(CASES.map(() => ['2']));
});

describe.each([
  ['Linux SLL', 113, bytesOf('000000010006', ADDRESS, '0800')],
  ['Linux SLL2', 276, bytesOf('080000000000000100010006', ADDRESS)],
  ['NULL', 0, bytesOf('02000000')],
  ['raw IP under its number on OpenBSD', 14, bytesOf()],
  ['IPoIB', 242, bytesOf(new Uint8Array(40), '08000000')],
  ['ERF', 197, erfRecord(trimChain.original).subarray(0, 32)],
])('%s', (_, linkType, header) => {
  const frame = bytesOf(header, trimChain.original.subarray(14));

  test('carries UET into the flows', () => {
    const { frames, notices } = inspect(bytesOf(pcapHeader({ linkType }), pcapRecord(frame)));
    expect([frames[0].row.flow, notices]).toEqual([1, []]);
  });

  test('cut inside its header is still listed', () => {
    const records = Array.from({ length: header.length + 1 }, (_, length) =>
      pcapRecord(frame.subarray(0, length), { wireBytes: frame.length }),
    );
    const { fields } = inspect(bytesOf(pcapHeader({ linkType }), ...records));
    expect(fields('ip.src', '_ws.malformed')).toEqual(records.map(() => ['', '']));
  });
});

describeWith(['captures', 'tshark'], 'wrappers print as in tshark', () => {
  const save = scratchFiles();
  const own = declaredFields(wrapperProtocols).filter(
    ({ name, type }) => type !== 'protocol' && !name.startsWith('erf.body'),
  );
  const names = [
    ...new Set(own.map(({ name }) => name)),
    'frame.len',
    'frame.cap_len',
    'frame.time_epoch',
    'ip.src',
    'ipv6.src',
  ];
  const expectSame = (path) =>
    expect(inspect(path).fields(...names)).toEqual(tabulate(tshark('-r', path, ...fieldFlags(names))));

  test('made-up headers of every kind', () => {
    expectSame(save('made.pcapng', made));
  });

  test.each([
    'linktypes/sll-arp.pcap',
    'linktypes/sll2.pcap',
    'linktypes/ipoib.pcap',
    'made/erf-ethernet.pcap',
    'made/erf-infiniband.pcap',
    'other-formats/native.erf',
    'other-formats/provenance.erf',
  ])('%s', (file) => expectSame(capturePath('formats', file)));
});
