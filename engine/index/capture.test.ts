import { expect, test } from 'vitest';
import { pcapOf } from '../../testing/packets';
import { request, stub } from '../../testing/uet-packets';
import { memorySource } from '../capture/source';
import { Capture } from './capture';

const FRAMES = 20_000;
const packet = request(2);
// The first packet is only re-marked, which the last one shows.
const file = pcapOf([request(1, { dscp: 11 }), ...Array.from({ length: FRAMES - 2 }, () => packet), stub(3)]);
const open = (options) => new Capture(memorySource(file), 'test.pcap', options);

test('frames are usable after each step, and a cancelled index keeps them', () => {
  const capture = open({});
  expect(capture.step()).toBe(true);
  const { count } = capture.frames;
  capture.cancel();
  expect(count).toBeLessThan(FRAMES);
  expect([capture.step(), capture.phase, capture.model.flows[0].packets]).toEqual([
    false,
    'cancelled',
    count,
  ]);
});

test('the file is read again when a learned DSCP changes earlier packets, and no frame is doubled', () => {
  const capture = open({});
  const phases = new Set();
  while (capture.step()) phases.add(capture.phase);
  expect([...phases, capture.phase]).toEqual(['reading', 'rereading', 'done']);
  expect(capture.frames.count).toBe(FRAMES);
  expect(capture.model.flows).toMatchObject([{ packets: FRAMES, trims: 2 }]);
});

test('a frame limit ends the reading', () => {
  expect(open({ frameLimit: 5 }).indexAll()).toMatchObject({ phase: 'done', frames: { count: 5 } });
});
