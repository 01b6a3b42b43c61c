import { expect, test } from 'vitest';
import { analyseFrames } from '../../testing/analysis';
import { ack, nack, Nack, request, stub } from '../../testing/uet-packets';

const atSender = [
  ...[1, 2, 3, 4].map((entropy) => request(100 + entropy, { entropy, at: 0 })),
  ack(101, { entropy: 1, at: 4000 }),
  ack(102, { entropy: 2, at: 7000, m: true }),
  nack(103, Nack.trimmed, { entropy: 3 }),
  request(103, { entropy: 2, retx: true, at: 10_000 }),
  ack(103, { entropy: 2, retx: true, at: 19_000 }),
  request(104, { entropy: 2, retx: true, at: 90_000 }),
  ack(104, { entropy: 2, retx: true, at: 98_000 }),
];

test('each mark, trim and loss is charged to the transmission that suffered it', () => {
  expect(analyseFrames(atSender).entropy()).toMatchObject([
    { entropy: 1, packets: 1, marks: 0, trims: 0, losses: 0, rtt_p50_ns: 4000 },
    { entropy: 2, packets: 3, marks: 1, trims: 0, losses: 0, rtt_p50_ns: 8000 },
    { entropy: 3, packets: 1, marks: 0, trims: 1, losses: 0, rtt_p50_ns: null, frame: 3 },
    { entropy: 4, packets: 1, marks: 0, trims: 0, losses: 1, rtt_p50_ns: null, frame: 4 },
  ]);
});

test('values sort by use and by trouble', () => {
  const order = (by) =>
    analyseFrames(atSender)
      .entropy(1, by)
      .map(({ entropy }) => entropy);
  expect(order('count')).toEqual([2, 1, 3, 4]);
  expect(order('trouble')).toEqual([3, 4, 2, 1]);
});

test('at the receiver the packets show their own fate, and there is no round trip', () => {
  const frames = [request(1, { entropy: 1, ce: true, at: 0 }), ack(1, { entropy: 1, m: true, at: 100 })];
  expect(analyseFrames([...frames, stub(2, { entropy: 2 })]).entropy()).toMatchObject([
    { entropy: 1, marks: 1, rtt_p50_ns: null },
    { entropy: 2, trims: 1 },
  ]);
});
