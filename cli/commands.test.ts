import { spawnSync } from 'node:child_process';
import { copyFileSync, linkSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { COMMAND, samplePath, scratchFolder, spindrift } from '../testing/command';

const scratch = scratchFolder();
afterAll(scratch.remove);
const at = (name) => join(scratch.path, name);
const incast = samplePath('incast');

// prettier-ignore
const PROMISED_FLOW_KEYS = [
  'id', 'transport', 'src', 'dst', 'start_ns', 'duration_ns', 'completion_ns', 'unique_packets', 'payload_bytes',
  'retransmissions', 'inferred_retransmissions', 'trims', 'nacks', 'trim_nacks', 'rnr_naks', 'acks', 'ecn_marked',
  'ecn_echoes', 'cnps', 'entropy_values', 'reordered', 'messages', 'rtt_min_ns', 'rtt_p50_ns', 'rtt_p99_ns',
];

describe('flows and episodes', () => {
  test('JSON has the promised keys, with null for what a receiver cannot see', () => {
    const { schema, flows } = JSON.parse(spindrift('flows', incast, '--format', 'json').stdout);
    expect(schema).toBe(1);
    expect(Object.keys(flows[0])).toEqual(expect.arrayContaining(PROMISED_FLOW_KEYS));
    expect(flows[0]).toMatchObject({
      payload_bytes: 2 ** 20,
      rtt_min_ns: null,
      start_ns: expect.stringMatching(/^\d{19}$/),
    });
  });

  test('CSV leaves an unknown value empty', () => {
    const [header, first] = spindrift('flows', incast, '--format', 'csv')
      .stdout.split('\n')
      .map((line) => line.split(','));
    expect(header.slice(0, PROMISED_FLOW_KEYS.length)).toEqual(PROMISED_FLOW_KEYS);
    expect(first[header.indexOf('rtt_min_ns')]).toBe('');
  });

  test('--flow keeps the episodes of one flow', () => {
    const { episodes } = JSON.parse(spindrift('episodes', incast, '--flow', '2', '--format', 'json').stdout);
    expect(new Set(episodes.map(({ flow }) => flow))).toEqual(new Set([2]));
  });

  test('a setting may stand before or after the command', () => {
    for (const args of [
      ['-o', 'capture.point:sender', 'flows'],
      ['flows', '-o', 'capture.point:sender'],
    ])
      expect(JSON.parse(spindrift(...args, incast, '--format', 'json').stdout).flows[0].capture_point).toBe(
        'sender',
      );
  });
});

describe('failures', () => {
  test.each([
    [['flows', incast, '--format', 'xml'], 1, /Allowed choices/],
    [['flows', incast, '-o', 'nonsense:1'], 1, /no setting "nonsense"/],
    [['episodes', incast, '--flow', '99'], 1, /no flow 99/],
    [['report', incast, '--output', at('report.docx')], 1, /must end in/],
    [['report', incast, '--output', at('missing/report.html')], 2, /Cannot write/],
    [['flows', at('missing.pcap')], 2, /missing\.pcap/],
    [['flows', scratch.path], 2, /folder/],
  ])('%j exits with %i and one plain message', (args, status, message) => {
    const result = spindrift(...args);
    expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
    expect(result.stderr).not.toMatch(/^\s+at /m);
  });

  test('a cut-off file gives its flows, then exits with 2', () => {
    writeFileSync(at('cut.pcap'), readFileSync(incast).subarray(0, 50_001));
    const { status, stdout, stderr } = spindrift('flows', at('cut.pcap'), '--format', 'json');
    expect([status, JSON.parse(stdout).flows.length, stderr.trim().split('\n').length]).toEqual([2, 6, 1]);
  });

  test.skipIf(process.platform === 'win32')('a closed pipe ends quietly', () => {
    const script = '"$0" "$1" -r "$2" -V | head -1';
    const { stdout, stderr } = spawnSync('sh', ['-c', script, process.execPath, COMMAND, incast], {
      encoding: 'utf8',
    });
    expect([stdout.slice(0, 8), stderr]).toEqual(['Frame 1:', '']);
  });
});

describe('report', () => {
  test('it never replaces the capture, under any name', () => {
    copyFileSync(incast, at('capture.json'));
    linkSync(at('capture.json'), at('alias.json'));
    expect(spindrift('report', at('capture.json'), '--output', at('alias.json')).status).toBe(1);
    expect(readFileSync(at('capture.json')).equals(readFileSync(incast))).toBe(true);
  });

  test('a failure leaves the earlier report and no draft', () => {
    writeFileSync(at('kept.html'), 'earlier');
    expect(spindrift('report', incast, '--flow', '99', '--output', at('kept.html')).status).toBe(1);
    expect(readFileSync(at('kept.html'), 'utf8')).toBe('earlier');
    expect(readdirSync(scratch.path).filter((name) => name.endsWith('.tmp'))).toEqual([]);
  });
});
