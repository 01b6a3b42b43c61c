import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from '../../testing/analysis';
import { anyScenario, simulate } from '../../testing/scenarios';
import { DEFAULT_FABRIC, DEFAULT_TRANSPORT, DEFAULT_WIRE } from './scenario';

/** Set `SPINDRIFT_SCENARIOS` to some thousands after changing the analysis. */
const SCENARIOS = Number(process.env.SPINDRIFT_SCENARIOS ?? 60);
const MS_PER_SCENARIO = 2000;

test(
  'for any seed and scenario, the flows and episodes found equal the truth',
  { timeout: SCENARIOS * MS_PER_SCENARIO },
  () => {
    const property = fc.property(fc.noBias(anyScenario), (scenario) => {
      const { bytes, truth } = simulate(scenario);
      const { flows, episodes } = analyse(bytes);
      expect(flows).toMatchObject(truth.map(({ flow }) => flow));
      expect(episodes).toMatchObject(
        truth.flatMap((each, index) => each.episodes.map((episode) => ({ ...episode, flow: index + 1 }))),
      );
    });
    // Shrinking would simulate thousands of runs; the failing scenario is printed as it is.
    fc.assert(property, { seed: 1, numRuns: SCENARIOS, endOnFailure: true });
  },
);

test('a run ends even when its stubs alone could fill the slowest link', () => {
  const { truth } = simulate({
    seed: 1,
    fabric: { ...DEFAULT_FABRIC, spines: 1, queueBytes: 38_000, slowSpineGbps: 25 },
    wire: { ...DEFAULT_WIRE, trimBytes: 1024 },
    transport: { ...DEFAULT_TRANSPORT, control: 'credit', initialWindow: 10 },
    transfers: [4, 8, 9].map((from) => ({ from, to: 0, bytes: 200_000 })),
    tap: 'receivers',
  });
  expect(truth.map(({ flow }) => flow.completion_ns)).not.toContain(null);
});
