/** `npm run samples`: writes the shipped samples again. The same seeds give the same bytes. */
import { join } from 'node:path';
import { writeAtomically } from '../engine/support/atomic-write';
import { SAMPLES_FOLDER } from '../engine/support/paths';
import catalogue from './catalogue.json';
import { namesCsvOf } from './names';
import { SAMPLE_SCENARIOS } from './scenarios';
import { Simulation } from './simulator/simulation';

for (const { file, names } of catalogue) {
  const scenario = SAMPLE_SCENARIOS[file];
  const simulation = new Simulation(scenario);
  writeAtomically(join(SAMPLES_FOLDER, file), simulation.run());
  if (names) writeAtomically(join(SAMPLES_FOLDER, names), [namesCsvOf(scenario, simulation.hopTruth())]);
  console.log(`${file}: ${simulation.frames} frames`);
}
