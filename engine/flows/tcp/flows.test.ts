import { describe, expect, test } from 'vitest';
import { analyse, analyseFrames } from '../../../testing/analysis';
import { ipFrame, pcapOf } from '../../../testing/packets';
import { handshake, segment } from '../../../testing/tcp-packets';
import { flowTracks } from '../../plots/tracks';

const MS = 1e6;
const run = (...segments) => analyseFrames(segments.flat().map(segment));
const data = (seq, ms, length = 100, more = {}) => ({ seq, data: length, ms, ...more });
const ack = (number, ms, more = {}) => ({ back: true, ack: number, ms, ...more });
const burst = (count, ms) => Array.from({ length: count }, (_, i) => data(1 + 100 * i, ms + i / 100));
const steps = ({ episodes }) =>
  episodes.map((one) => [
    one.cause,
    one.relative_psn,
    one.original_frame,
    one.retransmission_frame,
    one.ack_frame,
  ]);

function layerOf({ figures }, id, key, label) {
  const flow = figures.model.flow(id);
  const tracks = flowTracks(figures, flow, { startNs: 0, endNs: flow.endNs, pixels: 2000 });
  return tracks.find((track) => track.key === key).layers.find((layer) => layer.label.startsWith(label));
}

describe('flows', () => {
  test('a clean transfer gives its size, time, round trips and flight', () => {
    const close = [{ flags: 'FA', seq: 301, ms: 40 }, ack(302, 50, { flags: 'FA' })];
    expect(run(handshake(), burst(3, 20), ack(201, 30.01), ack(301, 32.02), close).flows).toMatchObject([
      {
        packets: 10,
        unique_packets: 3,
        payload_bytes: 300,
        completion_ns: 12.02 * MS,
        rtt_min_ns: 10 * MS,
        rtt_p99_ns: 12 * MS,
        max_bytes_in_flight: 300,
        acks: 2,
        retransmissions: 0,
        inferred_retransmissions: 0,
        unacknowledged_packets: 0,
        capture_point: 'sender',
        nacks: null,
        trims: null,
        messages: null,
      },
    ]);
  });

  test('a download is one flow from the server, handshake included', () => {
    const { flows } = run(handshake(), data(1, 21, 100, { back: true }), { ack: 101, ms: 21.01 });
    expect(flows).toMatchObject([
      {
        src: '10.0.0.2',
        src_id: 9000,
        packets: 5,
        payload_bytes: 100,
        capture_point: 'receiver',
        rtt_min_ns: null,
      },
    ]);
  });

  test('a response acknowledges its request, though it belongs to the other flow', () => {
    const result = run(handshake(), data(1, 20, 50), data(1, 31, 700, { back: true, ack: 51 }), {
      seq: 51,
      ack: 701,
      ms: 32,
    });
    expect(result.flows).toMatchObject([
      { payload_bytes: 50, completion_ns: 11 * MS, rtt_p50_ns: 11 * MS, acks: 1 },
      { payload_bytes: 700, packets: 2, completion_ns: 1 * MS },
    ]);
    expect(layerOf(result, 1, 'sequence', 'Cumulative').y).toContain(51);
    expect(layerOf(result, 1, 'in-flight', 'Sent').y.at(-1)).toBe(0);
  });

  test('a new SYN on the same ports starts another flow, and a repeated one does not', () => {
    const again = handshake({ bases: [5000, 9000] }).map((one) => ({ ...one, ms: one.ms + 100 }));
    const { flows } = run(
      handshake()[0],
      handshake(),
      data(1, 20),
      again,
      data(1, 120, 7, { bases: [5000, 9000] }),
    );
    expect(flows.map((flow) => [flow.payload_bytes, flow.retransmissions])).toEqual([
      [100, 0],
      [7, 0],
    ]);
  });

  test('what one direction cannot show is null', () => {
    expect(run(burst(2, 0), data(1, 300)).flows).toMatchObject([
      { retransmissions: 1, acks: null, completion_ns: null },
    ]);
    expect(steps(run(burst(2, 0), data(1, 300)))).toEqual([['unknown', 1, 1, 3, null]]);
    expect(run(ack(101, 0), ack(201, 1)).flows).toMatchObject([
      { src: '10.0.0.1', acks: 2, payload_bytes: null },
    ]);
  });

  test('keep-alives and window probes are not data', () => {
    const probes = [data(100, 1000, 1), ack(101, 1010, { window: 0 }), data(101, 2000, 1)];
    expect(run(handshake(), data(1, 20), ack(101, 30), probes).flows).toMatchObject([
      { data_packets: 1, payload_bytes: 100, retransmissions: 0, episodes: 0 },
    ]);
  });

  test('a segment quoted in an ICMP error is in no flow', () => {
    const sent = segment(data(1, 0));
    const error = ipFrame(1, [3, 4, 0, 0, 0, 0, 5, 0, ...sent.bytes.subarray(14)], { back: true });
    expect(analyseFrames([sent, error]).flows).toMatchObject([{ packets: 1, retransmissions: 0 }]);
  });

  test('in a tunnel the innermost transport counts', () => {
    const inner = segment(data(1, 0)).bytes;
    const vxlan = [0xc0, 0, 0x12, 0xb5, 0, 16 + inner.length, 0, 0, 8, 0, 0, 0, 0, 0, 7, 0, ...inner];
    expect(analyseFrames([ipFrame(17, vxlan, { from: 8, to: 9 })]).flows).toMatchObject([
      { transport: 'tcp', src: '10.0.0.1', payload_bytes: 100 },
    ]);
  });

  test('marks are counted at the receiver, and their echoes anywhere', () => {
    const opening = handshake().map((one, i) => ({ ...one, ms: [0, 0.01, 10][i] }));
    const { flows } = run(
      opening,
      data(1, 11, 100, { ce: true }),
      ack(101, 11.01, { flags: 'AE' }),
      data(101, 12),
    );
    expect(flows).toMatchObject([{ capture_point: 'receiver', ecn_marked: 1, ecn_echoes: 1 }]);
  });

  test('the receive window is plotted in bytes', () => {
    const result = run(handshake({ shift: 3 }), data(1, 20), ack(101, 30, { window: 500 }), data(101, 40));
    expect(new Set(layerOf(result, 1, 'Receive window', 'Advertised').y)).toEqual(new Set([1000, 4000]));
  });
});

