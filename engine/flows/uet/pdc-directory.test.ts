import { describe, expect, test } from 'vitest';
import { analyseFrames } from '../../../testing/analysis';
import {
  ack,
  control,
  Control,
  nack,
  Nack,
  read,
  readData,
  request,
  stub,
} from '../../../testing/uet-packets';

const FAR = 5_000_000;
const life = (start, options = {}) => [
  request(start, { start, ...options }),
  ack(start, options),
  control(Control.close, start + 1, options),
  ack(start + 1, options),
];
const packetCounts = (frames) => analyseFrames(frames).flows.map((flow) => flow.packets);

describe('opening', () => {
  test('SYN packets, later packets and replies are one flow, whatever their entropy values', () => {
    const { flows } = analyseFrames([
      request(100, { start: 100, entropy: 1 }),
      request(101, { start: 100, entropy: 4793 }),
      ack(101, { entropy: 4793 }),
      request(102, { entropy: 65_535 }),
      ack(102, { entropy: 65_535 }),
    ]);
    expect(flows).toMatchObject([
      { transport: 'uet', mode: 'RUD', src: '10.0.0.1', dst: '10.0.0.2', src_id: 33, dst_id: 66, dscp: 10 },
    ]);
    expect(flows[0]).toMatchObject({
      packets: 5,
      unique_packets: 3,
      payload_bytes: 300,
      entropy_values: 3,
      acks: 2,
    });
    expect(flows[0]).toMatchObject({
      start_ns: '1700000000000000000',
      duration_ns: 8000,
      completion_ns: 8000,
    });
  });

  test('PSNs count from the start PSN even if its packet is not the first seen', () => {
    const { fields } = analyseFrames([request(103, { start: 100 }), request(100, { start: 100 })]);
    expect([fields(1).relative_psn, fields(2).relative_psn]).toEqual([3, 0]);
  });

  test('a SYN packet that arrives after the SYN phase joins its flow', () => {
    expect(packetCounts([request(105), ack(105, { cumulative: 99 }), request(100, { start: 100 })])).toEqual([
      3,
    ]);
  });

  test('the peer’s id is unknown until a packet gives it', () => {
    const frames = [request(100, { start: 100 }), nack(100, Nack.noPdc, { pdcs: [33, 0] })];
    expect(analyseFrames(frames).flows).toMatchObject([{ dst_id: null, nacks: 1, trim_nacks: 0 }]);
  });

  test('the NACK of a trimmed SYN packet finds its flow without the receiver’s id', () => {
    const { flows, episodes } = analyseFrames([
      stub(100, { start: 100 }),
      nack(100, Nack.trimmed, { pdcs: [33, 0] }),
      request(100, { start: 100, retx: true }),
      ack(100, { retx: true }),
    ]);
    expect(flows).toMatchObject([{ dst_id: 66 }]);
    expect(episodes).toMatchObject([{ trim_frame: 1, nack_frame: 2, retransmission_frame: 3, ack_frame: 4 }]);
  });

  test('a PDC told to take another start PSN stays one flow', () => {
    const { flows } = analyseFrames([
      request(100, { start: 100 }),
      request(101, { start: 100 }),
      nack(100, Nack.newStart, { payload: FAR }),
      request(FAR, { start: FAR, retx: true }),
      nack(101, Nack.newStart, { payload: FAR }),
      request(FAR + 1, { start: FAR, retx: true }),
      ack(FAR + 1, { retx: true }),
    ]);
    expect(flows).toMatchObject([{ packets: 7, unique_packets: 2, nacks: 2, unacknowledged_packets: 0 }]);
  });

  test('equal ids on other hosts, and other ids on the same hosts, are other flows', () => {
    expect(packetCounts([...life(100), ...life(100, { from: 3 }), ...life(100, { pdcs: [34, 67] })])).toEqual(
      [4, 4, 4],
    );
  });
});

describe('closing and reuse', () => {
  test('a close takes a PSN but is no data, and completion does not wait for it', () => {
    expect(analyseFrames(life(100)).flows).toMatchObject([
      { unique_packets: 1, acks: 2, completion_ns: 2000 },
    ]);
  });

  test.each([
    ['a new start PSN after a close', [...life(100), ...life(FAR)], [4, 4]],
    ['the same start PSN after a close', [...life(100), ...life(100)], [4, 4]],
    ['a new start PSN with the close unseen', [...life(100).slice(0, 2), ...life(FAR)], [2, 4]],
    ['a distant PSN after a close, with the SYN unseen', [...life(100), request(FAR), ack(FAR)], [4, 2]],
    ['another id at the receiver', [request(100), request(101, { pdcs: [33, 67] })], [1, 1]],
  ])('%s starts a new flow', (_, frames, counts) => {
    expect(packetCounts(frames)).toEqual(counts);
  });

  test('a straggler goes to the life whose PSNs are nearer', () => {
    expect(packetCounts([...life(100), request(FAR, { start: FAR }), ack(100), ack(FAR)])).toEqual([5, 2]);
  });

  test('a gap in the capture does not split an open PDC', () => {
    expect(packetCounts([request(100), ack(100), request(FAR), ack(FAR)])).toEqual([4]);
  });

  test('the NACK of a repeated close is no loss', () => {
    const frames = [...life(100), nack(101, Nack.badPdc, { pdcs: [33, 0] })];
    expect(analyseFrames(frames).flows).toMatchObject([{ nacks: 1, episodes: 0 }]);
  });

  test('the target’s close request and its ACK belong to the flow that they are about', () => {
    const [data, reply, ...close] = life(100);
    const asking = [control(Control.closeRequest, 100, { back: true }), ack(100, { back: false })];
    expect(analyseFrames([data, reply, ...asking, ...close]).flows).toMatchObject([{ packets: 6, acks: 2 }]);
  });

  test('control packets that take no PSN make neither gaps nor retransmissions', () => {
    const { flows } = analyseFrames([
      request(FAR, { start: FAR }),
      control(Control.ackRequest, FAR),
      control(Control.probe, 0),
      control(Control.credit, 0, { back: true }),
      ack(FAR),
    ]);
    expect(flows).toMatchObject([{ packets: 5, unique_packets: 1, retransmissions: 0, episodes: 0 }]);
  });
});

describe('the return PSN space', () => {
  const frames = [
    request(100, { start: 100, ses: read({ id: 9, bytes: 1500 }) }),
    ack(100),
    request(101, { back: true, ses: readData({ id: 9, bytes: 476, offset: 1024, length: 1500 }) }),
    request(100, { back: true, ses: readData({ id: 9, bytes: 1024, length: 1500 }) }),
    ack(100, { back: false, cumulative: 101 }),
  ];

  test('read data is a flow of its own, and equal PSNs in the two directions are unrelated', () => {
    expect(analyseFrames(frames).flows).toMatchObject([
      { src: '10.0.0.1', src_id: 33, unique_packets: 1, payload_bytes: 0, retransmissions: 0, acks: 1 },
      { src: '10.0.0.2', src_id: 66, unique_packets: 2, payload_bytes: 1500, retransmissions: 0, acks: 1 },
    ]);
  });

  test('it counts from the PDC’s start PSN, and its data forms the read’s message', () => {
    const { fields, messages } = analyseFrames(frames);
    expect(fields(3).relative_psn).toBe(1);
    expect(messages(1)).toMatchObject([
      { operation: 'READ', length_bytes: 1500, seen_bytes: 0, whole: true },
    ]);
    expect(messages(2)).toMatchObject([{ message_id: 9, seen_bytes: 1500, whole: true, ack_frame: 5 }]);
  });
});
