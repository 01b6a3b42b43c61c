import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { pcapOf } from '../../testing/capture-files';
import { scratchFolder } from '../../testing/command';
import { overIpv4, udpDatagram } from '../../testing/literal-frames';
import { figuresOf } from '../../testing/plugins';
import { Inspector } from '../packets/inspector';
import { hopFiguresOf } from '../telemetry';

const scratch = scratchFolder();
afterAll(scratch.remove);
const capture = pcapOf(['00', '01', '00'].map((kind) => overIpv4(17, udpDatagram(9000, kind))));

let written = 0;
function read(onSecondPacket, learner = '') {
  const path = join(scratch.path, `mine${++written}.ts`);
  writeFileSync(
    path,
    `import * as api from 'spindrift/plugin';
    const boom = () => { throw new Error('boom'); };
    const format = { name: 'mine', title: 'Mine', settings: [], ${learner} };
    export default api.protocol({ name: 'mine', title: 'Mine', spec: '', on: [api.udpPort.claim(9000)], fields: { kind: api.uint(8, 'Kind') },
      readTraces(h, packet, traces) { const trace = traces.add(format); const hop = trace.addHop(); hop.node = 7; if (h.kind) { ${onSecondPacket} } } });`,
  );
  return figuresOf(capture, { plugins: [path] });
}

test.each([
  ['boom();', 'in readTraces: boom'],
  ['hop.node = 7n;', 'node is 7n'],
  ['hop.residenceNs = Infinity;', 'residenceNs is Infinity'],
  ['trace.count = 5;', 'count is 5'],
  ['traces.add("mine");', 'the format is'],
])('%s costs only that packet’s traces', (statement, words) => {
  const figures = read(statement);
  expect(hopFiguresOf(figures).ports()).toMatchObject([{ format: 'mine', node: 7, packets: 2 }]);
  expect(new Inspector(figures.capture).row(2).info).toContain(words);
});

test.each([
  ['createLearner: boom', 'in createLearner: boom'],
  ['createLearner: () => ({ observe: boom })', 'in observe: boom'],
  ['createLearner: () => ({ observe() {}, conclude: () => ({ guesses: [1] }) })', 'not a list of guesses'],
])('%s gives a warning, and keeps every trace', (learner, words) => {
  const hops = hopFiguresOf(read('', learner));
  expect(hops.ports()[0].packets).toBe(3);
  expect(hops.notes()).toMatchObject([{ isWarning: true, message: expect.stringContaining(words) }]);
});
