import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  gpe,
  innerPacket,
  insertedFrames,
  oldShim,
  report,
  stampedPacket,
  tracesIn,
  TWO_HOPS,
} from '../../../testing/inserted-literals';
import { bytesOf, decode } from '../../../testing/literal-frames';

const seeds = [
  ...Object.values(insertedFrames),
  gpe('05', oldShim('01', `00042002 f000 0000 ${TWO_HOPS}`), innerPacket),
  gpe('05', oldShim('01', '0001ff02 8000 0000 00000002 80000001'), innerPacket),
  report('183e0041 00000003 00000009 00000064 001f0020 00000028 05000078 0000008c', stampedPacket),
  report('20400009 00000003 11 ff 00 20 0000 0000 0000 0000 00010000 d0d0d0d0 20140000', stampedPacket),
];

const TELEMETRY_FROM = 34;

const mutated = fc
  .tuple(
    fc.noBias(fc.constantFrom(...seeds)),
    fc.array(fc.tuple(fc.noBias(fc.nat(50)), fc.nat(255)), { maxLength: 3 }),
    fc.option(fc.noBias(fc.nat(999)), { freq: 2 }),
  )
  .map(([whole, changes, cut]) => {
    const bytes = whole.slice(0, cut === null ? undefined : cut % whole.length);
    for (const [at, value] of changes) bytes[TELEMETRY_FROM + at] = value;
    return { bytes, wireBytes: whole.length };
  });

test.each([[[]], [['int.udp.port:5000', 'int.report.udp.port:32766', 'ifa.record:nvidia']]])(
  'with the settings %j, damaged telemetry is read only from captured bytes',
  (settings) => {
    const property = fc.property(mutated, ({ bytes, wireBytes }) => {
      const among = (filler) =>
        tracesIn(bytesOf(bytes, filler.repeat(300)), { settings, wireBytes, capturedBytes: bytes.length });
      const traces = among('00');
      expect(JSON.stringify(among('ff'))).toBe(JSON.stringify(traces));
      const hops = traces.flatMap((trace) => trace.hops);
      expect(hops.filter(({ start, length }) => start + length > bytes.length)).toEqual([]);
      const { labels, summary } = decode(bytes, { wireBytes });
      expect([...labels, summary.info].join()).not.toMatch(/undefined|NaN/);
    });
    fc.assert(property, { seed: 32766, numRuns: 1000 });
  },
);
