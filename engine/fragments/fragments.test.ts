import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyse } from '../../testing/analysis';
import { fileParts, pcapOf } from '../../testing/capture-files';
import { inspect } from '../../testing/in-process';
import { bytesOf, ipv4Packet, overEthernet, udpDatagram } from '../../testing/literal-frames';
import { fragmentRuns, ipv4Fragment, longDatagram } from '../../testing/network-literals';
import { MAX_FRAGMENTS } from './table';

const hexOf = (bytes) => Buffer.from(bytes).toString('hex');
const PAYLOAD = hexOf(longDatagram.subarray(8));
const column = (frames, name, ...settings) =>
  inspect(pcapOf(frames), ...settings)
    .fields(name)
    .flat();

/** `cuts` are the offsets at which fragments start. */
const split = (bytes, cuts, protocol = 17, id = 9) =>
  cuts.map((start, i) =>
    ipv4Fragment(protocol, id, start, i + 1 < cuts.length, bytes.subarray(start, cuts[i + 1])),
  );

describe.each([
  ['ipv4', 'ip', 'ip.reassembled_in'],
  ['ipv6', 'ipv6', 'ipv6.reassembled.in'],
])('%s fragments', (version, prefix, reassembledIn) => {
  const run = (name) => fragmentRuns[`${version} ${name}`];

  test.each(['in order', 'reversed', 'duplicated', 'overlapping', 'conflicting'])(
    '%s make the datagram in the last frame',
    (name) => {
      const last = String(run(name).length);
      const rows = inspect(pcapOf(run(name))).fields('udp.payload', reassembledIn);
      expect(rows).toEqual([
        ...run(name)
          .slice(1)
          .map(() => ['', last]),
        [PAYLOAD, ''],
      ]);
    },
  );

  test('are listed by offset, with overlaps and conflicts marked', () => {
    const names = ['fragment', 'fragment.overlap', 'fragment.overlap.conflict'].map(
      (name) => `${prefix}.${name}`,
    );
    const marks = (name) =>
      inspect(pcapOf(run(name)))
        .fields(...names)
        .at(-1);
    expect(marks('reversed')).toEqual(['3,2,1', '', '']);
    expect(marks('overlapping')).toEqual(['1,2', '1', '']);
    expect(marks('conflicting')).toEqual(['2', '1', '1']);
  });

  test('with a hole stay data, and enter no flow', () => {
    expect(column(run('incomplete'), 'udp')).toEqual(['', '']);
    expect(analyse(pcapOf(run('incomplete'))).flows).toEqual([]);
  });

  test('count as one datagram in their flow', () => {
    const [flow, ...others] = analyse(pcapOf(run('reversed'))).figures.model.flows;
    const wireBytes = run('reversed').reduce((sum, frame) => sum + frame.length, 0);
    expect([flow.packets, flow.payloadBytes, flow.wireBytes, flow.destinationId, others]).toEqual([
      1,
      40,
      wireBytes,
      60_000,
      [],
    ]);
  });

  test('are left apart on request, and the first is then decoded', () => {
    expect(column(run('in order'), 'udp.dstport', `${prefix}.defragment:false`)).toEqual(['60000', '']);
  });

  test('show the datagram in the columns of the last frame', () => {
    expect(inspect(pcapOf(run('in order'))).frames.map(({ row }) => row.info)).toEqual([
      'Fragment of UDP (17) at byte 0 [Reassembled in #2]',
      '49443 → 60000 Len=40',
    ]);
  });
});

test('any cuts in any order give the datagram back', () => {
  const orders = fc
    .subarray([8, 16, 24, 32, 40], { minLength: 1 })
    .chain((cuts) => fc.shuffledSubarray(split(longDatagram, [0, ...cuts]), { minLength: cuts.length + 1 }));
  const property = fc.property(orders, (frames) => column(frames, 'udp.payload').at(-1) === PAYLOAD);
  fc.assert(property, { seed: 791, numRuns: 15 });
});

test('datagrams that differ in identifier or VLAN are kept apart', () => {
  const tagged = (frame) => overEthernet(0x8100, '0064', frame.subarray(12));
  const [a, b] = [split(longDatagram, [0, 24], 17, 1), split(longDatagram, [0, 24], 17, 2)];
  const frames = [a[0], b[0], tagged(a[0]), tagged(a[1]), b[1], a[1]];
  expect(column(frames, 'ip.reassembled_in')).toEqual(['6', '5', '4', '', '', '']);
});

test('a fragment from over a minute ago does not join a datagram that reuses its identifier', () => {
  const { pcapHeader, pcapRecord } = fileParts(true);
  const [first, last] = split(longDatagram, [0, 24]);
  const file = bytesOf(
    pcapHeader(),
    pcapRecord(last, { seconds: 1 }),
    pcapRecord(first, { seconds: 62 }),
    pcapRecord(last, { seconds: 62 }),
  );
  expect(inspect(file).fields('ip.fragment').flat()).toEqual(['', '', '2,3']);
});

test('a datagram past the limits on fragments or size is not put together', () => {
  const offsets = Array.from({ length: MAX_FRAGMENTS + 1 }, (_, i) => 8 * i);
  const many = split(new Uint8Array(8 * offsets.length), offsets);
  const large = split(new Uint8Array(65_544), [0, 32_768]);
  for (const frames of [many, large]) expect(column(frames, 'ip.fragment.count').join('')).toBe('');
});

test('snapped fragments show the first one’s headers, and still count in their flow', () => {
  const frames = split(longDatagram, [0, 24]).map((frame) => ({
    bytes: frame.subarray(0, 44),
    wireBytes: frame.length,
  }));
  expect(column(frames, 'udp.dstport')).toEqual(['60000', '']);
  expect(analyse(pcapOf(frames)).figures.model.flows.map((flow) => flow.payloadBytes)).toEqual([40]);
});

test('a fragmented tunnel shows its inner packet', () => {
  const inner = overEthernet(0x0800, ipv4Packet(17, longDatagram).with(15, 7));
  const frames = split(udpDatagram(4789, '08000000 00002a00', inner), [0, 64]);
  const { fields, frames: rows } = inspect(pcapOf(frames));
  expect(fields('vxlan.vni', 'ip.src', 'data.data')[1]).toEqual(['42', '10.0.0.1,10.0.0.7', PAYLOAD]);
  expect(rows[1].row.source).toBe('10.0.0.7');
});

test('a checksum is verified over the whole datagram, and not over a lone first fragment', () => {
  const frames = split(bytesOf('0800 f7f7 0007 0001', 'ffff'.repeat(12)), [0, 16], 1);
  expect(column(frames, 'icmp.checksum.status')).toEqual(['', '1']);
  expect(column(frames, 'icmp.checksum.status', 'ip.defragment:false')).toEqual(['2', '']);
});
