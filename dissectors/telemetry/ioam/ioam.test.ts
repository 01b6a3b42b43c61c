/** The literals follow the figures of RFC 9197, 9326 and 9486. */
import { describe, expect, test } from 'vitest';
import { parseSettings } from '../../../engine/settings';
import { column, option, optionsHeader, tracesOf } from '../../../testing/ipv6-telemetry';
import { decode, overIpv6, prefixed } from '../../../testing/literal-frames';
import { Missing } from '../../core';

const IOAM = 'ipv6.opt.ioam';
const frameOf = (kind, ...body) =>
  overIpv6(0, optionsHeader(59, '0100', option(0x31, `000${kind}`, ...body)));
const traceOf = (body, ...settings) => tracesOf(frameOf(0, body), { settings })[0];

describe('a trace', () => {
  const linux = `007b 2800 f2000000
    3d0a0003 012d012e 6b2e027e 000b6edc 00000000
    3e0a0002 00c900ca 6b2e027e 000ae671 0000a984
    3f0a0001 00650066 6b2e027e 000ae670 00000000`;

  test('gives hops in travel order, each on its own bytes', () => {
    const trace = traceOf(linux, 'ioam.timestamp:posix', 'ioam.queue_unit:123=buffers');
    expect(trace).toMatchObject({ kind: 'live', scope: 123, missing: 0, problem: '', queueUnit: 'buffers' });
    expect(column(trace, 'node')).toEqual([0x0a0001, 0x0a0002, 0x0a0003]);
    expect(trace.hops[1]).toMatchObject({
      hopLimit: 62,
      ingressPort: 201,
      egressPort: 202,
      queueDepth: 43_396,
      start: 90,
      length: 20,
    });
    expect(trace.hops[1]).toMatchObject({
      ingressSeconds: 0x6b2e027e,
      ingressNs: 714_353_000,
      timeStepNs: 1000,
      egressNs: NaN,
    });
    expect(decode(frameOf(0, linux)).summary.info).toContain(
      'IOAM pre-allocated trace: 655361 → 655362 → 655363',
    );
  });

  test('reads every bit', () => {
    const record = `3f000001 00020003 00000004 3b9ac9ff 00000006 00000007 00000008 00000009
      3f112233 44556677 0000000a 0000000b 000000000000000c 0000000d ffffffff 01000009 cafef00d`;
    expect(traceOf(`0001 8000 fff80200 ${record}`).hops[0]).toMatchObject({
      node: 0x44556677,
      nodeHigh: 0x112233,
      ingressPort: 2,
      egressPort: 3,
      ingressSeconds: 4,
      ingressNs: 999_999_999,
      residenceNs: 6,
      egressSeconds: 5,
      egressNs: 5,
      queueDepth: 8,
      bufferOccupancy: 13,
      length: 72,
    });
  });

  test('leaves all ones absent', () => {
    const { hops, count, problem } = traceOf(`0001 7800 fff00000 ${'ffffffff'.repeat(15)}`);
    expect([count, problem]).toEqual([1, '']);
    const present = Object.keys(hops[0]).filter((key) => hops[0][key] > 0);
    expect(present).toEqual(['timeStepNs', 'start', 'length']);
  });

  test('keeps free space only when pre-allocated', () => {
    const preallocated = frameOf(0, '0001 0801 80000000 00000000 3e000002 3f000001');
    const incremental = frameOf(1, '0001 0809 80000000 3e000002 3f000001');
    for (const frame of [preallocated, incremental]) {
      expect(column(tracesOf(frame)[0], 'node')).toEqual([1, 2]);
      expect(decode(frame).fields[`${IOAM}.trace.node.id`]).toBe('0x000002,0x000001');
    }
    expect(decode(incremental).labels).toContain('IOAM incremental trace [experimental]');
  });

  test('without seconds wraps each second, and reads NTP fractions', () => {
    const trace = traceOf('0001 0800 10000000 c0000000', 'ioam.timestamp:ntp');
    expect([trace.timeWrapNs, trace.hops[0].ingressNs]).toEqual([1e9, 750_000_000]);
  });

  test.each([
    ['overflow', '0001 0c00 80000000 3f000001', { missing: Missing.end }],
    ['a silent router', '0001 0800 80000000 3d000002 3f000001', { missing: Missing.between }],
    ['the active flag', '0001 0900 80000000 3f000001', { kind: 'probe' }],
    [
      'a transit delay past 31 bits',
      '0001 0800 08000000 80000000',
      { problem: expect.stringContaining('31 bits') },
    ],
    [
      'a fraction past a second',
      '0001 0800 10000000 c0000000',
      { problem: expect.stringContaining('ioam.timestamp') },
    ],
  ])('tells of %s', (_, body, expected) => {
    expect(traceOf(body)).toMatchObject(expected);
  });

  test.each([
    ['invalid_nodelen', '0001 0000 80000000 3f000001'],
    ['invalid_type', '0001 1000 80000000 3e000002 3f000001'],
    ['invalid_remlen', '0001 0802 80000000 3f000001'],
    ['partial_record', '0001 1000 c0000000 3e000002 00010002 3f000001'],
    ['partial_record', '0001 0800 80000200 3f000001 09000001'],
  ])('with %s gives no hops', (fault, body) => {
    expect(traceOf(body)).toMatchObject({ count: 0, problem: expect.stringContaining('no record') });
    expect(decode(frameOf(0, body)).fields).toHaveProperty([`${IOAM}.trace.${fault}`]);
  });

  test('that is cut keeps its newest hops', () => {
    const frame = frameOf(0, linux);
    const [trace] = tracesOf(frame.subarray(0, 115), { wireBytes: frame.length });
    expect([column(trace, 'node'), trace.missing]).toEqual([[0x0a0002, 0x0a0003], Missing.start]);
  });

  test('may share a destination header with another, under either option type', () => {
    const options = [0x11, 0x31].map((type, i) => option(type, `0000 000${i} 0800 80000000 3f000001`));
    expect(tracesOf(overIpv6(60, optionsHeader(59, '0100', ...options))).map(({ scope }) => scope)).toEqual([
      0, 1,
    ]);
  });
});

