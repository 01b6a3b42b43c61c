import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyse } from '../testing/analysis';
import { samplePath } from '../testing/command';
import { simulate } from '../testing/scenarios';
import catalogue from './catalogue.json';
import { SAMPLE_SCENARIOS } from './scenarios';
import { spineOf } from './simulator/fabric';

const analyseSample = (name) => analyse(readFileSync(samplePath(name)));
const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);

test('the catalogue lists every sample, each named as synthetic', () => {
  const files = catalogue.map(({ file }) => file);
  expect(files.toSorted()).toEqual(Object.keys(SAMPLE_SCENARIOS).toSorted());
  for (const file of files) expect(file).toMatch(/^synthetic-/);
});

test.each(Object.entries(SAMPLE_SCENARIOS))('%s is what its scenario generates', (file, scenario) => {
  const shipped = readFileSync(join(import.meta.dirname, file));
  const { bytes, truth } = simulate(scenario);
  expect(shipped.equals(bytes), 'run `npm run samples`').toBe(true);
  if (scenario.wire.stamp) return;
  expect(analyse(shipped).flows).toMatchObject(truth.map(({ flow }) => flow));
});

test('incast: six senders overload one receiver, whose own switch trims', () => {
  const { flows, episodes, summary } = analyseSample('incast');
  expect(summary.capture_points).toEqual({ receiver: 6 });
  expect(new Set(flows.map((flow) => flow.src)).size).toBe(6);
  expect(new Set(flows.map((flow) => flow.dst)).size).toBe(1);
  expect(flows.every((flow) => flow.trims > 0)).toBe(true);
  expect(episodes.filter(({ cause }) => cause === 'trim-last-hop').length / episodes.length).toBeGreaterThan(
    0.8,
  );
});

test('slow link: the entropy values that cross the quarter-speed spine suffer', () => {
  const { fabric, transfers } = SAMPLE_SCENARIOS['synthetic-slow-link.pcap'];
  const { summary, entropy } = analyseSample('slow-link');
  expect(fabric.slowSpineGbps).toBe(fabric.linkGbps / 4);
  expect(summary.capture_points).toEqual({ sender: transfers.length });
  const rows = transfers.flatMap(({ from, to }, index) =>
    entropy(index + 1).map((row) => ({ ...row, isSlow: spineOf(fabric, from, to, row.entropy) === 0 })),
  );
  const trimShare = (isSlow) => {
    const own = rows.filter((row) => row.isSlow === isSlow);
    return sum(own, 'trims') / sum(own, 'packets');
  };
  expect(trimShare(true)).toBeGreaterThan(0.1);
  expect(trimShare(false)).toBeLessThan(0.01);
});

test('healthy: four sprayed flows near line rate, reordered, with nothing lost', () => {
  const { flows, episodes, summary } = analyseSample('healthy');
  expect(summary.capture_points).toEqual({ receiver: 4 });
  expect(episodes).toEqual([]);
  for (const flow of flows) {
    expect(flow).toMatchObject({
      entropy_values: 64,
      trims: 0,
      retransmissions: 0,
      unacknowledged_packets: 0,
    });
    expect(flow.reordered).toBeGreaterThan(0);
    expect(flow.goodput_bps).toBeGreaterThan(0.85 * 400e9);
  }
});
