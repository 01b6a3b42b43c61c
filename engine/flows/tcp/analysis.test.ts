import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { Finding } from '../../../dissectors/transport/tcp-facts';
import { analyseFrames } from '../../../testing/analysis';
import { scratchFolder } from '../../../testing/command';
import { fieldFlags, inspect, tabulate } from '../../../testing/in-process';
import { describeWith, tshark } from '../../../testing/outside';
import { pcapOf } from '../../../testing/packets';
import { erraticConversations, handshake, segment } from '../../../testing/tcp-packets';
import { RangeSet } from './ranges';

const MEASURES =
  'acks_frame ack_rtt initial_rtt bytes_in_flight duplicate_ack_num duplicate_ack_frame rto rto_frame flags';
const FIELDS = [
  ...'stream seq ack nxtseq window_size time_relative time_delta options.sack_le'
    .split(' ')
    .map((key) => `tcp.${key}`),
  ...[...Object.keys(Finding), ...MEASURES.split(' ')].map((key) => `tcp.analysis.${key}`),
];
const erratic = erraticConversations(1, 250, 14).map(segment);

describeWith(['tshark'], 'erratic conversations', () => {
  const folder = scratchFolder();
  afterAll(folder.remove);

  test('are judged as tshark judges them, and meet every rule', () => {
    const path = join(folder.path, 'erratic.pcap');
    writeFileSync(path, pcapOf(erratic));
    const theirs = tabulate(tshark('-2', '-r', path, ...fieldFlags(FIELDS)));
    const wrong = inspect(path)
      .fields(...FIELDS)
      .flatMap((row, i) =>
        FIELDS.flatMap((name, j) =>
          row[j] === theirs[i][j] ? [] : `${i + 1} ${name}: ${row[j]}, not ${theirs[i][j]}`,
        ),
      );
    expect(wrong.slice(0, 10)).toEqual([]);
    expect(FIELDS.filter((_, j) => theirs.every((row) => row[j] === ''))).toEqual([]);
  }, 60_000);
});

test('erratic conversations give no impossible figure', () => {
  const { flows, episodes } = analyseFrames(erratic);
  const values = [...flows, ...episodes].flatMap((row) => Object.entries(row));
  expect(
    values.filter(([, value]) => typeof value === 'number' && !(value >= 0 && value < Infinity)),
  ).toEqual([]);
  expect(flows.reduce((sum, flow) => sum + flow.packets, 0)).toBe(erratic.length);
});

test('the Info line has tags, relative numbers, the scaled window and options', () => {
  const again = { back: true, sack: [101, 201] };
  const file = pcapOf([...handshake({ shift: 2 }), { seq: 101, data: 100 }, again].map(segment));
  expect(
    inspect(file)
      .frames.map(({ row }) => row.info)
      .slice(1),
  ).toEqual([
    '9000 → 40000 [SYN, ACK] Seq=0 Ack=1 Win=1000 Len=0 WS=4',
    '40000 → 9000 [ACK] Seq=1 Ack=1 Win=4000 Len=0',
    '[TCP Previous segment not captured] 40000 → 9000 [ACK] Seq=101 Ack=1 Win=4000 Len=100',
    '[TCP Dup ACK 2#1] 9000 → 40000 [ACK] Seq=1 Ack=1 Win=4000 Len=0 SLE=101 SRE=201',
  ]);
  const raw = inspect(file, 'tcp.relative_sequence_numbers:false');
  expect(raw.fields('tcp.seq', 'tcp.ack', 'tcp.options.sack_le').at(-1)).toEqual(['70001', '1001', '1101']);
});

test('a range set agrees with a set of numbers', () => {
  const property = fc.property(
    fc.array(fc.tuple(fc.nat(60), fc.nat(8), fc.nat(60)), { size: 'medium' }),
    (steps) => {
      const [ranges, model] = [new RangeSet(), new Set()];
      for (const [start, length, probe] of steps) {
        const before = model.size;
        for (let at = start; at < start + length; at++) model.add(at);
        let missing = probe;
        while (model.has(missing)) missing++;
        const inWindow = [...model].filter((at) => at >= probe && at < probe + 9).length;
        expect([
          ranges.add(start, start + length),
          ranges.firstMissing(probe),
          ranges.count(probe, probe + 9),
        ]).toEqual([model.size - before, missing, inWindow]);
      }
    },
  );
  fc.assert(property, { seed: 6, numRuns: 60 });
});
