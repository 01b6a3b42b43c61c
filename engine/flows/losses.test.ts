import { describe, expect, test } from 'vitest';
import { analyseFrames, stepsOf } from '../../testing/analysis';
import { ack, nack, Nack, Pds, request, stub } from '../../testing/uet-packets';

const retx = true;
const episodeSteps = (frames, ...settings) => analyseFrames(frames, ...settings).episodes.map(stepsOf);

describe('trims', () => {
  const recovery = [request(100, { retx, entropy: 2 }), ack(100, { retx, entropy: 2 })];

  test('at the receiver an episode runs from the stub to the ACK', () => {
    const { episodes, flows } = analyseFrames([stub(100), nack(100, Nack.trimmed), ...recovery]);
    expect(episodes.map(stepsOf)).toEqual([['trim', 1, 2, 3, 4]]);
    expect(episodes).toMatchObject([
      { psn: 100, recovery_ns: 6000, original_frame: null, nack_code: 'TRIMMED' },
    ]);
    expect(flows).toMatchObject([
      { trims: 1, trim_nacks: 1, retransmissions: 1, unique_packets: 1, recovering_ns: 6000 },
    ]);
  });

  test('at the sender it starts with the NACK and knows the original', () => {
    const { episodes } = analyseFrames([request(100), nack(100, Nack.lastHop), ...recovery]);
    expect(episodes.map(stepsOf)).toEqual([['trim-last-hop', null, 2, 3, 4]]);
    expect(episodes).toMatchObject([
      { original_frame: 1, recovery_ns: 4000, resend_after_ns: 4000, cause_inferred: false },
    ]);
  });

  test('a packet trimmed twice has two episodes, which share their ACK', () => {
    const first = [stub(100), nack(100, Nack.trimmed)];
    const second = [stub(100, { retx, entropy: 7 }), nack(100, Nack.lastHop, { retx, entropy: 7 })];
    const { episodes, flows } = analyseFrames([...first, ...second, ...recovery]);
    expect(episodes.map(stepsOf)).toEqual([
      ['trim', 1, 2, 3, 6],
      ['trim-last-hop', 3, 4, 5, 6],
    ]);
    expect(flows).toMatchObject([{ trims: 2, retransmissions: 2, unique_packets: 1, recovering_ns: 10_000 }]);
  });

  test.each([
    ['cumulatively', ack(101)],
    ['by a SACK bit', ack(101, { cumulative: 98, sack: [100, 1n] })],
  ])('an ACK for another packet ends the episode %s', (_, reply) => {
    expect(episodeSteps([stub(100), nack(100, Nack.trimmed), recovery[0], reply])).toEqual([
      ['trim', 1, 2, 3, 4],
    ]);
  });

  test.each([
    ['the capture ends', [stub(100), nack(100, Nack.trimmed)], ['trim', 1, 2, null, null]],
    ['the capture starts late', [nack(100, Nack.trimmed), ...recovery], ['trim', null, 1, 2, 3]],
    ['the NACK takes another path', [stub(100), ...recovery], ['trim', 1, null, 2, 3]],
    [
      'the resend takes another path',
      [stub(100), nack(100, Nack.trimmed), recovery[1]],
      ['trim', 1, 2, null, 3],
    ],
  ])('a step is null when %s', (_, frames, steps) => {
    expect(episodeSteps(frames)).toEqual([steps]);
  });

  test('seen from both sides of the switch, a packet and its stub are one loss', () => {
    const trimmed = (options) => [
      request(100, options),
      stub(100, options),
      nack(100, Nack.trimmed, options),
    ];
    const { episodes } = analyseFrames([...trimmed({}), ...trimmed({ retx, entropy: 7 }), ...recovery]);
    expect(episodes.map((episode) => [episode.original_frame, ...stepsOf(episode)])).toEqual([
      [1, 'trim', 2, 3, 4, 8],
      [4, 'trim', 5, 6, 7, 8],
    ]);
  });

  test('an endpoint that never echoes the resend flag still has its NACKs matched', () => {
    const frames = [stub(100), nack(100, Nack.trimmed), stub(100, { retx }), nack(100, Nack.trimmed)];
    expect(episodeSteps([...frames, request(100, { retx }), ack(100)])).toEqual([
      ['trim', 1, 2, 3, 6],
      ['trim', 3, 4, 5, 6],
    ]);
  });

  test('each step’s fields link to the frames of the others', () => {
    const { fields } = analyseFrames([request(100), nack(100, Nack.lastHop), ...recovery]);
    const links = { 'episode.original': 1, 'episode.nack': 2, 'episode.retransmission': 3, 'episode.ack': 4 };
    for (const frame of [1, 2, 3, 4]) {
      expect(fields(frame)).toMatchObject({
        episode: 'trim-last-hop',
        'episode.recovery_time': 4000,
        ...links,
      });
    }
    expect(fields(1)).toMatchObject({ trimmed_later: 1, trimmed_last_hop: 1, acked_in: 4, entropy: 50_000 });
    expect(fields(2)).toMatchObject({ nacks_frame: 1 });
    expect(fields(3)).toMatchObject({
      retransmission: 1,
      retransmission_of: 1,
      acked_in: 4,
      payload_bytes: 100,
    });
    expect(fields(4)).toMatchObject({ acks_frame: 3, rtt: 2000 });
  });
});

