import { expect, test } from 'vitest';
import { samplePath, spindrift } from '../testing/command';
import { registryOf } from './analyse';
import { createProgram } from './program';
import { UsageError } from '../engine/support/errors';

const capture = samplePath('healthy');

test.each([
  [['-i', 'eth0'], 'tshark’s flag -i is not supported. It reads captures'],
  [['-nD'], 'flag -D is not supported'],
  [['-R', 'tcp'], 'with -Y'],
  [['--export-objects', 'http,x'], 'flag --export-objects is not supported'],
  [['-T', 'pdml'], 'tshark’s -T pdml is not supported'],
  [['-T', 'yaml'], 'not "yaml"'],
  [['-F', 'erf'], 'tshark’s -F erf is not supported'],
  [['-z', 'http,tree'], 'tshark’s -z http,tree is not supported'],
  [['-z', 'conv,sctp'], '-z conv,sctp is not supported'],
  [['-z', 'io,stat'], 'needs an interval'],
  [['-z', 'io,stat,-1'], 'needs an interval'],
  [['-z', 'io,stat,1,SUM(ip.src)ip.src'], 'SUM needs a number'],
  [['-z', 'io,stat,1,AVG()'], 'AVG(FIELD)FILTER'],
  [['-z', 'io,phs,nonsense'], '"nonsense"'],
  [['-T', 'json', '-e', 'ip.scr'], 'Did you mean ip.src?'],
  [['-Y', 'udp', 'and', 'ip'], '-Y has given the filter already'],
  [['-w', '-', '-V'], 'nothing can be printed'],
  [['-w', capture], 'would replace the capture'],
  [['flows', capture], '-r does not go with the flows command'],
])('-r with %j is wrong usage', async (flags, words) => {
  const run = createProgram().parseAsync(['-r', capture, ...flags], { from: 'user' });
  await expect(run).rejects.toThrow(UsageError);
  await expect(run).rejects.toThrow(words);
});

test('a preference of tshark’s is accepted only with the value that always holds', () => {
  const withValue = (value) => () =>
    registryOf({ option: [`tcp.calculate_timestamps:${value}`], decodeAs: [], plugin: [] });
  expect(withValue('TRUE')).not.toThrow();
  expect(withValue('FALSE')).toThrow(UsageError);
});

test('a flag for printing does not open the app', async () => {
  await expect(createProgram().parseAsync(['-Y', 'udp', capture], { from: 'user' })).rejects.toThrow(
    '-r FILE',
  );
});

test('a wrong filter exits with 1 and points at the token', () => {
  const { status, stdout, stderr } = spindrift('-r', capture, '-Y', 'udp &&\tip.scr');
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr.split('\n')).toEqual([
    expect.stringContaining('"ip.src"'),
    '    udp &&\\tip.scr',
    '            ^~~~~~',
    '',
  ]);
});

test('fields lists names by their start, with the names of their values', () => {
  const { fields } = JSON.parse(spindrift('fields', 'ip.', '--format', 'json').stdout);
  expect(fields.every(({ name }) => name.startsWith('ip.'))).toBe(true);
  expect(fields.find(({ name }) => name === 'ip.proto')).toMatchObject({
    type: 'uint',
    values: { 17: 'UDP' },
  });
  expect(fields.find(({ name }) => name === 'ip.addr').title).toMatch(/Source.*Destination/);
});