test.each([
  [
    'pot',
    2,
    '0007 00 80 0000000000000001 00000000000000ff',
    { ns: 7, flags: '0x80', packet_id: '0x0000000000000001', cumulative: '0x00000000000000ff' },
  ],
  ['e2e', 3, '0007 b000 0000000100000000 00000005 00000006', { ns: 7, seq64: 2 ** 32, tss: 5, tsf: 6 }],
  ['e2e', 3, '0007 5000 00000009 00000006', { seq32: 9, tsf: 6 }],
  [
    'dex',
    4,
    '0007 00 c0 f00000 00 00000015 00000007',
    { type: '0xf00000', 'type.bit3': 1, flow_id: 21, seq: 7 },
  ],
  ['dex', 4, '0007 00 41 f00000 00 00000015 00000007', { seq: 21, unknown: 7 }],
])('%s shows its fields and gives no trace, case %#', (name, kind, body, expected) => {
  expect(decode(frameOf(kind, body)).fields).toMatchObject(prefixed(`${IOAM}.${name}`, expected));
  expect(tracesOf(frameOf(kind, body))).toEqual([]);
  const { fields } = decode(frameOf(kind, body.slice(0, -8)));
  expect(fields).toHaveProperty([`${IOAM}.too_short`]);
});

test.each(['', 'tai', 'ptp,ntp', '65536=ptp', '1=', '=ptp'])('ioam.timestamp refuses "%s"', (text) => {
  expect(() => parseSettings([`ioam.timestamp:${text}`])).toThrow('one of auto, posix, ptp, ntp');
});
