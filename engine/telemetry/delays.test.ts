import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { madeFigures, traced } from '../../testing/made-traces';
import { percentile } from '../figures/numbers';
import { hopFiguresOf, journeyOf } from '.';
import { MeasureColumn } from './measure-column';
import { Spread } from './spread';

const numbered = (hops) => hops.map((hop, index) => ({ node: index + 1, egressPort: 7, ...hop }));
const figuresOf = (hops, facts) => madeFigures([traced({ hops: numbered(hops), ...facts })]);
const delaysOf = (hops, facts) =>
  journeyOf(figuresOf(hops, facts), 1)[0].hops.map(({ delayNs, delayKind, linkNs }) => [
    delayNs,
    delayKind,
    linkNs,
  ]);

describe('a trace’s delays', () => {
  test('time in a node is kept apart from time on a link, across a second', () => {
    const hops = [
      { ingressSeconds: 1_800_000_000, ingressNs: 999_999_900, residenceNs: 300 },
      { ingressSeconds: 1_800_000_001, ingressNs: 700, egressSeconds: 1_800_000_001, egressNs: 741 },
    ];
    expect(delaysOf(hops)).toEqual([
      [300, 'residence', null],
      [41, 'residence', 500],
    ]);
  });

  test('ingress to ingress falls to the earlier node, and egress to egress to the later', () => {
    expect(delaysOf([{ ingressNs: 100 }, { ingressNs: 900 }])).toEqual([
      [800, 'hop-to-hop', null],
      [null, null, null],
    ]);
    expect(delaysOf([{ egressNs: 100 }, { egressNs: 900 }, { ingressNs: 950 }])).toEqual([
      [null, null, null],
      [800, 'hop-to-hop', null],
      [null, null, 50],
    ]);
  });

  test('a wrapping clock gives the nearer of the two readings', () => {
    const hops = [{ egressNs: 2 ** 24 - 10 }, { egressNs: 30 }, { egressNs: 2 ** 24 - 5 }];
    expect(delaysOf(hops, { timeWrapNs: 2 ** 24 }).map(([ns]) => ns)).toEqual([null, 40, -35]);
  });

  test('clocks that need not agree are not subtracted; the queue then gives an estimate', () => {
    const hops = [100, 900].map((egressNs) => ({ egressNs, queueDepth: 12_500, linkBps: 100e9 }));
    expect(delaysOf(hops, { clocksAgree: false, queueUnit: 'bytes' })[1]).toEqual([1000, 'queue', null]);
    expect(delaysOf(hops, { clocksAgree: false, queueUnit: 'buffers' })[1]).toEqual([null, null, null]);
  });

  test('an unknown unit is never given as nanoseconds, but still ranks', () => {
    const hops = hopFiguresOf(figuresOf([{ residenceNs: 5 }, { residenceNs: 9 }], { timesAreNs: false }));
    expect(hops.ports()[1]).toMatchObject({
      delay_p50_ns: null,
      delay_max_ns: null,
      delay_p50_raw: 9,
      rank: 1,
    });
    const heatmap = hops.heatmap([2], { startNs: 0, endNs: 10, pixels: 8 }, 'delay', 'median');
    expect(heatmap).toMatchObject({ unit: 'count', unitName: 'raw units', rows: [{ values: [9] }] });
    expect(hops.overview().verdict).toContain('9 raw units');
  });
});

test('a port’s figures never mix two kinds of delay', () => {
  const frames = [
    [{ ingressNs: 0 }, { ingressNs: 9000 }],
    [{ residenceNs: 20 }, {}],
  ];
  const [port] = hopFiguresOf(madeFigures(frames.map((hops) => traced({ hops: numbered(hops) })))).ports();
  expect(port).toMatchObject({ packets: 2, delay_max_ns: 20, delay_kind: 'residence' });
});

test('a clock that is ahead shows as an offset, and does not make its neighbour the hottest', () => {
  const frames = [0, 400, 900].map((queued, index) => {
    const times = [0, 1e6 + 100, 200, 300 + queued];
    return traced({ hops: numbered(times.map((ns) => ({ ingressNs: ns + index * 2000 }))) });
  });
  const hops = hopFiguresOf(madeFigures(frames));
  expect(hops.ports()).toMatchObject([
    { delay_p50_ns: 1_000_100, clock_offset_ns: null },
    { delay_p50_ns: -999_900, clock_offset_ns: -999_900 },
    { delay_p50_ns: 500, rank: 1 },
    { rank: null },
  ]);
  expect(hops.notes()[0]).toMatchObject({
    isWarning: true,
    message: expect.stringContaining('Clocks differ'),
  });
  expect(hops.portTracks(2, { startNs: 0, endNs: 4000, pixels: 100 })[0].min).toBeLessThan(-999_900);
});

test('percentiles are those of a sort', () => {
  const values = fc.array(fc.oneof(fc.integer({ min: -3, max: 3 }), fc.integer()), {
    minLength: 1,
    size: 'medium',
  });
  fc.assert(
    fc.property(values, (list) => {
      const spread = new Spread();
      for (const value of [NaN, ...list]) spread.add(value);
      const sorted = list.toSorted((a, b) => a - b);
      for (const fraction of [0.5, 0.99, 0, 1])
        expect(spread.percentile(fraction)).toBe(percentile(sorted, fraction));
    }),
    { seed: 1 },
  );
});

test('a column keeps its values when one no longer fits 32 bits', () => {
  const column = new MeasureColumn();
  column.grow();
  const values = [0, NaN, -7, -(2 ** 31), 2 ** 40, 0.5];
  values.forEach((value, row) => column.set(row, value));
  expect([...values, NaN].map((_, row) => column.get(row))).toEqual([...values, NaN]);
});
