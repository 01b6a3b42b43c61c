import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { column, learn, option, optionsHeader, srh, tracesOf } from '../../../testing/ipv6-telemetry';
import { decode, hex, ipv6Packet, overEthernet, udpDatagram } from '../../../testing/literal-frames';
import { Missing } from '../../core';
import { pathTracingFormat } from './read-trace';

const NOW = 1_700_000_000;
const EIGHT = ['pt.shift:8'];
const t64 = (ns) => hex(NOW + Math.floor(ns / 1e9), 4) + hex(ns % 1e9, 4);

/** Times are nanoseconds after `NOW`. Midpoint `i` has interface `i + 1`. `type` chooses the destination option. */
function probe({ source, midpoints, sink, shiftOf = () => 8, type, payload }) {
  const stamped = (next, ns, port) =>
    type
      ? optionsHeader(next, option(type, t64(ns), '0007', port))
      : srh(next, 0, ['fd00::2'], option(128, port, t64(ns), '0007 0001'));
  const slots = midpoints.map((ns, i) =>
    hex(((i + 1) << 12) | 0x300 | (((ns % 1e9) >> shiftOf(i)) & 0xff), 3),
  );
  const stack = option(0x32, slots.toReversed().join('').padEnd(72, '0').slice(0, 72));
  const [stampKind, last] = [type ? 60 : 43, payload ? 17 : 59];
  const headers =
    source === undefined
      ? [optionsHeader(last, stack)]
      : [optionsHeader(stampKind, stack), stamped(last, source, '0652')];
  const inner = ipv6Packet(0, ...headers, payload ?? '');
  return overEthernet(
    0x86dd,
    sink === undefined ? inner : ipv6Packet(stampKind, stamped(41, sink, '1f94'), inner),
  );
}

const traceOf = (description, settings = EIGHT) => tracesOf(probe(description), { settings })[0];
const timesOf = (trace) => trace.hops.map((hop) => (hop.egressSeconds - NOW) * 1e9 + hop.egressNs);
const example = { source: 500e6, midpoints: [500_002_000, 500_045_000, 500_047_500], sink: 500_049_000 };
const rebuilt = [500_001_792, 500_044_800, 500_047_360];

test.each([undefined, 0x13])('one trace runs from source to sink, with option type %s', (type) => {
  const frame = probe({ ...example, type });
  const [trace, ...others] = tracesOf(frame, { settings: EIGHT });
  expect([trace.kind, trace.problem, trace.missing, others]).toEqual(['probe', '', 0, []]);
  expect(column(trace, 'egressPort')).toEqual([101, 1, 2, 3, NaN]);
  expect(column(trace, 'loadLevel')).toEqual([2, 3, 3, 3, 4]);
  expect(timesOf(trace)).toEqual([500e6, ...rebuilt, NaN]);
  expect(trace.hops[4]).toMatchObject({ ingressPort: 505, ingressSeconds: NOW, ingressNs: 500_049_000 });
  expect(decode(frame, { settings: EIGHT }).summary.info).toContain(
    'Path Tracing probe: 101 → 1 → 2 → 3 → 505 in 49 µs',
  );
});

test("the intended path is the probe's, without the way to the collector", () => {
  expect(decode(probe(example)).fields['srv6.path.segment']).toBe('fd00::2');
});

test('a packet with traffic is live until the sink wraps it', () => {
  const payload = udpDatagram(9, 'abcd');
  const kinds = [{ payload, sink: undefined }, { payload }, { sink: undefined }].map(
    (changes) => traceOf({ ...example, ...changes }).kind,
  );
  expect(kinds).toEqual(['live', 'probe', 'probe']);
});

test('rebuilt times lie within a step of the true ones, from either end and across seconds', () => {
  const shares = fc.array(fc.double({ min: 0, max: 0.98, noNaN: true }), { minLength: 1, maxLength: 11 });
  const property = fc.property(
    fc.constantFrom(8, 12, 16, 20),
    shares,
    fc.nat(1000),
    (shift, gaps, before) => {
      const period = 256 * 2 ** shift;
      const source = 4e9 - Math.round((before / 250) * period);
      // Without the short period that ends a second, a TTS could occur twice within one gap.
      const longest = Math.min(period, 1e9 % period) - 2 ** shift;
      let now = source;
      const midpoints = gaps.map((share) => (now += Math.floor(share * longest)));
      for (const from of [source, undefined]) {
        const trace = traceOf({ source: from, midpoints, sink: now + 5, shiftOf: () => shift }, [
          `pt.shift:${shift}`,
        ]);
        const errors = timesOf(trace)
          .slice(from ? 1 : 0, -1)
          .map((ns, i) => midpoints[i] - ns);
        expect(errors.filter((ns) => !(ns >= 0 && ns < 2 ** shift))).toEqual([]);
      }
    },
  );
  fc.assert(property, { seed: 32, numRuns: 300 });
});

