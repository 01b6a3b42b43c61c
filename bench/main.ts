/** `npm run bench [-- --packets N --runs N]`: `spindrift flows` beside tshark, on one simulated file. */
import { deepStrictEqual } from 'node:assert';
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { tableLines } from '../cli/output';
import { formatBytes, formatCount, formatDuration, formatShare } from '../display/units';
import type { FlowSummary } from '../engine/figures/types';
import { bundlePath } from '../engine/support/paths';
import { measure, medianRun, type Run } from './measure';
import { prepareWorkload, type Workload } from './workload';

const TARGET_RATIO = 20;

const { values } = parseArgs({
  options: { packets: { type: 'string', default: '2000000' }, runs: { type: 'string', default: '3' } },
});

/** A fast wrong answer is worth nothing. */
function checkAnswers(output: string, workload: Workload): void {
  const { flows } = JSON.parse(output) as { flows: FlowSummary[] };
  deepStrictEqual(flows.length, workload.flows.length);
  workload.flows.forEach((truth, index) => deepStrictEqual(flows[index], { ...flows[index], ...truth }));
}

const tsharkVersion = spawnSync('tshark', ['--version'], { encoding: 'utf8' }).stdout?.match(
  /\d+\.\d+\.\d+/,
)?.[0];
if (!tsharkVersion) {
  console.error('The benchmark compares against tshark, which is not on the PATH.');
  process.exit(1);
}

const workload = prepareWorkload(Number(values.packets));
const contenders = [
  {
    name: 'tshark -n -q -z conv,ip',
    command: ['tshark', '-n', '-q', '-z', 'conv,ip', '-r', workload.path],
    runs: [] as Run[],
  },
  {
    name: 'spindrift flows',
    command: [process.execPath, bundlePath('cli.js'), 'flows', workload.path, '--format', 'json'],
    runs: [] as Run[],
  },
];

// This first run also brings the file into the operating system's cache.
checkAnswers(measure(contenders[1].command).output, workload);
// In turns, so that a busy spell of the machine falls on both.
for (let run = 0; run < Number(values.runs); run++)
  for (const { command, runs } of contenders) runs.push(measure(command));

const [peer, ours] = contenders.map(({ runs }) => medianRun(runs));
const sum = (key: 'trim_nacks' | 'unique_packets' | 'retransmissions'): number =>
  workload.flows.reduce((total, flow) => total + flow[key], 0);
console.log(
  `${formatCount(workload.frames)} packets (${formatBytes(statSync(workload.path).size)}), ${formatCount(workload.flows.length)} flows, ` +
    `${formatShare(sum('trim_nacks'), sum('unique_packets') + sum('retransmissions'))} of data packets trimmed. All flows equal the simulator's truth.\n` +
    `Median of ${values.runs} runs on ${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}, tshark ${tsharkVersion}.\n`,
);
const columns = [
  { title: 'Command' },
  ...['Time', 'Per packet', 'Peak memory', 'Speed'].map((title) => ({ title, numeric: true })),
];
const rows = [peer, ours].map(({ seconds, peakBytes }, index) => [
  contenders[index].name,
  formatDuration(seconds * 1e9),
  formatDuration((seconds * 1e9) / workload.frames),
  peakBytes === undefined ? 'unknown' : formatBytes(peakBytes),
  `${(peer.seconds / seconds).toFixed(1)}×`,
]);
console.log([...tableLines({ columns, rows })].join(''));
console.log(
  `The target of ${TARGET_RATIO}× is ${peer.seconds / ours.seconds >= TARGET_RATIO ? 'met' : 'MISSED'}.`,
);