describe('losses', () => {
  test('SACKs lead to a fast retransmit, and the ACK of resent bytes gives no round trip', () => {
    const sacks = [201, 301, 401].map((edge, i) => ack(1, 30.01 + i / 100, { sack: [101, edge] }));
    const result = run(handshake(), burst(4, 20), sacks, data(1, 30.1), ack(401, 45));
    expect(steps(result)).toEqual([['fast-retransmit', 1, 4, 11, 12]]);
    expect(result.episodes[0]).toMatchObject({ psn: 1001, recovery_ns: 14.9 * MS, cause_inferred: true });
    expect(result.flows).toMatchObject([{ retransmissions: 1, unique_packets: 4, rtt_p99_ns: 10 * MS }]);
  });

  test('silence means a timeout, also for the resends that follow it', () => {
    const result = run(
      handshake(),
      burst(2, 20),
      data(1, 220),
      data(1, 620),
      ack(101, 630),
      data(101, 630.1),
      ack(201, 640),
    );
    expect(steps(result)).toEqual([
      ['timeout', 1, 4, 6, 8],
      ['timeout', 1, 6, 7, 8],
      ['timeout', 101, 5, 9, 10],
    ]);
    expect(result.flows[0].rtt_min_ns).toBeNull();
  });

  test('a resend is spurious if its bytes were acknowledged, or a D-SACK says so later', () => {
    expect(steps(run(handshake(), data(1, 20), ack(101, 30), data(1, 220)))).toEqual([
      ['spurious', 1, 4, 6, null],
    ]);
    const late = [data(1, 20), data(1, 220), ack(101, 221), ack(101, 230, { sack: [1, 101] })];
    expect(steps(run(handshake(), late))).toEqual([['spurious', 1, 4, 5, 6]]);
  });

  test('past the loss, a late segment is an inferred resend and a prompt one was reordered', () => {
    const gap = (ms) =>
      run(handshake(), data(101, 20), ack(1, 20.01, { sack: [101, 201] }), data(1, ms), ack(201, ms + 0.01));
    expect(gap(30).flows).toMatchObject([
      { retransmissions: 0, inferred_retransmissions: 1, reordered: 0, payload_bytes: 200 },
    ]);
    expect(steps(gap(30))).toEqual([['fast-retransmit', 1, null, 6, 7]]);
    expect(gap(20.1).flows).toMatchObject([
      { inferred_retransmissions: 0, reordered: 1, reorder_depth: 200, episodes: 0 },
    ]);
  });

  test('at the receiver, a timeout that resends what had arrived was needless', () => {
    const opening = handshake().map((one, i) => ({ ...one, ms: [0, 0.01, 10][i] }));
    const resends = [data(101, 20), ack(1, 20.01), data(1, 220), data(101, 220.01), ack(201, 220.02)];
    expect(steps(run(opening, resends))).toEqual([
      ['timeout', 1, null, 6, 8],
      ['spurious', 101, 4, 7, 8],
    ]);
  });

  test('a copy made by the capture is a repeat, but no loss', () => {
    expect(run(handshake(), data(1, 20), data(1, 20.002), ack(101, 30)).flows).toMatchObject([
      { retransmissions: 1, episodes: 0, payload_bytes: 100 },
    ]);
  });

  test('an offloaded segment is resent in pieces, and pieces are resent as one', () => {
    const pieces = run(
      handshake(),
      data(1, 20, 30_000),
      ack(1001, 30, { sack: [2001, 30_001] }),
      data(1001, 31, 1000),
      ack(30_001, 41),
    );
    expect(steps(pieces)).toEqual([['fast-retransmit', 1001, 4, 6, 7]]);
    expect(pieces.flows).toMatchObject([
      { payload_bytes: 30_000, unique_packets: 1, completion_ns: 21 * MS },
    ]);
    expect(run(handshake(), burst(2, 20), data(1, 220, 250), ack(251, 230)).flows).toMatchObject([
      { payload_bytes: 250, retransmissions: 1, unacknowledged_packets: 0 },
    ]);
  });

  test.each([2 ** 32 - 150, 2 ** 31 - 150])('the first sequence number %d changes nothing', (base) => {
    const script = [...handshake(), ...burst(3, 20), ack(101, 30), data(101, 230), ack(301, 240)];
    const moved = run(script.map((one) => ({ ...one, bases: [base, 7] })));
    expect(moved.flows).toEqual(run(script).flows);
    expect(steps(moved)).toEqual([['timeout', 101, 5, 8, 9]]);
  });

  test('positions go on past 4 GiB', () => {
    const starts = Array.from({ length: 10 }, (_, i) => 1 + i * 2 ** 29);
    const last = starts.at(-1) + 100;
    const sent = starts.flatMap((seq, i) => [data(seq, 20 + 20 * i), ack(seq + 100, 30 + 20 * i)]);
    const result = run(handshake(), sent, data(last, 300), data(last, 600), ack(last + 100, 610));
    expect(result.flows).toMatchObject([
      { payload_bytes: 1100, retransmissions: 1, unacknowledged_packets: 0 },
    ]);
    expect(result.episodes).toMatchObject([{ relative_psn: last }]);
    expect(Math.max(...layerOf(result, 1, 'sequence', 'Cumulative').y)).toBe(last + 100);
  });

  test('the snapshot length changes no figure', () => {
    const frames = [...handshake(), ...burst(3, 20), data(1, 220), ack(301, 230)].map(segment);
    expect(analyse(pcapOf(frames, { snapLength: 54 })).flows).toEqual(analyseFrames(frames).flows);
  });
});