test('a NACK that is not about trimming is an episode with its code', () => {
  const frames = [request(100), nack(100, Nack.noBuffer), request(100, { retx }), ack(100, { retx })];
  const { episodes, flows } = analyseFrames(frames);
  expect(episodes).toMatchObject([{ cause: 'nak', nack_code: 'NO_PKT_BUFFER', ack_frame: 4 }]);
  expect(flows).toMatchObject([{ nacks: 1, trim_nacks: 0 }]);
});

describe('losses with no NACK', () => {
  const hole = [request(100, { at: 0 }), request(101, { at: 100 }), ack(101, { at: 5100, cumulative: 99 })];
  const resentAt = (at) => [request(100, { at, retx }), ack(100, { at: at + 5000, retx, cumulative: 101 })];

  test('a resend after a long silence is a timeout, and says how long', () => {
    const { episodes, fields } = analyseFrames([...hole, ...resentAt(100_000)]);
    expect(episodes.map(stepsOf)).toEqual([['timeout', null, null, 4, 5]]);
    expect(episodes).toMatchObject([{ resend_after_ns: 100_000, recovery_ns: 5000, cause_inferred: true }]);
    expect(fields(1)).toMatchObject({ lost: 1, episode: 'timeout' });
  });

  test('a resend soon after a later packet’s ACK fills a SACK hole', () => {
    expect(episodeSteps([...hole, ...resentAt(5200)])).toEqual([['sack-hole', null, null, 4, 5]]);
  });

  test('a sender that was idle before is not thought far away', () => {
    const idle = [request(99, { at: 0 }), ack(99, { at: 5000 })];
    const late = [request(100, { at: 90_000, cleared: 99 }), request(101), ack(101, { cumulative: 99 })];
    expect(episodeSteps([...idle, ...late, ...resentAt(190_000)])).toEqual([['timeout', null, null, 6, 7]]);
  });

  test('at the receiver a resend can be a PSN’s first appearance, and its wait is no round trip', () => {
    const frames = [99, 101].flatMap((psn) => [
      request(psn, { at: psn }),
      ack(psn, { at: psn + 1, cumulative: 99 }),
    ]);
    const resend = [request(100, { at: 100_000, retx, cleared: 99 }), ack(100, { at: 100_100, retx })];
    const { episodes } = analyseFrames([...frames, ...resend]);
    expect(episodes).toMatchObject([{ cause: 'timeout', original_frame: null, resend_after_ns: null }]);
  });

  test('a resend of what was already acknowledged is spurious, and its original was not lost', () => {
    const frames = [
      request(100),
      request(101),
      ack(101),
      request(100, { retx }),
      ack(100, { retx, cumulative: 101 }),
    ];
    const { episodes, fields, entropy } = analyseFrames(frames);
    expect(episodes.map(stepsOf)).toEqual([['spurious', null, null, 4, 5]]);
    expect(fields(4)).toMatchObject({ spurious_retransmission: 1 });
    expect(fields(1).lost).toBeUndefined();
    expect(entropy()).toMatchObject([{ losses: 0 }]);
  });

  test('a resend is spurious when the original’s own ACK comes after all', () => {
    const frames = [
      request(100, { entropy: 1 }),
      request(100, { retx, entropy: 2 }),
      ack(100, { entropy: 1 }),
    ];
    expect(episodeSteps(frames, 'capture.point:sender')).toEqual([['spurious', null, null, 2, 3]]);
  });

  test.each([
    ['without the replies', [request(100), request(100, { retx })], 'capture.point:sender'],
    ['inside the fabric', [...hole, ...resentAt(100_000)], 'capture.point:fabric'],
  ])('the cause is unknown %s, as a NACK may have gone unseen', (_, frames, setting) => {
    expect(analyseFrames(frames, setting).episodes).toMatchObject([{ cause: 'unknown' }]);
  });
});

