import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hopFiguresOf } from '../../engine/telemetry';
import { analyseWith } from '../../testing/analysis';
import { anyScenario, placeOf, simulate, stampedWith } from '../../testing/scenarios';
import { SAMPLE_SCENARIOS } from '../scenarios';
import { STAMPS } from './stamps';

/** For each format. Set `SPINDRIFT_SCENARIOS` to some hundreds after changing the analysis. */
const SCENARIOS = Number(process.env.SPINDRIFT_SCENARIOS ?? 15);
const MS_PER_SCENARIO = 2000;
const FORMATS = Object.keys(STAMPS);

const TIMESTAMP_STEP_NS = 256;

/** How far a format's rounding can move a port's figures. */
const RESOLUTIONS = {
  // The queue has steps of 80 bytes, and the delay is worked out from it.
  hpcc: ({ at }) => ({ queue: 79, delay: (79 * 8) / at.gbps + 0.5 }),
  // A hop of more than 255 steps wraps, and the stack keeps no sign of it.
  'path-tracing': ({ figures }) => ({
    delay: figures.delay_max_ns > 255 * TIMESTAMP_STEP_NS ? Infinity : TIMESTAMP_STEP_NS - 1,
  }),
};

function analyseStamped(format, unstamped) {
  const { bytes, truth, hops } = simulate(stampedWith(format, unstamped));
  const { settings, decodeAs } = STAMPS[format];
  const found = analyseWith(bytes, { settings, decodeAs });
  const hopFigures = hopFiguresOf(found.figures);
  const paths = found.figures.model.flows.flatMap((flow) => hopFigures.paths(flow));
  return { truth, hops, found, ports: hopFigures.ports(), paths };
}

/** HPCC names no port, so the ports found are paired with the true ones by where they lie on each entropy value's path. */
function truePortsById({ hops, paths }) {
  const byId = new Map();
  expect(paths).toHaveLength(hops.paths.length);
  for (const { ports, ...rest } of hops.paths) {
    const path = paths.find(
      (each) => each.flow === rest.flow && each.entropy_values[0] === rest.entropy_values[0],
    );
    expect(path).toMatchObject(rest);
    expect(path.ports).toHaveLength(ports.length);
    path.ports.forEach((id, position) => {
      if (!byId.has(id)) byId.set(id, hops.ports[ports[position]]);
      expect(byId.get(id)).toBe(hops.ports[ports[position]]);
    });
  }
  return byId;
}

function expectPort(format, found, { at, figures }) {
  const resolution = RESOLUTIONS[format]?.({ at, figures }) ?? {};
  for (const [key, value] of Object.entries(figures)) {
    const allowed = resolution[key.split('_')[0]];
    const isNear = value !== null && found[key] !== null && Math.abs(found[key] - value) <= allowed;
    if (!isNear) expect(found[key], `${key} of ${placeOf({ at })}`).toBe(value);
  }
}

test.each(FORMATS)('one run has the same hot port when it is stamped with %s', (format) => {
  const run = analyseStamped(format, SAMPLE_SCENARIOS['synthetic-ioam.pcap']);
  const [hottest] = run.hops.ports.toSorted((a, b) => b.figures.delay_p50_ns - a.figures.delay_p50_ns);
  const found = truePortsById(run).get(run.ports.find(({ rank }) => rank === 1).id);
  expect([placeOf(found), placeOf(hottest)]).toEqual(['leaf0 to-spine0', 'leaf0 to-spine0']);
});

test.each(FORMATS)(
  'for any scenario stamped with %s, the ports, paths and flows found equal the truth',
  { timeout: SCENARIOS * MS_PER_SCENARIO },
  (format) => {
    const property = fc.property(fc.noBias(anyScenario), (any) => {
      // HPCC has no code for a speed above 400 Gb/s.
      const linkGbps = Math.min(any.fabric.linkGbps, format === 'hpcc' ? 400 : Infinity);
      const run = analyseStamped(format, { ...any, fabric: { ...any.fabric, linkGbps } });
      expect(run.found.flows).toMatchObject(run.truth.map(({ flow }) => flow));
      expect(run.found.episodes).toMatchObject(run.truth.flatMap(({ episodes }) => episodes));
      const truePorts = truePortsById(run);
      expect(run.ports).toHaveLength(run.hops.ports.length);
      for (const port of run.ports) expectPort(format, port, truePorts.get(port.id));
    });
    fc.assert(property, { seed: 3 + FORMATS.indexOf(format), numRuns: SCENARIOS, endOnFailure: true });
  },
);
