/** The example of the manual, through the built command and from a folder outside the package. */
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { pcapOf } from '../../testing/capture-files';
import { ROOT, scratchFolder, spindrift } from '../../testing/command';
import { fieldFlags } from '../../testing/in-process';
import { overIpv4, udpDatagram } from '../../testing/literal-frames';

const EXAMPLE = join(ROOT, 'examples/heartbeat.ts');
const scratch = scratchFolder();
afterAll(scratch.remove);
afterEach(() => vi.unstubAllEnvs());

function folderWithExample(...parts) {
  const folder = join(scratch.path, ...parts);
  mkdirSync(folder, { recursive: true });
  copyFileSync(EXAMPLE, join(folder, 'heartbeat.ts'));
  return folder;
}

const beside = folderWithExample('captures');
const [capture, plugin] = [join(beside, 'job.pcap'), join(beside, 'heartbeat.ts')];
const datagrams = [
  udpDatagram(7400, '10 01 0007 000003e8'),
  udpDatagram(7400, '18 02 0008 000003e7'),
  udpDatagram(7500, '10 01 0009 000003e8'),
];
writeFileSync(capture, pcapOf(datagrams.map((datagram) => overIpv4(17, datagram))));

test('the manual shows the example as it is', () => {
  expect(readFileSync(join(ROOT, 'docs/plugins.md'), 'utf8')).toContain(readFileSync(EXAMPLE, 'utf8'));
});

test('it fills the tree and the Info column, and leaves no cache', () => {
  vi.stubEnv('TMPDIR', beside);
  const { stdout } = spindrift('-r', capture, '--plugin', plugin, '-PV', '-Y', 'heartbeat.stalled == 1');
  expect(stdout).toMatch(/^ +2 .* Heartbeat 50 Rank 8 at step 999, stalled\n/);
  expect(stdout).toContain('\nTraining Job Heartbeat\n');
  expect(stdout).toContain('\n    State: Saving a checkpoint (2)\n');
  expect(readdirSync(beside).toSorted()).toEqual(['heartbeat.ts', 'job.pcap']);
});

test('from the plugin folder it serves filters, columns, settings and Decode As, beside a broken plugin', () => {
  const folder = folderWithExample('config', 'plugins');
  writeFileSync(join(folder, 'broken.ts'), 'export default (');
  vi.stubEnv('SPINDRIFT_CONFIG_DIR', join(scratch.path, 'config'));
  const choices = ['-o', 'heartbeat.count_from_one:true', '-d', 'udp.port==7500,heartbeat'];
  const flags = ['-Y', 'heartbeat.state == "Training"', ...fieldFlags(['heartbeat.worker'])];
  expect(spindrift('-r', capture, ...choices, ...flags)).toEqual({
    status: 0,
    stdout: '8\n10\n',
    stderr: expect.stringContaining('broken.ts'),
  });
  expect(spindrift('--plugin', join(folder, 'broken.ts'), 'fields').status).toBe(1);
});

test('it is not loaded from beside the capture', () => {
  expect(spindrift('-r', capture, '-Y', 'heartbeat').status).toBe(1);
});

test('the shipped types accept it, and refuse a field that does not exist', () => {
  const folder = folderWithExample('typed');
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/spindrift'), 'junction');
  writeFileSync(join(folder, 'slip.ts'), readFileSync(EXAMPLE, 'utf8').replace('h.version', 'h.verison'));
  const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', lib: ['es2023'], types: [] };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  const compiler = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { stdout } = spawnSync(process.execPath, [compiler], { cwd: folder, encoding: 'utf8' });
  expect(stdout.trim().split('\n')).toEqual([expect.stringMatching(/^slip\.ts.*'verison'/)]);
});
