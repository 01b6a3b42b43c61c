import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, describe, expect, test } from 'vitest';
import { pcapOf } from '../testing/capture-files';
import { COMMAND, samplePath, scratchFolder, spindrift } from '../testing/command';
import { fieldFlags, inspect } from '../testing/in-process';
import { splitPcap } from '../testing/packets';
import { trimChain } from '../testing/uet-literals';

const scratch = scratchFolder();
afterAll(scratch.remove);
const at = (name) => join(scratch.path, name);
const file = Buffer.from(pcapOf(Object.values(trimChain)));
const { header, records } = splitPcap(file);
writeFileSync(at('in.pcap'), file);
const numbers = fieldFlags(['frame.number']);

const fed = (input, ...args) => spawnSync(process.execPath, [COMMAND, ...args], { input, encoding: 'utf8' });

function start(args, env = {}) {
  const child = spawn(process.execPath, [COMMAND, ...args], { env: { ...process.env, ...env } });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return { child, exited: once(child, 'exit'), nextLine: async () => (await lines.next()).value };
}

test('with -2, standard input is analysed as a file is', () => {
  const flags = fieldFlags(['uet.analysis.episode.ack']);
  const piped = fed(readFileSync(samplePath('incast')), '-2', '-r', '-', ...flags).stdout;
  expect(piped).toMatch(/\d/);
  expect(piped).toBe(spindrift('-r', samplePath('incast'), ...flags).stdout);
});

test('flows merges standard input with a file', () => {
  writeFileSync(at('rest.pcap'), Buffer.concat([header, ...records.slice(2)]));
  const first = Buffer.concat([header, ...records.slice(0, 2)]);
  const { flows } = JSON.parse(fed(first, 'flows', at('rest.pcap'), '-', '--format', 'json').stdout);
  expect(flows.map(({ packets }) => packets)).toEqual([5]);
});

test('input that is no capture gives a message and no output', () => {
  expect(fed('hello', '-r', '-', '-T', 'json')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/^spindrift: standard input is not a pcap/),
  });
});

test('packets print as they arrive, and -c ends the run while the pipe is open', async () => {
  const { child, exited, nextLine } = start(['-r', '-', '-c', '3', ...numbers]);
  child.stdin.write(Buffer.concat([header, records[0], records[1].subarray(0, 20)]));
  expect(await nextLine()).toBe('1');
  child.stdin.write(Buffer.concat([records[1].subarray(20), ...records.slice(2)]));
  expect([await nextLine(), await nextLine(), await nextLine()]).toEqual(['2', '3', undefined]);
  expect(await exited).toEqual([0, null]);
});

test('-w - passes packets on while the pipe is open', async () => {
  const flags = ['-r', '-', '-l', '-Y', 'frame.number != 2', '-F', 'pcap', '-w', '-'];
  const child = spawn(process.execPath, [COMMAND, ...flags]);
  const chunks = [];
  child.stdout.on('data', (chunk) => chunks.push(chunk));
  child.stdin.write(Buffer.concat([header, records[0]]));
  await once(child.stdout, 'data');
  child.stdin.end(Buffer.concat(records.slice(1)));
  expect(await once(child, 'close')).toEqual([0, null]);
  expect(splitPcap(Buffer.concat(chunks)).records).toEqual(records.toSpliced(1, 1));
});

describe.skipIf(process.platform === 'win32')('on POSIX', () => {
  test('Ctrl-C ends a named pipe: what arrived is written, and nothing else is left', async () => {
    mkdirSync(at('work'));
    execFileSync('mkfifo', [at('fifo')]);
    const flags = ['-r', at('fifo'), '-l', '-w', at('work/out.pcapng'), ...numbers];
    const { child, exited, nextLine } = start(flags, { TMPDIR: at('work') });
    const writer = await open(at('fifo'), 'w');
    await writer.write(Buffer.concat([header, records[0]]));
    expect(await nextLine()).toBe('1');
    child.kill('SIGINT');
    expect(await exited).toEqual([130, null]);
    await writer.close();
    expect(readdirSync(at('work'))).toEqual(['out.pcapng']);
    expect(inspect(at('work/out.pcapng')).frames).toHaveLength(1);
  });

  test('-w writes into a named pipe, and does not replace it', async () => {
    execFileSync('mkfifo', [at('sink')]);
    const { exited } = start(['-r', at('in.pcap'), '-F', 'pcap', '-w', at('sink')]);
    const reader = await open(at('sink'));
    expect(await reader.readFile()).toEqual(file);
    await Promise.all([reader.close(), exited]);
    expect(statSync(at('sink')).isFIFO()).toBe(true);
  });

  test('-w never replaces its input, even a link to what the shell redirects', () => {
    linkSync(at('in.pcap'), at('alias.pcap'));
    const input = openSync(at('in.pcap'), 'r');
    const { status } = spawnSync(process.execPath, [COMMAND, '-r', '-', '-w', at('alias.pcap')], {
      stdio: [input],
    });
    closeSync(input);
    expect([status, readFileSync(at('alias.pcap'))]).toEqual([1, file]);
  });
});

test('-w - gives the chosen records byte for byte', () => {
  const flags = ['-r', at('in.pcap'), '-Y', 'frame.number in {2, 4}', '-F', 'pcap', '-w', '-'];
  expect(execFileSync(process.execPath, [COMMAND, ...flags])).toEqual(
    Buffer.concat([header, records[1], records[3]]),
  );
});
