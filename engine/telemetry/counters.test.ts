import { describe, expect, test } from 'vitest';
import { select } from '../../testing/filters';
import { madeFigures, traced } from '../../testing/made-traces';
import { flowTracks } from '../plots/tracks';
import { hopFiguresOf, journeyOf } from '.';

const FACTS = {
  pathId: 5,
  clocksAgree: false,
  queueUnit: 'bytes',
  timeWrapNs: 2 ** 24,
  txBytesWrap: 2 ** 27,
};
const hop = (egressNs, units, queueUnits, linkBps = 100e9) => ({
  egressNs,
  txBytes: units * 128,
  queueDepth: queueUnits * 80,
  linkBps,
});
/** HPCC's worked example, in which both counters wrap. */
const [EARLIER, LATER] = [hop(16_775_216, 1_048_480, 100), hop(1000, 184, 150)];
const packet = (hops, options, facts) => traced({ hops, ...FACTS, ...facts }, options);
const utilisationIn = (figures, frame) => journeyOf(figures, frame)[0].hops.at(-1).utilisation;

describe('utilisation from a byte counter', () => {
  test('takes two readings, and survives the wrap of both counters', () => {
    const figures = madeFigures([packet([EARLIER]), packet([LATER])]);
    expect(utilisationIn(figures, 1)).toBeNull();
    expect(utilisationIn(figures, 2)).toBeCloseTo(0.95573, 5);
  });

  test.each([
    ['further apart than a lap at line rate', [packet([EARLIER]), packet([LATER], { at: 10_800_000 })]],
    ['out of order at the switch', [packet([LATER]), packet([EARLIER])]],
    ['out of order in the capture', [packet([EARLIER], { at: 5000 }), packet([LATER], { at: 1000 })]],
    ['at one instant', [packet([EARLIER]), packet([{ ...LATER, egressNs: EARLIER.egressNs }])]],
    ['of two flows, where no port is named', [packet([EARLIER]), packet([LATER], { ports: [5001, 9000] })]],
    ['of two paths', [packet([EARLIER]), packet([LATER], {}, { pathId: 6 })]],
  ])('is unknown for readings %s', (_, frames) => {
    expect(utilisationIn(madeFigures(frames), 2)).toBeNull();
  });

  test('pairs the flows of a named port', () => {
    const port = { node: 1, egressPort: 2 };
    const frames = [packet([{ ...EARLIER, ...port }]), packet([{ ...LATER, ...port }], { from: 3 })];
    expect(utilisationIn(madeFigures(frames), 2)).toBeCloseTo(0.95573, 5);
  });

  test('is a rate and no share where the speed is unknown', () => {
    const frames = [EARLIER, LATER].map((each) => packet([{ ...each, linkBps: undefined }]));
    expect(hopFiguresOf(madeFigures(frames)).ports()).toMatchObject([
      { utilisation_max: null, rate_max_bps: 95_573_333_333 },
    ]);
  });
});

describe('HPCC’s estimates', () => {
  const frames = [packet([hop(0, 0, 0), EARLIER]), packet([hop(4000, 100, 0), LATER])];
  const U = 0.7 * 1 + 0.3 * 1.019733;

  test('meet the worked example, and name the hop that sets them', () => {
    const { estimate } = hopFiguresOf(madeFigures(frames));
    expect(estimate.get('utilisation', 1)).toBeNaN();
    expect(estimate.u(2, 1)).toBeCloseTo(1.0197, 4);
    expect(estimate.get('utilisation', 2)).toBeCloseTo(U, 5);
    expect(estimate.get('windowBytes', 2)).toBe(Math.round(125_000 / (U / 0.95) + 62.5));
    expect(estimate.get('bottleneck', 2)).toBe(1);
  });

  test('follow the base round trip', () => {
    const { estimate } = hopFiguresOf(madeFigures(frames, { settings: ['hpcc.base_rtt_ns:2000'] }));
    expect(estimate.get('utilisation', 2)).toBeCloseTo(0.955733 + 8000 / 25_000, 5);
  });

  test('scale one reference window for a whole round trip', () => {
    const full = Array.from({ length: 9 }, (_, index) =>
      packet([hop(index * 2048, index * 200, 0)], { at: index * 2048 }),
    );
    const { estimate } = hopFiguresOf(madeFigures(full));
    const first = 125_000 * 0.95 + 62.5;
    const second = first * 0.95 + 62.5;
    const expected = [first, second, second, second, second, second, second * 0.95 + 62.5];
    expected.forEach((bytes, index) =>
      expect(estimate.get('windowBytes', index + 2)).toBeCloseTo(bytes, -0.5),
    );
  });

  test('are fields, and tracks that say what they are', () => {
    const figures = madeFigures(frames);
    expect(select(figures, 'hop.hpcc.u > 1 && hop.position == 1 && hop.hpcc.bottleneck == 1')).toEqual([2]);
    const tracks = flowTracks(figures, figures.model.flow(1), { startNs: 0, endNs: 3000, pixels: 300 });
    expect(
      tracks.filter(({ note }) => note?.startsWith('estimate')).map(({ layers }) => layers[0].frames[0]),
    ).toEqual([2, 2, 2]);
    expect(tracks.map(({ title }) => title)).toContain('Hop 1: queue');
  });
});
