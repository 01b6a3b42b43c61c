import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyseFrames } from '../../testing/analysis';
import { ack, nack, Nack, request, REQUEST_HEADER_BYTES, response } from '../../testing/uet-packets';

const range = (count, first = 0) => Array.from({ length: count }, (_, index) => first + index);
const requests = (count, first) => range(count, first).map((psn) => request(psn));
const ackFrames = ({ fields }, count) => range(count, 1).map((frame) => fields(frame).acked_in ?? null);

describe('acknowledgements', () => {
  test('a cumulative ACK covers its own PSN and all before it', () => {
    const analysis = analyseFrames([...requests(4, 100), ack(102)]);
    expect(ackFrames(analysis, 4)).toEqual([5, 5, 5, null]);
    expect(analysis.flows).toMatchObject([{ unacknowledged_packets: 1, completion_ns: null }]);
  });

  test('the named PSN and the SACK bits, from the least significant, add to it', () => {
    const frames = [...requests(6, 100), ack(105, { cumulative: 100, sack: [102, 0b101n] })];
    expect(ackFrames(analyseFrames(frames), 6)).toEqual([7, null, 7, null, 7, 7]);
  });

  test('an ACK that was overtaken takes nothing back', () => {
    const analysis = analyseFrames([...requests(3, 100), ack(102), ack(100, { sack: [100, 0n] })]);
    expect(ackFrames(analysis, 3)).toEqual([4, 4, 4]);
    expect(analysis.flows).toMatchObject([{ completion_ns: 6000, duration_ns: 8000, episodes: 0 }]);
  });

  test('a probe’s ACK covers packets but names none', () => {
    const analysis = analyseFrames([...requests(2, 100), ack(101, { cumulative: 100, probe: true })]);
    expect(ackFrames(analysis, 2)).toEqual([3, null]);
    expect(analysis.flows).toMatchObject([{ acks: 1, rtt_min_ns: null }]);
  });

  test('a response with an error code is counted, and still acknowledges', () => {
    const frames = [...requests(2, 100), ack(100, { ses: response(1) }), ack(101, { ses: response(0x1c) })];
    const { flows, fields } = analyseFrames(frames);
    expect(flows).toMatchObject([{ failed_responses: 1, unacknowledged_packets: 0 }]);
    expect([fields(3).failed, fields(4).failed]).toEqual([undefined, 1]);
  });

  test('each packet is acknowledged by the first ACK that covers it, from any start PSN', () => {
    const count = 100;
    const index = fc.integer({ min: -1, max: count });
    const anyAck = fc.record({ named: index, upTo: index, base: index, bits: fc.bigInt(0n, 2n ** 64n - 1n) });
    const anyStart = fc.oneof(fc.nat(), fc.constantFrom(2 ** 32 - 40, 2 ** 31 - 40));
    const covers = (at) => (each) =>
      at <= each.upTo || at === each.named || (at >= each.base && (each.bits >> BigInt(at - each.base)) & 1n);
    const property = fc.property(anyStart, fc.array(anyAck, { maxLength: 5 }), (start, acks) => {
      const replies = acks.map(({ named, upTo, base, bits }) =>
        ack(start + named, { cumulative: start + upTo, sack: [start + base, bits] }),
      );
      const { events } = analyseFrames([...requests(count, start), ...replies]).figures.model;
      const expected = range(count).map((at) => acks.findIndex(covers(at)));
      expect(range(count, 1).map((frame) => events.ackedIn.get(frame))).toEqual(
        expected.map((place) => (place < 0 ? 0 : count + 1 + place)),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe('sequence numbers', () => {
  test.each([2 ** 32 - 2, 2 ** 31 - 2])('PSNs run on from %d without a break', (start) => {
    const { flows, fields } = analyseFrames([...requests(4, start), ack(start + 3)]);
    expect(flows).toMatchObject([{ unique_packets: 4, reordered: 0, completion_ns: 8000 }]);
    expect(range(4, 1).map((frame) => fields(frame).relative_psn)).toEqual([0, 1, 2, 3]);
  });

  test('an overtaken first transmission is reordered; a retransmission is not', () => {
    const { flows, fields } = analyseFrames([
      request(100),
      request(104),
      request(101),
      request(102, { retx: true }),
    ]);
    expect(flows).toMatchObject([{ reordered: 1, reorder_depth: 3, retransmissions: 1, unique_packets: 4 }]);
    expect([fields(3).reordered, fields(4).reordered]).toEqual([1, undefined]);
  });

  test('a repeat without the flag counts its payload once and is no loss', () => {
    expect(analyseFrames([request(100), request(100), ack(100)]).flows).toMatchObject([
      { unique_packets: 1, payload_bytes: 100, retransmissions: 1, episodes: 0 },
    ]);
  });

  test('a capture that starts mid-flow may open with replies and with PSNs below its first', () => {
    const { flows } = analyseFrames([ack(90), request(101), request(99), ack(95), ack(101)]);
    expect(flows).toMatchObject([{ unique_packets: 2, acks: 3, episodes: 0, completion_ns: 6000 }]);
  });

  test('PSNs that jump by 2^31 are counted once each', () => {
    const psns = range(200).map((step) => (step % 2) * 2 ** 31 + step);
    const { flows } = analyseFrames(psns.flatMap((psn) => [request(psn), ack(psn)]));
    expect(flows).toMatchObject([{ unique_packets: 200, retransmissions: 0, unacknowledged_packets: 0 }]);
  });
});

describe('round-trip times', () => {
  test('a sample runs from a packet to the ACK that names it, less the service time', () => {
    const { flows, fields } = analyseFrames([
      request(100, { at: 0 }),
      request(101, { at: 100 }),
      ack(101, { at: 5100, nscc: { serviceUnits: 4 } }),
    ]);
    expect(flows).toMatchObject([{ rtt_min_ns: 4488, rtt_p50_ns: 4488, rtt_p99_ns: 4488 }]);
    expect(fields(3)).toMatchObject({ acks_frame: 2, rtt: 4488, ack_delay: 4488 });
  });

  test('percentiles are by nearest rank', () => {
    const frames = range(200).flatMap((step) => [
      request(step, { at: step * 10_000 }),
      ack(step, { at: step * 10_000 + 4200 - step }),
    ]);
    expect(analyseFrames(frames).flows).toMatchObject([
      { rtt_min_ns: 4001, rtt_p50_ns: 4100, rtt_p99_ns: 4198 },
    ]);
  });

  const resend = (entropy) => request(100, { retx: true, entropy });
  test.each([
    ['the one resend, when the ACK echoes the flag', [resend(2), ack(100, { retx: true, entropy: 2 })], 2000],
    [
      'the resend whose entropy is echoed',
      [resend(2), resend(3), ack(100, { retx: true, entropy: 2 })],
      4000,
    ],
    [
      'neither of two resends that look alike',
      [resend(2), resend(2), ack(100, { retx: true, entropy: 2 })],
      null,
    ],
    ['nothing, when the ACK of a resent packet lacks the flag', [resend(1), ack(100, { entropy: 1 })], null],
  ])('the sample is against %s', (_, frames, rtt) => {
    const { flows } = analyseFrames([request(100, { entropy: 1 }), ...frames], 'capture.point:sender');
    expect(flows).toMatchObject([{ rtt_min_ns: rtt }]);
  });
});

test('bytes are in flight from a packet’s departure until its ACK, NACK or resend', () => {
  const frames = [
    ...requests(3, 100),
    ack(100),
    nack(101, Nack.trimmed),
    request(101, { retx: true }),
    request(102, { retx: true }),
    ack(102, { retx: true }),
    request(102, { retx: true }),
  ];
  const { flows, fields } = analyseFrames(frames);
  const frameBytes = REQUEST_HEADER_BYTES + 100;
  expect(range(9, 1).map((frame) => fields(frame).bytes_in_flight / frameBytes)).toEqual([
    1, 2, 3, 2, 1, 2, 2, 0, 0,
  ]);
  expect(flows).toMatchObject([{ max_bytes_in_flight: 3 * frameBytes }]);
});

describe('time that runs backwards', () => {
  const analysis = analyseFrames([
    request(100, { at: 9000 }),
    nack(100, Nack.trimmed, { at: 7000 }),
    request(100, { at: 5000, retx: true }),
    ack(100, { at: 1000, retx: true }),
  ]);

  test('the flow spans its earliest to its latest packet', () => {
    expect(analysis.flows).toMatchObject([{ start_ns: '1700000000000001000', duration_ns: 8000 }]);
  });

  test('an interval that would be negative is unknown', () => {
    expect(analysis.flows).toMatchObject([{ completion_ns: null, rtt_min_ns: null }]);
    expect(analysis.episodes).toMatchObject([{ ack_frame: 4, recovery_ns: null, resend_after_ns: null }]);
    expect(analysis.messages()).toMatchObject([{ ack_frame: 4, completion_ns: null }]);
  });
});
