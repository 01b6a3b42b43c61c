import { describe, expect, test } from 'vitest';
import { analyse, analyseFrames } from '../../testing/analysis';
import { pcapOf } from '../../testing/packets';
import { ack, nack, Nack, request, stub, write } from '../../testing/uet-packets';

const AT_RECEIVER = 'capture.point:receiver';
const long = (psn, options = {}) => request(psn, { ses: write({ bytes: 1024 }), ...options });
const delivered = (count, options = {}) =>
  Array.from({ length: count }, (_, psn) => [
    long(psn, options),
    ack(psn, { native: options.native }),
  ]).flat();
const learned = (dscp, lastHop = false) => ({ dscp, last_hop: lastHop, learned: true });

describe.each([
  ['over UDP, with the IP length rewritten', {}],
  ['over UDP, with the IP length stale', { stale: true }],
  ['over IP, with the IP length rewritten', { native: true }],
  ['over IP, with the IP length stale', { native: true, stale: true }],
])('%s', (_, options) => {
  const frames = [...delivered(2, options), stub(2, options)];

  test.each([65_535, 128, 96])(
    'a stub is a trim and a whole packet is not, at snapshot length %d',
    (snapLength) => {
      const { flows, summary } = analyse(pcapOf(frames, { snapLength }), AT_RECEIVER);
      expect(flows).toMatchObject([{ trims: 1, unique_packets: 2, payload_bytes: 2048 }]);
      expect(summary).toMatchObject({ trimmed_dscps: [learned(11)], mirror_cut_dscps: [] });
    },
  );

  test('a stub that keeps only the PDS header is a trim', () => {
    const { flows } = analyseFrames(
      [...delivered(2, options), stub(2, { ...options, cutTo: 60 })],
      AT_RECEIVER,
    );
    expect(flows).toMatchObject([{ trims: 1, unique_packets: 2 }]);
  });
});

describe('a mirror port that cuts packets', () => {
  const cut = { cutTo: 128, stale: true };

  test('is no trimming when the packets are acknowledged', () => {
    const { flows, summary, episodes } = analyseFrames(delivered(3, cut), AT_RECEIVER);
    expect(flows).toMatchObject([{ trims: 0, unique_packets: 3, payload_bytes: 3072 }]);
    expect(summary).toMatchObject({ trimmed_dscps: [], mirror_cut_dscps: [10] });
    expect(episodes).toEqual([]);
  });

  test('is no trimming when all are cut alike and none is resent, with no reply in view', () => {
    const frames = Array.from({ length: 20 }, (_, psn) => long(psn, cut));
    expect(analyseFrames(frames, AT_RECEIVER).flows).toMatchObject([{ trims: 0, unique_packets: 20 }]);
  });

  test('is not inferred from a cumulative ACK, as a stub’s resend may have taken another path', () => {
    const frames = [stub(1, cut), ack(2)];
    expect(analyseFrames(frames, 'capture.point:fabric').flows).toMatchObject([{ trims: 1 }]);
  });

  test('does not hide the real trims', () => {
    const frames = [...delivered(3, cut), stub(3, cut), nack(3, Nack.trimmed)];
    const { flows, summary } = analyseFrames(frames, AT_RECEIVER);
    expect(flows).toMatchObject([{ trims: 1, unique_packets: 3 }]);
    expect(summary).toMatchObject({ trimmed_dscps: [learned(11)], mirror_cut_dscps: [10] });
  });
});

describe('codepoints', () => {
  test('the NACK code tells the last hop’s DSCP, which then names trims that have no NACK', () => {
    const frames = [
      stub(1),
      nack(1, Nack.trimmed),
      stub(2, { dscp: 21 }),
      nack(2, Nack.lastHop),
      stub(3, { dscp: 21 }),
    ];
    const { summary, episodes, fields } = analyseFrames(frames);
    expect(summary.trimmed_dscps).toEqual([learned(11), learned(21, true)]);
    expect(episodes.map(({ cause }) => cause)).toEqual(['trim', 'trim-last-hop', 'trim-last-hop']);
    expect(fields(5)).toMatchObject({ trimmed: 1, trimmed_last_hop: 1 });
  });

  test('a short packet that was only re-marked is a trim, even before its DSCP is learned', () => {
    const { flows } = analyseFrames(
      [request(1, { dscp: 11, ses: write({ bytes: 8 }) }), stub(2)],
      AT_RECEIVER,
    );
    expect(flows).toMatchObject([{ trims: 2, unique_packets: 0 }]);
  });

  test('a trim NACK alone teaches the DSCP of a re-marked packet', () => {
    const frames = [...delivered(1), request(1, { dscp: 11 }), nack(1, Nack.trimmed)];
    expect(analyseFrames(frames).summary.trimmed_dscps).toEqual([learned(11)]);
  });

  test('the DSCP of packets that are trimmed further on is not a trimmed one', () => {
    const { summary, flows } = analyseFrames([...delivered(1), request(1), nack(1, Nack.trimmed)]);
    expect(summary.trimmed_dscps).toEqual([]);
    expect(flows).toMatchObject([{ capture_point: 'sender', trims: null, trim_nacks: 1 }]);
  });

  test('given DSCPs make a trim without other evidence', () => {
    const frames = [request(1, { dscp: 8 }), request(2, { dscp: 16 }), request(3)];
    const { summary, episodes } = analyseFrames(frames, 'trim.dscp:8', 'trim.last_hop_dscp:16');
    expect(episodes.map(({ cause }) => cause)).toEqual(['trim', 'trim-last-hop']);
    expect(summary.trimmed_dscps).toEqual([
      { dscp: 8, last_hop: false, learned: false },
      { dscp: 16, last_hop: true, learned: false },
    ]);
  });

  test('a given DSCP is not overruled as a mirror’s cut', () => {
    const frames = delivered(3, { cutTo: 128, stale: true });
    expect(analyseFrames(frames, 'trim.dscp:10', AT_RECEIVER).flows).toMatchObject([{ trims: 3 }]);
  });
});

test('a trimmed ACK acknowledges nothing', () => {
  const frames = [request(1), ack(1, { ses: write({ bytes: 1024 }), cutTo: 128 })];
  expect(analyseFrames(frames).flows).toMatchObject([{ acks: 0, unacknowledged_packets: 1 }]);
});
