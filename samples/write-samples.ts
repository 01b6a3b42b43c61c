/** `npm run samples`: writes the shipped samples again. The same seeds give the same bytes. */
import { join } from 'node:path';
import { writeAtomically } from '../engine/support/atomic-write';
import { SAMPLES_FOLDER } from '../engine/support/paths';
import { SAMPLE_SCENARIOS } from './scenarios';
import { Simulation } from './simulator/simulation';

for (const [file, scenario] of Object.entries(SAMPLE_SCENARIOS)) {
  const simulation = new Simulation(scenario);
  writeAtomically(join(SAMPLES_FOLDER, file), simulation.run());
  console.log(`${file}: ${simulation.frames} frames`);
}