test('an interface may have its own shift', () => {
  const mixed = { source: 0, midpoints: [2048, 409_600], sink: 410_000, shiftOf: (i) => [8, 12][i] };
  const trace = traceOf(mixed, ['pt.shift:8,2=12']);
  expect([timesOf(trace), column(trace, 'timeStepNs')]).toEqual([
    [0, 2048, 409_600, NaN],
    [1, 256, 4096, 1],
  ]);
});

describe('what cannot be trusted', () => {
  test("times past the sink's are withheld, and the end-to-end delay stays", () => {
    const trace = traceOf(example, []);
    expect([timesOf(trace), trace.problem]).toEqual([
      [500e6, NaN, NaN, NaN, NaN],
      expect.stringContaining('withheld'),
    ]);
    const { fields } = decode(probe(example));
    expect(fields).toMatchObject({ 'pt.delay': '0.000049000', 'pt.problem': trace.problem });
    expect(fields).not.toHaveProperty(['pt.mcd.time']);
  });

  test('a last leg of more than a period is flagged', () => {
    expect(traceOf({ ...example, sink: 500_200_000 }).problem).toContain('last leg');
  });

  test('a timestamp that the shift cannot give is withheld', () => {
    expect(traceOf(example, ['pt.shift:25']).problem).toContain('cannot occur');
  });

  test('a full stack may have lost its start', () => {
    const of = (length) => ({ source: 0, midpoints: Array.from({ length }, (_, i) => 1000 * (i + 1)) });
    expect([11, 12, 13].map((length) => traceOf(of(length)).missing)).toEqual([
      0,
      Missing.start,
      Missing.start,
    ]);
    expect([11, 12].map((length) => 'pt.full' in decode(probe(of(length))).fields)).toEqual([false, true]);
  });

  test('with neither source nor sink, differences remain', () => {
    const trace = traceOf({ midpoints: example.midpoints });
    expect(column(trace, 'egressNs').map((ns) => ns - trace.hops[0].egressNs)).toEqual([0, 43_008, 45_568]);
    expect(trace.problem).toContain('only the differences');
    const { fields } = decode(probe({ midpoints: example.midpoints }), { settings: EIGHT });
    expect([fields['pt.mcd.delay'], fields['pt.mcd.time']]).toEqual(['0.000002560,0.000043008', undefined]);
  });

  test('an unknown destination option is a guess, until it is set', () => {
    const frame = probe({ ...example, type: 0x1e });
    const read = (settings) => {
      const { fields } = decode(frame, { settings });
      return [
        fields['pt.source.if_id'],
        fields['pt.sink.if_id'],
        fields['pt.guessed'],
        tracesOf(frame, { settings })[0].problem,
      ];
    };
    expect(read(EIGHT)).toEqual(['101', '505', '1,1', expect.stringContaining('guessed')]);
    expect(read([...EIGHT, 'pt.option_type:0x1e'])).toEqual(['101', '505', undefined, '']);
  });

  test('nothing is guessed without a stack, or of padding', () => {
    const alone = overEthernet(0x86dd, ipv6Packet(60, optionsHeader(59, option(0x1f, t64(1), '00070652'))));
    for (const frame of [alone, probe({ ...example, type: 1 })])
      expect(
        Object.keys(decode(frame).fields).filter((name) => /^pt\.(source|sink|stamp)/.test(name)),
      ).toEqual([]);
  });
});

describe('shifts are suggested and never applied', () => {
  const frames = (shift, hasSink) =>
    Array.from({ length: 30 }, (_, i) => {
      const source = 1_234_567 * i;
      const at = (steps) => source + (steps + i) * 2 ** shift;
      const description = { source, midpoints: [at(20), at(170), at(300)], shiftOf: () => shift };
      return {
        bytes: probe({ ...description, sink: hasSink ? at(305) : undefined }),
        seconds: NOW,
        ns: at(305),
      };
    });

  test.each([
    [8, true],
    [12, true],
    [10, true],
    [8, false],
  ])('%i, with a sink: %s', (shift, hasSink) => {
    const { changed, guesses } = learn(pathTracingFormat, frames(shift, hasSink));
    expect([changed, guesses[0].suggestions]).toEqual([false, [String(shift)]]);
    expect(guesses[0].message).toContain('the default shift 16, which does not fit');
  });

  test('a chosen shift that fits needs no remark', () => {
    expect(learn(pathTracingFormat, frames(8, true), EIGHT).guesses).toEqual([]);
  });

  test('the default says when nothing checks it', () => {
    const { guesses } = learn(pathTracingFormat, [{ bytes: probe({ ...example, sink: undefined }) }]);
    expect(guesses[0].message).toContain('nothing in the capture can check');
  });
});
