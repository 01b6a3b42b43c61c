import { describe, expect, test } from 'vitest';
import { analyseFrames, stepsOf } from '../../../testing/analysis';
import { zeros } from '../../../testing/packets';
import { nack, Nack, rudi, rudiResponse, uetFrame, uud, write } from '../../../testing/uet-packets';

describe('RUDI', () => {
  test('responses are matched by id, and gaps or disorder among ids mean nothing', () => {
    const { flows, fields } = analyseFrames([
      rudi(900),
      rudi(5),
      rudi(77),
      rudiResponse(5),
      rudiResponse(900),
    ]);
    expect(flows).toMatchObject([
      {
        mode: 'RUDI',
        src_id: null,
        unique_packets: 3,
        acks: 2,
        unacknowledged_packets: 1,
        episodes: 0,
        reordered: null,
      },
    ]);
    expect([1, 2, 3].map((frame) => fields(frame).acked_in)).toEqual([5, 4, undefined]);
  });

  test('an id that was answered is free for new data', () => {
    const { flows } = analyseFrames([rudi(5), rudiResponse(5), rudi(5), rudiResponse(5)]);
    expect(flows).toMatchObject([{ unique_packets: 2, retransmissions: 0, completion_ns: 6000 }]);
  });

  test('a trim is an episode under the packet’s id', () => {
    const ses = write({ bytes: 1024 });
    const { episodes } = analyseFrames([
      rudi(0xf000_0000, { ses, cutTo: 128, dscp: 11 }),
      nack(0xf000_0000, Nack.trimmed, { rudi: true }),
      rudi(0xf000_0000, { ses, retx: true }),
      rudiResponse(0xf000_0000, { retx: true }),
    ]);
    expect(episodes.map(stepsOf)).toEqual([['trim', 1, 2, 3, 4]]);
    expect(episodes[0].psn).toBe(0xf000_0000);
  });

  test('a resend is a timeout, as there is no SACK to show a hole', () => {
    const frames = [rudi(1), rudi(2), rudiResponse(2, { at: 9000 }), rudi(1, { retx: true })];
    expect(analyseFrames(frames).episodes).toMatchObject([{ cause: 'timeout' }]);
  });

  test('a message id is reused once its message is whole', () => {
    const halves = [write({ bytes: 1024, offset: 1024 }), write({ bytes: 1024, length: 2048 })];
    const frames = [...halves, ...halves].map((ses, id) => rudi(id, { ses }));
    expect(analyseFrames(frames).messages()).toMatchObject([{ whole: true }, { whole: true }]);
  });
});

test('UUD is one flow for a pair of hosts, with nothing known about delivery', () => {
  expect(analyseFrames([uud({ entropy: 1 }), uud({ entropy: 2 })]).flows).toMatchObject([
    {
      mode: 'UUD',
      unique_packets: 2,
      payload_bytes: 200,
      messages: 2,
      acks: null,
      retransmissions: null,
      episodes: null,
    },
  ]);
});

test('encrypted packets show their entropy values and marks, but not their data', () => {
  const encrypted = (options) => uetFrame([0x08, 0, 0, 9, ...zeros(60)], options);
  expect(analyseFrames([encrypted({ entropy: 1, ce: true }), encrypted({ entropy: 2 })]).flows).toMatchObject(
    [{ mode: 'TSS', src_id: 9, entropy_values: 2, ecn_marked: 1, unique_packets: null, payload_bytes: null }],
  );
});

test('a packet of an unknown PDS type is in no flow, and a notice says so', () => {
  const { flows, summary } = analyseFrames([uetFrame([0xf8, ...zeros(20)], {})]);
  expect(flows).toEqual([]);
  expect(summary.notices).toMatchObject([{ severity: 'note', message: expect.stringContaining('left out') }]);
});
