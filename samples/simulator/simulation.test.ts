import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from '../../testing/analysis';
import { anyScenario, simulate } from '../../testing/scenarios';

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
