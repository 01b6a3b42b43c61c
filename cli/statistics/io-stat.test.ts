import { expect, test } from 'vitest';
import { fieldCatalogue } from '../../engine/packets/catalogue';
import { indexed } from '../../testing/in-process';
import { pcapOf, udp } from '../../testing/packets';
import { parseStatistic } from '.';

const datagram = (at, port) => udp({ ports: [1000, port], bytes: 58, at });

function rowsOf(request, frames) {
  const tally = parseStatistic(`io,stat,${request}`, fieldCatalogue(), 'r')(indexed(pcapOf(frames)));
  frames.forEach((_, index) => tally.add(index + 1));
  return [...tally.result()]
    .filter((line) => line.includes('<>'))
    .map((line) =>
      line
        .split('|')
        .map((cell) => cell.trim())
        .filter(Boolean)
        .join(' '),
    );
}

test('intervals may be shorter than a microsecond, and the last one includes its end', () => {
  expect(rowsOf('0.0000005', [datagram(0, 1), datagram(1000, 1), datagram(499, 1)])).toEqual([
    '0.0000000 <> 0.0000005 2 200',
    '0.0000005 <> 0.0000010 1 100',
  ]);
});

test('a comma in a set stays in its filter, and a short capture keeps its length', () => {
  const frames = [datagram(0, 1), datagram(10, 2), datagram(20, 6)];
  expect(rowsOf('0,SUM(udp.dstport)udp.dstport in {2, 6},AVG(udp.dstport)', frames)).toEqual([
    '0.000000000 <> 0.000000020 8 3',
  ]);
});

test('LOAD spreads each wait over the intervals that it lasted', () => {
  const frames = [datagram(0, 1), datagram(150e6, 2), datagram(300e6, 1)];
  expect(
    rowsOf('0.1,LOAD(frame.time_delta)udp.dstport == 2', frames).map((row) => row.split(' ').at(-1)),
  ).toEqual(['1.000000', '0.500000', '0.000000']);
});

test('too many rows are refused before any is counted', () => {
  expect(() => rowsOf('0.000000001', [datagram(0, 1), datagram(900e6, 1)])).toThrow('longer interval');
});
