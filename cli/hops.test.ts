import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { pcapOf } from '../testing/capture-files';
import { samplePath, scratchFolder, spindrift } from '../testing/command';
import { bytesOf, ipv4Packet, udpDatagram } from '../testing/literal-frames';

const scratch = scratchFolder();
afterAll(scratch.remove);
const ioam = samplePath('ioam');

// prettier-ignore
const PROMISED_KEYS = [
  'format', 'node', 'position', 'egress_port', 'packets', 'queue_max', 'queue_unit', 'delay_p50_ns', 'delay_p99_ns',
  'delay_max_ns', 'utilisation_max',
];

test('JSON has the promised keys, guesses go to standard error, and the records add up to the ports', () => {
  const { stdout, stderr, status } = spindrift('hops', ioam, '--format', 'json');
  const { schema, hops } = JSON.parse(stdout);
  expect([status, schema]).toEqual([0, 1]);
  expect(Object.keys(hops[0])).toEqual(expect.arrayContaining(PROMISED_KEYS));
  expect(stderr).toContain('ioam.timestamp');
  const lines = spindrift('hops', ioam, '--per-packet', '--format', 'csv').stdout.trim().split('\n');
  expect(lines.length - 1).toBe(hops.reduce((sum, { packets }) => sum + packets, 0));
});

test('a capture without telemetry gives an empty list, and says so', () => {
  const { stdout, stderr, status } = spindrift('hops', samplePath('healthy'), '--format', 'json');
  expect([status, JSON.parse(stdout).hops]).toEqual([0, []]);
  expect(stderr).toContain('no in-band telemetry');
});

test('a capture of the HPCC simulator is told what Decode As it needs', () => {
  const path = join(scratch.path, 'simulator.pcap');
  const data = udpDatagram(100, '00000000 0003', '42 1f 00 c0 05 00 4b 00', '00'.repeat(32), '0100');
  const file = Buffer.from(pcapOf([bytesOf('0021', '00'.repeat(12), ipv4Packet(17, data))]));
  file.writeUInt32LE(9, 20);
  writeFileSync(path, file);
  const [, rule] = /-d (\S+)\.$/m.exec(spindrift('hops', path).stderr);
  const { stdout, stderr } = spindrift('hops', path, '-d', rule, '--format', 'json');
  expect(JSON.parse(stdout).hops).toMatchObject([{ format: 'hpcc', position: 0, queue_max: 12_000 }]);
  expect(stderr).toContain('count as one');
});

test('--names names the nodes, must be readable, and is never written over', () => {
  const names = join(scratch.path, 'names.csv');
  const text = 'node,name\n100,leaf-one\n';
  writeFileSync(names, text);
  expect(spindrift('hops', ioam, '--names', names).stdout).toContain('leaf-one');
  expect(spindrift('hops', ioam, '--names', scratch.path)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Cannot read'),
  });
  expect(spindrift('report', ioam, '--names', names, '--output', names).status).toBe(1);
  expect(readFileSync(names, 'utf8')).toBe(text);
});
