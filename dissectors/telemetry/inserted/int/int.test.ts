import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseSettings } from '../../../../engine/settings';
import { faultsWhenCut } from '../../../../testing/cut-frames';
import {
  geneve,
  gpe,
  innerPacket,
  insertedFrames,
  MD,
  MX,
  nodesIn,
  oldShim,
  shim,
  tcpSegment,
  tracesIn,
  TWO_HOPS,
  withDscp,
} from '../../../../testing/inserted-literals';
import { bytesOf, decode, overIpv4, overIpv6, udpDatagram } from '../../../../testing/literal-frames';
import { Missing } from '../../../core';

const byPort = (stack, port = 5000) => overIpv4(17, udpDatagram(port, stack, 'abcd'));
const md = (body) => byPort(shim('14', 'ea60', body));
const SET = ['int.udp.port:5000'];
const hopsOf = (frame, ...settings) => tracesIn(frame, { settings: [...SET, ...settings] })[0].hops;
const VERSION_1 = `10000406 f000 0000 ${TWO_HOPS}`;
const VERSION_05 = `00042002 f000 0000 ${TWO_HOPS}`;

describe.each(
  Object.entries({
    '2.1 by port': insertedFrames.intByPort,
    '2.1 over IPv6': overIpv6(17, udpDatagram(5000, shim('14', 'ea60'), 'abcdef01')),
    '2.1 by DSCP': withDscp(0x17, overIpv4(17, udpDatagram(60000, shim('10', '0000'), 'abcdef01'))),
    '2.1 in VXLAN-GPE': insertedFrames.intInGpe,
    '2.1 in GRE': insertedFrames.intInGre,
    '2.1 in Geneve': insertedFrames.intInGeneve,
    '2.1 in Geneve, second': geneve('0101 01 01 00000000', '0103 01 0b', MD),
    '1.0 by DSCP': withDscp(0x20, overIpv4(17, udpDatagram(60000, oldShim('00', VERSION_1), 'abcdef01'))),
    '1.0 in VXLAN-GPE': gpe('08', oldShim('01', VERSION_1), innerPacket),
    '1.0 in Geneve': geneve('0103 01 0a', VERSION_1),
    '0.5 with a tail': overIpv4(17, udpDatagram(5000, oldShim('00', `${VERSION_05} 11ea6000`), 'abcdef01')),
    '0.5 in VXLAN-GPE': gpe('05', oldShim('01', VERSION_05), innerPacket),
  }),
)('%s', (name, frame) => {
  test('gives its hops in travel order, then the payload', () => {
    expect(tracesIn(frame)).toMatchObject([
      {
        kind: 'live',
        missing: 0,
        timesAreNs: false,
        queueUnit: 'raw',
        hops: [
          { node: 1, ingressPort: 11, egressPort: 12, residenceNs: 500, queueId: 3, queueDepth: 40 },
          { node: 2, ingressPort: 21, egressPort: 22, residenceNs: 1000, queueId: 3, queueDepth: 80 },
        ],
      },
    ]);
    expect(decode(frame).fields).toMatchObject({
      int: 'int',
      'int.hop.node_id': '2,1',
      'data.data': 'abcdef01',
    });
  });

  // Cut before its header, the number that 0.5 shares with MPLS is taken for that.
  test('shows only true values when cut', () => {
    const faults = faultsWhenCut({ bytes: frame });
    expect(
      faults.filter((fault) => !(name === '0.5 in VXLAN-GPE' && /^at (5\d|6[01]) /.test(fault))),
    ).toEqual([]);
  });
});

