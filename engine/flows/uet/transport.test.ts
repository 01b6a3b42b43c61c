import { expect, test } from 'vitest';
import { analyseFrames } from '../../../testing/analysis';
import { ack, control, Control, request } from '../../../testing/uet-packets';
import { uetTransport } from './transport';

/** What each gauge reads at each frame, in its unit, for those that read anything. */
function readings(frames) {
  const { events } = analyseFrames(frames).figures.model;
  const all = uetTransport.gauges.map((gauge) => [
    gauge.title,
    frames.map((_, index) => gauge.read(events, index + 1) * gauge.scale),
  ]);
  return Object.fromEntries(all.filter(([, values]) => !values.every(Number.isNaN)));
}

test('NSCC state is read in bytes, 128ths and packets', () => {
  const frames = [
    request(100),
    ack(100, { nscc: { received: 2, penalty: 64, restore: true }, held: 3 }),
    ack(100, { nscc: { received: 0xffffff, penalty: 127 }, held: 0xffff }),
  ];
  expect(readings(frames)).toEqual({
    Bytes: [NaN, 512, 0xffffff * 256],
    'Share of new bytes': [NaN, 50, 99.21875],
    Packets: [NaN, 3, NaN],
  });
});

test('RCCC credit and demand are read from requests, ACKs and control packets', () => {
  const frames = [
    request(100, { wants: 40 }),
    ack(100, { credit: 16, held: 0xffff }),
    control(Control.credit, 0, { back: true, payload: 32 << 8 }),
    control(Control.creditRequest, 0, { payload: 0x0700_0050 }),
  ];
  expect(readings(frames)).toEqual({ Wanted: [10_240, NaN, NaN, 20_480], Granted: [NaN, 4096, 8192, NaN] });
});

test('a plain ACK has no congestion state', () => {
  expect(readings([request(100), ack(100)])).toEqual({});
});
