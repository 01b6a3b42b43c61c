import fc from 'fast-check';
import { expect, test } from 'vitest';
import { samplePath } from '../../../testing/command';
import { describeWith, tshark } from '../../../testing/outside';
import { anyScenario, simulate, stampedWith } from '../../../testing/scenarios';
import { SAMPLE_SCENARIOS } from '../../scenarios';
import { DEFAULT_WIRE } from '../scenario';
import { STAMPS } from '.';
import { packBits } from './stamp';

const hex = (bytes) => Buffer.from(bytes).toString('hex');

function recordsOf(file) {
  const records = [];
  for (let at = 24; at < file.length; at += 16 + file.readUInt32LE(at + 8))
    records.push({ time: hex(file.subarray(at, at + 8)), wireBytes: file.readUInt32LE(at + 12) });
  return records;
}

test('fields are packed across bytes, and wrap', () => {
  const widths = [4, 24, 20, 16];
  const record = (...values) => hex(packBits(values.map((value, index) => [widths[index], value])));
  expect(record(2, 16_775_216, 1_048_480, 100)).toBe('2fff830fffa00064');
  expect(record(2, 2 ** 24 + 1000, 2 ** 20 + 184, 150)).toBe('20003e8000b80096');
  expect(hex(packBits([[64, 2 ** 52 + 2 ** 31 + 1]]))).toBe('0010000080000001');
});

test.each(Object.keys(STAMPS))('the %s stamp lengthens frames and changes nothing else in a run', (name) => {
  const property = fc.property(fc.noBias(anyScenario), (any) => {
    const scenario = stampedWith(name, any);
    const stamped = simulate(scenario);
    const plain = simulate({ ...scenario, wire: { ...scenario.wire, stamp: undefined } });
    expect(stamped.truth).toEqual(plain.truth);
    const [after, before] = [recordsOf(stamped.bytes), recordsOf(plain.bytes)];
    expect(after.map(({ time }) => time)).toEqual(before.map(({ time }) => time));
    const growths = after.map(({ wireBytes }, index) => wireBytes - before[index].wireBytes);
    expect(growths.filter((bytes) => bytes < 0 || bytes > STAMPS[name].maxBytes)).toEqual([]);
  });
  fc.assert(property, { seed: 2, numRuns: 3, endOnFailure: true });
});

test('a stamp that the wire has no place for is refused', () => {
  const scenario = SAMPLE_SCENARIOS['synthetic-int.pcap'];
  const on = (wire) => () => simulate({ ...scenario, wire: { ...scenario.wire, ...wire } });
  expect(on({ stamp: 'ioam' })).toThrow('needs IPv6');
  expect(on({ native: true })).toThrow('needs UDP');
});

describeWith(['tshark'], "tshark's reading of the IOAM sample", () => {
  const NODE_FIELDS = ['id', 'eif', 'trdelay', 'qdepth', 'tss', 'tsf', 'hlim'];

  test('gives each port its true packets, delay and queue, on a timeline that ends at the frame', () => {
    const fields = ['frame.time_epoch', 'ipv6.hlim', 'ipv6.tclass.dscp', '_ws.expert.message'].concat(
      NODE_FIELDS.map((name) => `ipv6.opt.ioam.trace.node.${name}`),
    );
    const options = ['-o', 'udp.ignore_ipv6_zero_checksum:true', '-Y', 'ipv6.hopopts && udp', '-T', 'fields'];
    const lines = tshark('-r', samplePath('ioam'), ...options, ...fields.flatMap((name) => ['-e', name]));
    const ports = {};
    for (const line of lines.trimEnd().split('\n')) {
      const [time, hopLimit, dscp, complaints, ...columns] = line.split('\t');
      const [nodes, egresses, delays, queues, seconds, fractions, limits] = columns.map((column) =>
        column.split(',').map(Number),
      );
      expect([hopLimit, limits]).toEqual(['61', [61, 62, 63]]);
      // Trimming leaves the UDP length as it was.
      expect(complaints).toMatch(Number(dscp) === DEFAULT_WIRE.dscp.data ? /^$/ : /^Bad length[^,]*$/);
      let [laterSeconds, laterNs] = time.split('.').map(Number);
      nodes.forEach((node, hop) => {
        const linkNs = (laterSeconds - seconds[hop]) * 1e9 + laterNs - fractions[hop] - delays[hop];
        expect(linkNs > 250 && linkNs < 600).toBe(true);
        [laterSeconds, laterNs] = [seconds[hop], fractions[hop]];
        const port = (ports[`${node}:${egresses[hop]}`] ??= { packets: 0, delay_max_ns: 0, queue_max: 0 });
        port.packets++;
        port.delay_max_ns = Math.max(port.delay_max_ns, delays[hop]);
        port.queue_max = Math.max(port.queue_max, queues[hop]);
      });
    }
    const truth = simulate(SAMPLE_SCENARIOS['synthetic-ioam.pcap']).hops.ports.map(({ figures }) => figures);
    expect(Object.keys(ports)).toHaveLength(truth.length);
    for (const port of truth) expect(port).toMatchObject(ports[`${port.node}:${port.egress_port}`]);
  });
});