describe('go-back-N', () => {
  const rod = (psns, options = {}) => psns.map((psn) => request(psn, { type: Pds.rod, ...options }));
  const early = (psn, expected, options = {}) =>
    nack(psn, Nack.outOfOrder, { payload: expected, ...options });

  test('a rewind is one episode, however many NACKs and resends it has', () => {
    const { episodes, flows } = analyseFrames([
      ...rod([100, 101, 102, 103]),
      ack(100),
      early(102, 101),
      ...rod([101], { retx }),
      early(103, 101),
      ...rod([102, 103], { retx }),
      ack(103, { retx }),
    ]);
    expect(episodes.map(stepsOf)).toEqual([['nak', null, 6, 7, 11]]);
    expect(episodes).toMatchObject([
      { psn: 101, original_frame: 2, resent_packets: 3, nack_code: 'ROD_OOO' },
    ]);
    expect(flows).toMatchObject([{ mode: 'ROD', nacks: 2, retransmissions: 3, unique_packets: 4 }]);
  });

  test('losing the resend makes a second rewind', () => {
    const again = rod([100, 101], { retx });
    const frames = [...rod([100, 101]), early(101, 100), ...again, early(101, 100, { retx }), ...again];
    expect(episodeSteps([...frames, ack(101, { retx })])).toEqual([
      ['nak', null, 3, 4, 9],
      ['nak', null, 6, 7, 9],
    ]);
  });

  test('a trim and the NACKs of the packets behind it are one episode', () => {
    const frames = [stub(100, { type: Pds.rod }), nack(100, Nack.trimmed), ...rod([101]), early(101, 100)];
    const { episodes } = analyseFrames([...frames, ...rod([100, 101], { retx }), ack(101, { retx })]);
    expect(episodes.map(stepsOf)).toEqual([['trim', 1, 2, 5, 7]]);
    expect(episodes).toMatchObject([{ resent_packets: 2 }]);
  });

  test('a timeout resends all that is outstanding in one episode', () => {
    const frames = [...rod([100, 101, 102]), ...rod([100, 101, 102], { retx }), ack(102, { retx })];
    expect(analyseFrames(frames).episodes).toMatchObject([{ cause: 'timeout', psn: 100, resent_packets: 3 }]);
  });

  test('a later timeout is another episode, though no new data came between', () => {
    const frames = [...rod([100, 101]), early(101, 100), ...rod([100, 101], { retx }), ack(100, { retx })];
    const { episodes } = analyseFrames([...frames, ...rod([101], { retx }), ack(101, { retx })]);
    expect(episodes).toMatchObject([
      { psn: 100, resent_packets: 2 },
      { psn: 101, cause: 'timeout' },
    ]);
  });
});
