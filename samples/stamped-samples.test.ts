import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseNames } from '../engine/names/import';
import { hopFiguresOf } from '../engine/telemetry';
import { analyseWith } from '../testing/analysis';
import catalogue from './catalogue.json';

const read = (file) => readFileSync(join(import.meta.dirname, file));
const nameOf = (port) => `${port.node_name} ${port.port_name}`;

/** As the Welcome screen opens it. The hottest port comes first. */
function open(format) {
  const entry = catalogue.find(({ file }) => file === `synthetic-${format}.pcap`);
  const { figures, flows } = analyseWith(read(entry.file), entry);
  figures.capture.names = parseNames(read(entry.names), entry.names);
  const hops = hopFiguresOf(figures);
  expect(hops.overview().notes.filter(({ isWarning }) => isWarning)).toEqual([]);
  const ports = hops.ports().filter(({ rank }) => rank !== null);
  return {
    flows,
    hops,
    ports: ports.toSorted((a, b) => a.rank - b.rank),
    paths: figures.model.flows.map((flow) => hops.paths(flow)),
  };
}

test('HPCC: the last hop of all four paths is full and has a queue, which puts U above 1', () => {
  const { flows, ports, hops } = open('hpcc');
  expect(flows.map(({ dst, trims }) => [dst, trims])).toEqual(
    Array.from({ length: 4 }, () => ['198.18.0.1', 0]),
  );
  for (const port of ports.slice(0, 4)) {
    expect(port.position).toBe(2);
    expect(port.utilisation_max).toBeCloseTo(1, 1);
    expect(port.queue_p50).toBeGreaterThan(50_000);
  }
  expect(ports[4].queue_max).toBe(0);
  // A full link, and the largest queue as a share of 100 Gb/s times the base round trip of 10 µs.
  const expected = 1 + Math.max(...ports.map((port) => port.queue_max)) / 125_000;
  const estimates = Array.from(
    hops.samples.counted,
    (_, trace) => hops.estimate.get('utilisation', trace) || 0,
  );
  expect(Math.max(...estimates)).toBeGreaterThan(0.7 * expected);
  expect(Math.max(...estimates)).toBeLessThan(expected);
});

test('IOAM: every flow has one slow path, through the uplink to the slow spine', () => {
  const { ports, paths } = open('ioam');
  expect(nameOf(ports[0])).toBe('leaf0 to-spine0');
  expect(ports[0].delay_p50_ns).toBeGreaterThan(20 * ports[1].delay_p50_ns);
  for (const own of paths) {
    const slow = own.filter((path) => path.delay_p50_ns > 5000);
    expect(slow.map((path) => path.ports[0])).toEqual([ports[0].id]);
  }
});

test('INT: the two flows that share an uplink take far longer than the other two', () => {
  const { flows, ports, paths } = open('int');
  expect(nameOf(ports[0])).toBe('leaf0 to-spine3');
  expect(ports.filter((port) => port.flows > 1)).toEqual([ports[0]]);
  const times = (isSharing) =>
    flows
      .filter((_, index) => paths[index][0].ports.includes(ports[0].id) === isSharing)
      .map((flow) => flow.completion_ns);
  expect(times(true)).toHaveLength(2);
  expect(Math.min(...times(true))).toBeGreaterThan(1.5 * Math.max(...times(false)));
});

test('Path Tracing: the delay is in the two spines, which only the names file can name', () => {
  const { ports } = open('path-tracing');
  expect(ports.slice(0, 2).map(nameOf)).toEqual(['spine0 to-leaf0', 'spine1 to-leaf0']);
  expect(ports[0]).toMatchObject({ node: null, load_level_max: 15 });
  expect(ports[1].delay_p50_ns).toBeGreaterThan(3 * ports[2].delay_p50_ns);
});
