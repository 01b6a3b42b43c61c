import { describe, expect, test } from 'vitest';
import { column, framesOf, learn, option, optionsHeader } from '../../../testing/ipv6-telemetry';
import { hex, overIpv6 } from '../../../testing/literal-frames';
import { describeWith } from '../../../testing/outside';
import { ioamFormat } from './read-trace';

const NOW = 1_790_000_000;
const UNFILLED = 0xffffffff;
const STEP_NS = { posix: 1000, ptp: 1, ntp: 1e9 / 2 ** 32 };

/** Forty packets through two nodes. Times are nanoseconds after `NOW`, and `i` is the packet's number. */
function run(format, changes = {}) {
  const { namespace = 7, startNs = 0, everyNs = 5000, epoch = 0, clockNs = 0 } = changes;
  const { transitNs = () => UNFILLED, depth = () => 0, frameNs = (ns) => ns + 500 } = changes;
  const record = (node, ns, transit, queue) => [
    hex(64 - node, 1) + hex(node, 3),
    hex(NOW + epoch + Math.floor((ns + clockNs) / 1e9), 4),
    hex(Math.floor(((ns + clockNs) % 1e9) / STEP_NS[format]), 4),
    hex(transit, 4) + hex(queue, 4),
  ];
  return Array.from({ length: 40 }, (_, i) => {
    const first = startNs + i * everyNs;
    const second = first + 2000 + (transitNs(i) % UNFILLED);
    const records = [...record(2, second, UNFILLED, UNFILLED), ...record(1, first, transitNs(i), depth(i))];
    const trace = option(0x31, '0000', hex(namespace, 2), '2800 ba000000', ...records);
    const at = frameNs(second);
    return {
      bytes: overIpv6(0, optionsHeader(59, '0100', trace)),
      seconds: NOW + Math.floor(at / 1e9),
      ns: at % 1e9,
    };
  });
}

const messageOf = (frames, setting) =>
  learn(ioamFormat, frames).guesses.find((guess) => guess.setting.name === setting).message;

describe('the timestamp format', () => {
  const names = { posix: 'POSIX', ptp: 'PTP', ntp: 'NTP' };
  const frozen = { frameNs: () => 0.4e9 };
  const situations = {
    'early in a second': {},
    'late in a second': { startNs: 0.9e9 },
    'across seconds': { startNs: 0.9e9, everyNs: 0.13e9 },
    'with a capture clock that is far off': { frameNs: (ns) => ns + 3600.37e9 },
    'with invented frame times': { ...frozen, everyNs: 100, transitNs: (i) => (i % 7) * 20_000 },
  };
  const cases = Object.keys(names).flatMap((format) => Object.keys(situations).map((name) => [format, name]));

  test.each(cases)('is found to be %s %s', (format, situation) => {
    expect(messageOf(run(format, situations[situation]), 'ioam.timestamp')).toContain(names[format]);
  });

  test('is found from one packet, by the time of its frame', () => {
    expect(messageOf(run('ptp', { startNs: 400_000 }).slice(0, 1), 'ioam.timestamp')).toMatch(/PTP.*agree/);
  });

  test('is NTP when the seconds count from 1900', () => {
    expect(messageOf(run('ntp', { ...frozen, epoch: 2_208_988_800 }), 'ioam.timestamp')).toMatch(/NTP.*1900/);
  });

  test('says so when only the range of the fractions speaks for it', () => {
    expect(messageOf(run('posix', frozen), 'ioam.timestamp')).toMatch(/POSIX.*no other time/);
  });

  test('is not changed by one damaged packet', () => {
    const frames = [
      ...run('posix'),
      ...run('posix'),
      ...run('posix'),
      ...run('ntp', { startNs: 0.9e9 }).slice(0, 1),
    ];
    expect(messageOf(frames, 'ioam.timestamp')).toContain('POSIX');
  });

  test('is learnt for each namespace, and a setting wins', () => {
    const [micro, nano] = [run('posix', { namespace: 1 }), run('ptp', { namespace: 2 })];
    const learnt = learn(ioamFormat, [...micro, ...nano]);
    for (const frames of [micro, nano])
      expect(column(learnt.read(frames[1]), 'ingressNs')).toEqual([5000, 7000]);
    expect([learnt.changed, learnt.learner.conclude(learnt.known).changed]).toEqual([true, false]);

    const set = learn(ioamFormat, [...micro, ...nano], ['ioam.timestamp:1=ptp']);
    expect(column(set.read(micro[1]), 'ingressNs')).toEqual([5, 7]);
    expect(set.guesses.map((guess) => guess.message)).toEqual([expect.stringContaining('namespace 2')]);
  });
});

test.each([
  ['buffers', 'ptp', { depth: (i) => i }],
  ['buffers', 'posix', { depth: (i) => i }],
  ['buffers', 'ptp', { depth: (i) => 100 + i, transitNs: (i) => 500 + 5 * i }],
  ['bytes', 'posix', { depth: (i) => 1500 * (i % 3) }],
  ['bytes', 'ptp', { depth: (i) => 4160 * i }],
  ['bytes', 'ptp', { depth: () => 4160, transitNs: () => 166 }],
])('queue depths are %s in a %s run, case %#', (unit, format, changes) => {
  const frames = run(format, changes);
  expect(learn(ioamFormat, frames).read(frames[0]).queueUnit).toBe(unit);
  expect(messageOf(frames, 'ioam.queue_unit')).toContain(`taken as ${unit}`);
});

describeWith(['captures'], 'with no setting', () => {
  test('Linux reads as microseconds and bytes', () => {
    const frames = framesOf('telemetry', 'ioam-linux-queue.pcap');
    const trace = learn(ioamFormat, frames).read(frames[49]);
    expect(column(trace, 'node')).toEqual([0x0a0001, 0x0a0002, 0x0a0003]);
    expect(column(trace, 'ingressNs')).toEqual([714_352_000, 714_353_000, 749_276_000]);
    expect([trace.queueUnit, column(trace, 'queueDepth')]).toEqual(['bytes', [0, 43_396, 0]]);
  });

  test('a simulated run of 0.2 ms reads as nanoseconds and bytes, at the first reading', () => {
    const frames = framesOf('simulated', 'slow-link-ioam-receivers.pcap');
    const { read, changed, guesses } = learn(ioamFormat, frames);
    expect(column(read(frames[0]), 'ingressNs')).toEqual([0x247, 0x48e, 0x6d5]);
    expect([read(frames[0]).queueUnit, changed, guesses.length]).toEqual(['bytes', false, 2]);
  });
});
