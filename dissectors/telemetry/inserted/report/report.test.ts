import { expect, test } from 'vitest';
import { analyse } from '../../../../testing/analysis';
import { pcapOf } from '../../../../testing/capture-files';
import { faultsWhenCut } from '../../../../testing/cut-frames';
import {
  innerPacket,
  insertedFrames,
  nodesIn,
  report,
  stampedPacket,
  tracesIn,
} from '../../../../testing/inserted-literals';
import {
  bytesOf,
  decode,
  ipv4Packet,
  overEthernet,
  overIpv4,
  udpDatagram,
} from '../../../../testing/literal-frames';
import { carriers, uetPackets } from '../../../../testing/uet-literals';
import { Missing } from '../../../core';

const settings = ['int.report.udp.port:32766'];
const group = (node) => `20400009 0000000${node}`;
const innerFrame = overEthernet(0x0800, innerPacket);
const PORTS = '4000 0000 0000 0000 001f0020';

const reports = {
  '2.0': [
    report(group(3), '14 0c 02 80 4001 0000 0000 0000 001f0020 05470000', innerPacket),
    { queueId: 5, dropReason: 71 },
  ],
  '2.0 to the end': [report(group(3), '13 ff 01 40', PORTS, innerFrame), { congested: 1 }],
  '2.0 with a length of 0': [report(group(3), '14 00 01 20', PORTS, innerPacket), { congested: 0 }],
  '2.0 with TLVs': [report(group(3), '11 0e 01 20', PORTS, '00010000 d0d0d0d0 20080000', innerPacket), {}],
  '1.0': [
    report('183e0041 00000003 00000009 00000064 001f0020 00000028 05000078 0000008c', innerPacket),
    { residenceNs: 40, queueId: 5, queueDepth: 120, ingressNs: 100, egressNs: 140 },
  ],
  '1.0 of a drop': [
    report('16110101 00000003 00000009 00000064 001f0020 05470000', innerFrame),
    { dropReason: 71 },
  ],
  '0.5 of a drop': [
    report('01800001 00000009 00000064 00000003 001f0020 05470000', innerFrame),
    { queueId: 5, dropReason: 71 },
  ],
  '0.5 of a queue': [
    report('02400001 00000009 00000064 00000003 001f0020 05000078 0000008c', innerFrame),
    { queueDepth: 120, residenceNs: 40, congested: 1 },
  ],
};

test.each(Object.keys(reports))('a report %s gives its node’s hop, and quotes its packet', (name) => {
  const [bytes, hop] = reports[name];
  const traces = tracesIn(bytes);
  expect(traces).toMatchObject([
    {
      kind: 'report',
      missing: 'dropReason' in hop ? Missing.start : Missing.start | Missing.end,
      subjectEnd: bytes.length,
      hops: [{ node: 3, ingressPort: 31, egressPort: 32, ...hop }],
    },
  ]);
  expect('dropReason' in traces[0].hops[0]).toBe('dropReason' in hop);
  expect(decode(bytes).fields).toMatchObject({ 'int.report.sequence': '9', 'udp.dstport': '32766,60000' });
  expect(faultsWhenCut({ bytes })).toEqual([]);
});

test('a node that is on top of the stack is there once, with what the report adds', () => {
  const bytes = report(group(2), '14 ff 01 40 0080 0000 0000 0000 01000200', stampedPacket);
  expect(tracesIn(bytes)[0].hops).toMatchObject([
    { node: 1 },
    { node: 2, egressPort: 22, bufferOccupancy: 512, congested: 1 },
  ]);
  expect(nodesIn(insertedFrames.report)).toEqual([[1, 2, 3]]);
});

test('each report of a group has its trace and its packet', () => {
  const bytes = report(group(3), '14 0b 01 20', PORTS, innerPacket, '04 14 00 20', stampedPacket);
  expect(nodesIn(bytes)).toEqual([[3], [1, 2, 3]]);
  expect(decode(bytes).fields['udp.dstport']).toBe('32766,60000,5000');
  expect(decode(bytes).summary.info).toMatch(/and 1 more$/);
});

test('the packet is no traffic, and is not malformed for being short', () => {
  const uet = carriers['UDP over IPv4'].frame(uetPackets.write);
  const frames = [20, 40, 50, 60, uet.length].map((length) =>
    report(group(3), '13 ff 01 20', PORTS, uet.subarray(0, length)),
  );
  const { figures, dissect } = analyse(pcapOf(frames), ...settings);
  expect(figures.model.flows.map((flow) => [flow.delivery.transport.name, flow.destinationId])).toEqual([
    ['udp', 32766],
  ]);
  const names = frames.flatMap((_, i) => dissect(i + 1).tree.map(({ field }) => field.name));
  expect(names.filter((name) => /_ws|shortened|uet/.test(name))).toEqual([]);
  expect(decode(frames.at(-1)).fields).toHaveProperty('uet');
});

test('a report about a report is one trace', () => {
  const bytes = report(group(7), '14 ff 01 20', PORTS, insertedFrames.report.subarray(14));
  expect(nodesIn(bytes)).toEqual([[7]]);
});

test.each([
  ['70000000 00000000', 'version is unknown'],
  ['05000000 00000000 00000000', 'next protocol'],
  ['12000000 00000003 00000009 00000064', 'under the 4 words'],
  ['143f0000 00000003 00000009 00000064', 'shorter than its bits'],
  [`${group(3)} 14 40 01 20 ${PORTS}`, 'longer than its datagram'],
  [`${group(3)} 14 03 02 20 ${PORTS} 00000000`, 'longer than its report'],
])('%s is a problem on a port that is set, and data on one that is only customary', (text, problem) => {
  expect(tracesIn(report(text), { settings })).toMatchObject([
    { hops: [], problem: expect.stringContaining(problem) },
  ]);
  expect(decode(report(text), { settings }).fields).toHaveProperty(['_ws.malformed']);
  expect(decode(report(text)).summary.protocol).toBe('UDP');
});

test('a customary port yields to a known source port, and to the setting', () => {
  const reply = bytesOf(udpDatagram(1234, '1234 8180 0000 0000 0000 0000'));
  reply.set([0, 53]);
  expect(decode(overEthernet(0x0800, ipv4Packet(17, reply))).summary.protocol).toBe('DNS');
  expect(nodesIn(insertedFrames.report, { settings: ['int.guess:false'] })).toEqual([]);
  expect(nodesIn(overIpv4(17, udpDatagram(1234, new Uint8Array(80))))).toEqual([]);
});