describe('values', () => {
  const TIMES = '20000506 0d00 0000 0000 0000';

  test('64-bit times lose nothing, and give the residence', () => {
    // 1,700,000,000.999999999 s and 2 ns later.
    const frame = md(`${TIMES} 17979cfe71c4c9ff 17979cfe71c4ca01 00000019`);
    expect(hopsOf(frame, 'int.time_unit:ns', 'int.utilisation_scale:100')).toMatchObject([
      {
        ingressSeconds: 1_700_000_000,
        ingressNs: 999_999_999,
        egressNs: 1,
        residenceNs: 2,
        utilisation: 0.25,
      },
    ]);
    expect(decode(frame).fields['int.hop.ingress_timestamp']).toBe('1700000000999999999');
    expect(hopsOf(frame)[0]).not.toHaveProperty('utilisation');
  });

  test('microseconds and cells are converted', () => {
    const settings = ['int.time_unit:us', 'int.queue_unit:80'];
    expect(tracesIn(md(MD), { settings })).toMatchObject([
      {
        timesAreNs: true,
        queueUnit: 'bytes',
        hops: [{ residenceNs: 500_000, queueDepth: 3200, timeStepNs: 1000 }, {}],
      },
    ]);
    expect(hopsOf(md(`${TIMES} 00000000001e8481 00000000001e8483 00000000`), ...settings)).toMatchObject([
      { ingressSeconds: 2, ingressNs: 1000, residenceNs: 2000 },
    ]);
  });

  test('32-bit times wrap', () => {
    const frame = byPort(oldShim('00', '10000206 0c00 0000 fffffffe 00000003'));
    expect(tracesIn(frame)).toMatchObject([{ timeWrapNs: 2 ** 32, hops: [{ residenceNs: 5 }] }]);
  });

  test('all ones is absent', () => {
    const frame = md(`20000c06 ff80 0000 0000 0000 ${'ff'.repeat(48)}`);
    expect(Object.keys(hopsOf(frame, 'int.utilisation_scale:100')[0]).toSorted()).toEqual([
      'egressSeconds',
      'ingressSeconds',
      'length',
      'nodeHigh',
      'start',
      'timeStepNs',
    ]);
    expect(decode(frame).labels).toContain('Hop latency: not available');
  });

  test('the domain’s words are stepped over, and the checksum complement is last', () => {
    const frame = md(
      '20000306 8001 0007 8000 0000 00000002 d2d2d2d2 0000c002 00000001 d1d1d1d1 0000c001 50505050',
    );
    expect(tracesIn(frame, { settings: SET })).toMatchObject([
      { scope: 7, hops: [{ node: 1 }, { node: 2 }] },
    ]);
    expect(decode(frame, { settings: SET }).fields).toMatchObject({
      'int.domain_data': 'd2d2d2d2,d1d1d1d1,50505050',
      'int.hop.checksum_complement': '49154,49153',
    });
  });

  test('GÉANT’s sizes are used where only they fit', () => {
    const frame = byPort(
      oldShim('00', '10000606 8e00 0001 00000009 0000000000000010 0000000000000030 00010002'),
    );
    expect(hopsOf(frame)).toMatchObject([{ node: 9, residenceNs: 32, ingressPort: 1, egressPort: 2 }]);
    expect(decode(frame).fields['int.experimental']).toContain('GÉANT');
  });

  test.each([
    ['24', { missing: Missing.end }],
    ['22', { missing: Missing.between }],
    ['28', { kind: 'clone' }],
  ])('the flags %s say %o', (first, expected) => {
    expect(tracesIn(md(first + MD.slice(2)))).toMatchObject([expected]);
  });

  test('a cut stack has lost its first hops', () => {
    const frame = md(MD);
    expect(tracesIn(frame.subarray(0, -5), { wireBytes: frame.length })).toMatchObject([
      { missing: Missing.start, hops: [{ node: 2 }] },
    ]);
  });

  test.each(['00', '03'])('a hop of %s words is too short for four values', (words) => {
    const frame = md(MD.replace('200004', `2000${words}`));
    expect(tracesIn(frame, { settings: SET })).toMatchObject([
      { hops: [], problem: expect.stringContaining('shorter') },
    ]);
    expect(decode(frame, { settings: SET }).fields['data.data']).toBe('abcd');
  });

  test('INT-MX and a header for the destination have no hops', () => {
    for (const stack of [shim('34', 'ea60', MX), shim('24', 'ea60', '01020304')]) {
      expect(tracesIn(byPort(stack), { settings: SET })).toEqual([]);
      expect(decode(byPort(stack), { settings: SET }).fields).toMatchObject({
        int: 'int',
        'data.data': 'abcd',
      });
    }
  });
});

describe('recognition', () => {
  const stack = shim('10', '0000');

  test('without a setting is noted, and can be turned off', () => {
    expect(decode(md(MD)).fields).toHaveProperty(['int.guessed']);
    expect(decode(md(MD), { settings: SET }).fields).not.toHaveProperty(['int.guessed']);
    expect(nodesIn(md(MD), { settings: ['int.guess:false'] })).toEqual([]);
  });

  test.each([
    ['UET', overIpv4(17, udpDatagram(4793, stack))],
    ['RoCE', overIpv4(17, udpDatagram(4791, stack))],
    ['TCP', overIpv4(6, tcpSegment(5000, 1, stack))],
  ])('in %s needs the setting, even where the bytes fit', (_, plain) => {
    const frame = withDscp(0x17, plain);
    const { fields } = decode(frame);
    expect(fields).not.toHaveProperty('int');
    expect(fields['udp.telemetry_hint'] ?? fields['tcp.telemetry_hint']).toContain('int.dscp');
    expect(nodesIn(frame, { settings: ['int.dscp:23'] })).toEqual([[1, 2]]);
  });

  test('takes no random payload', () => {
    const property = fc.property(
      fc.constantFrom('01', '10', '14', '30'),
      fc.uint8Array({ minLength: 80, maxLength: 80 }),
      (first, rest) => {
        const frame = withDscp(0x17, byPort(bytesOf(first, rest)));
        expect([nodesIn(frame), nodesIn(frame, { settings: ['int.dscp:23'] })]).toEqual([[], []]);
      },
    );
    fc.assert(property, { seed: 5000, numRuns: 500 });
  });

  test('falls back where the stack is longer than its datagram', () => {
    const { fields } = decode(byPort(stack.with(1, 0x40)), { settings: SET });
    expect([fields.int, fields['_ws.malformed'], fields['data.len']]).toEqual([undefined, undefined, '50']);
  });

  test('leaves MPLS its number in VXLAN-GPE', () => {
    expect(decode(gpe('05', '01000140', innerPacket)).fields).toMatchObject({
      'mpls.label': '4096',
      'data.data': 'abcdef01',
    });
  });
});

test.each([
  'int.queue_unit:0',
  'int.queue_unit:cells',
  'int.marker:1234',
  'int.utilisation_scale:-1',
  'int.dscp:64',
])('%s is refused', (setting) => expect(() => parseSettings([setting])).toThrow('takes'));
