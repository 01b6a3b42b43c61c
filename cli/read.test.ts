import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { pcapOf } from '../testing/capture-files';
import { scratchFolder, spindrift } from '../testing/command';
import { fieldFlags } from '../testing/in-process';
import { describeWith, tshark } from '../testing/outside';
import { trimChain } from '../testing/uet-literals';

const folder = scratchFolder();
const path = join(folder.path, 'trim-chain.pcap');
writeFileSync(path, pcapOf(Object.values(trimChain)));
afterAll(folder.remove);

const read = (...flags) => spindrift('-r', path, ...flags);

test('with no flag, each packet is one line', () => {
  const lines = read('-n').stdout.trimEnd().split('\n');
  expect(lines).toHaveLength(5);
  expect(lines[1]).toMatch(
    /^ +2 +0\.000001 +10\.0\.0\.1 → 10\.0\.0\.2 +UET 60 \[Trimmed\].* RUD PDC=33 PSN=65538/,
  );
});

test('-V prints indented trees and no summary line, and with -x the bytes follow each', () => {
  const [tree, bytes, next] = read('-V', '-x', '-c', '2').stdout.split('\n\n');
  expect(tree).toMatch(/^Frame 1: 118 bytes/);
  expect(tree).toContain('\n        PSN: 65538\n');
  expect(bytes).toMatch(/^0000 {2}02 00/);
  expect(next).toMatch(/^Frame 2: /);
});

test('-o reaches the dissectors', () => {
  expect(read('-c', '1', '-o', 'uet.udp.port:1', ...fieldFlags(['uet', 'data.len'])).stdout).toBe('\t76\n');
});

test.each([
  [['-T', 'fields'], 'at least one -e'],
  [['-e', 'ip.src'], '-e goes with -T fields'],
  [fieldFlags(['ip.sauce']), 'no field called ip.sauce'],
  [[...fieldFlags(['ip.src']), '-E', 'quote=x'], '-E takes'],
  [[...fieldFlags(['ip.src']), '-x'], '-x does not go with'],
])('%j is wrong usage', (flags, words) => {
  expect(read(...flags)).toEqual({ status: 1, stdout: '', stderr: expect.stringContaining(words) });
});

describeWith(['tshark'], 'the same output as tshark', () => {
  const fields = fieldFlags(['frame.number', 'ip.addr', 'tcp.port', 'udp.checksum']);
  const styled = (...styles) => [...fields, ...styles.flatMap((style) => ['-E', style])];

  test.each([
    ['-x, which has no summary line', ['-x']],
    ['-c', ['-c', '2', ...fields]],
    ['a header, quotes and separators', styled('header=y', 'quote=d', 'separator=;', 'aggregator=/s')],
    ['the last occurrence', styled('occurrence=l')],
  ])('for %s', (_, flags) => {
    expect(read(...flags).stdout).toBe(tshark('-r', path, ...flags));
  });
});
