import { expect, test } from 'vitest';
import { analyseFrames } from '../../testing/analysis';
import { showing } from '../../testing/made-traces';
import { handshake, segment } from '../../testing/tcp-packets';
import { Inspector } from '../packets/inspector';
import { Ladder } from './ladder';
import { sequenceTrack } from './sequence';

const data = (seq, ms) => ({ seq, data: 100, ms });
const ack = (number, ms) => ({ back: true, ack: number, ms });
const figuresOf = (...segments) => analyseFrames([...handshake(), ...segments].map(segment)).figures;
const resent = figuresOf(data(1, 20), data(1, 220), ack(101, 230), data(101, 240));

test('the ladder’s numbers go on past 4 GiB', () => {
  const starts = Array.from({ length: 10 }, (_, i) => 1 + i * 2 ** 29);
  const figures = figuresOf(
    ...starts.flatMap((seq, i) => [data(seq, 20 + 20 * i), ack(seq + 100, 30 + 20 * i)]),
  );
  const ladder = new Ladder(figures, figures.model.flow(1), false);
  expect(ladder.rung(ladder.length - 2).label).toContain(` ${starts.at(-1)}`);
  expect(ladder.rung(ladder.length - 1).label).toContain(`all to ${starts.at(-1) + 100}`);
});

test('an episode has arcs only if one of its steps is shown', () => {
  const arcsWith = (...frames) =>
    sequenceTrack(showing(resent, frames), resent.model.flow(1), {
      startNs: 0,
      endNs: 3e8,
      pixels: 900,
    }).layers.find(({ shape }) => shape === 'arcs').frames;
  expect(arcsWith(1, 5, 7)).toEqual([4, 5, 5, 6]);
  expect(arcsWith(1, 7)).toEqual([]);
});

test('a TCP retransmission has only TCP’s tag', () => {
  expect(new Inspector(resent.capture).row(5).info).toMatch(/^\[TCP Retransmission\]/);
});
