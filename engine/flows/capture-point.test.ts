import { describe, expect, test } from 'vitest';
import { analyseFrames } from '../../testing/analysis';
import { ack, nack, Nack, request } from '../../testing/uet-packets';

const exchange = (ackNs, data = {}, reply = {}) => [
  request(100, { at: 0, ...data }),
  ack(100, { at: ackNs, ...reply }),
];
const ROUTED = { ttl: 61 };

describe('the guess', () => {
  test.each([
    ['sender', 'ACKs take a round trip', exchange(5000, {}, ROUTED)],
    ['sender', 'replies echo marks that the data lacks', exchange(800, {}, { m: true })],
    ['sender', 'only NACKs come, for whole packets', [request(100), nack(100, Nack.trimmed)]],
    ['receiver', 'ACKs follow at once', exchange(200, ROUTED)],
    ['receiver', 'the delay is all service time', exchange(5200, {}, { nscc: { serviceUnits: 40 } })],
    ['receiver', 'slow ACKs have passed no router and the data has', exchange(30_000, ROUTED)],
    [
      'fabric',
      'marked data waits for routed ACKs',
      exchange(3000, { ce: true, ...ROUTED }, { m: true, ...ROUTED }),
    ],
    ['fabric', 'routed data has no replies', [request(100, ROUTED)]],
    ['unknown', 'nothing shows a distance', [request(100)]],
  ])('is %s when %s', (point, _, frames) => {
    expect(analyseFrames(frames).flows).toMatchObject([{ capture_point: point }]);
  });

  test('a flow with no evidence follows the other flows of its host', () => {
    const { flows } = analyseFrames([
      ...exchange(5000),
      request(7, { to: 3 }),
      request(7, { from: 4, to: 1 }),
    ]);
    expect(flows.map((flow) => flow.capture_point)).toEqual(['sender', 'sender', 'receiver']);
  });

  test('a setting replaces it', () => {
    const { flows, summary } = analyseFrames(exchange(200), 'capture.point:sender');
    expect(flows).toMatchObject([{ capture_point: 'sender', rtt_min_ns: 200 }]);
    expect(summary).toMatchObject({ capture_point_guessed: false, capture_points: { sender: 1 } });
  });
});

describe('what cannot be seen is null, never zero', () => {
  test('marks and trims at the sender, which sees their echoes', () => {
    expect(analyseFrames(exchange(5000, {}, { m: true })).flows).toMatchObject([
      { trims: null, ecn_marked: null, ecn_echoes: 1, trim_nacks: 0, rtt_min_ns: 5000 },
    ]);
  });

  test('round trips and bytes in flight at the receiver', () => {
    const { flows, fields } = analyseFrames(exchange(200, { ce: true }, { m: true }));
    expect(flows).toMatchObject([
      { trims: 0, ecn_marked: 1, rtt_min_ns: null, rtt_p99_ns: null, max_bytes_in_flight: null },
    ]);
    expect(fields(1)).toMatchObject({ ecn_marked: 1 });
    expect(fields(2)).toMatchObject({ ack_delay: 200, ecn_echo: 1 });
    expect(fields(2)).not.toHaveProperty('rtt');
    expect(fields(2)).not.toHaveProperty('bytes_in_flight');
  });

  const ofReplies = ['acks', 'nacks', 'trim_nacks', 'ecn_echoes', 'failed_responses', 'recovering_ns'];
  const ofData = [
    'unique_packets',
    'payload_bytes',
    'retransmissions',
    'trims',
    'ecn_marked',
    'entropy_values',
  ];
  const ofBoth = ['completion_ns', 'rtt_min_ns', 'unacknowledged_packets', 'max_bytes_in_flight'];
  const nulls = (...keys) => Object.fromEntries(keys.map((key) => [key, null]));

  test.each(['auto', 'sender', 'receiver', 'fabric'])(
    'the missing direction, at capture point %s',
    (point) => {
      const flowOf = (frames) => analyseFrames(frames, `capture.point:${point}`).flows[0];
      expect(flowOf([request(100), request(101)])).toMatchObject({
        unique_packets: 2,
        ...nulls(...ofReplies, ...ofBoth),
      });
      expect(flowOf([ack(100), nack(101, Nack.trimmed)])).toMatchObject({
        acks: 1,
        trim_nacks: 1,
        ...nulls(...ofData, ...ofBoth, 'reordered', 'messages', 'goodput_bps'),
      });
    },
  );

  test('but silence is zero where the capture holds other packets of that direction', () => {
    const { flows } = analyseFrames([...exchange(5000), request(7, { pdcs: [34, 67] })]);
    expect(flows[1]).toMatchObject({ acks: 0, unacknowledged_packets: 1 });
  });
});

test('inside the fabric a round trip is the sum of those to the two ends', () => {
  const frames = [...exchange(3000, ROUTED, ROUTED), request(101, { at: 5500, cleared: 100, ...ROUTED })];
  expect(analyseFrames(frames).flows).toMatchObject([{ capture_point: 'fabric', rtt_min_ns: 5500 }]);
});
