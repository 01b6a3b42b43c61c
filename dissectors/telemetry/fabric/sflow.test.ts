import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { pcapOf } from '../../../testing/capture-files';
import { scratchFolder } from '../../../testing/command';
import { decoderFor, expectRobust } from '../../../testing/fabric-telemetry';
import { fieldFlags, inspect, tabulate } from '../../../testing/in-process';
import { overIpv4, udpDatagram } from '../../../testing/literal-frames';
import { capturePath, describeWith, tshark } from '../../../testing/outside';
import { figuresOf } from '../../../testing/plugins';
import {
  datagram,
  discard,
  flowSample,
  headerRecord,
  IPV4_AGENT,
  item,
  sampled,
  sflowFrames,
  words,
} from '../../../testing/sflow-literals';
import { declaredFields } from '../../core/registry';
import { ethernet } from '../../link/ethernet';
import { sflow } from './sflow';

const read = decoderFor();
const queueRecords = [item(1036, words(3)), item(1039, words(2500)), item(1040, words(90_000))];
const mixed = datagram(
  IPV4_AGENT,
  flowSample(11, 12, ...queueRecords, headerRecord(sampled(9001))),
  item(0x0113d001, words(1)),
  discard(13, 0, 259, headerRecord(sampled(9002)), item(1039, words(0xffffffff))),
);

test('each sampled header gives a one-hop report about that header', () => {
  const { traces } = read(mixed);
  expect(traces).toMatchObject([
    { kind: 'report', count: 1, queueUnit: 'bytes', subjectRoute: ethernet.route },
    { kind: 'report', count: 1 },
  ]);
  expect(traces.map(({ hops }) => hops[0])).toMatchObject([
    {
      node: 0xc0000209,
      ingressPort: 11,
      egressPort: 12,
      queueId: 3,
      residenceNs: 2500,
      queueDepth: 90_000,
      dropReason: NaN,
    },
    {
      node: 0xc0000209,
      ingressPort: 13,
      egressPort: NaN,
      queueId: NaN,
      residenceNs: NaN,
      queueDepth: NaN,
      dropReason: 259,
    },
  ]);
  expect(traces.map((trace) => mixed.subarray(trace.subjectStart, trace.subjectEnd))).toEqual(
    [9001, 9002].map(sampled),
  );
});

test('the tree sums up every sampled header, and decodes each in full', () => {
  const { fields, summary } = read(mixed);
  expect(fields).toMatchObject({
    'sflow.sampled.info': '49443 → 9001 Len=3,49443 → 9002 Len=3',
    'sflow.discard.reason': '259',
    'sflow.queue_depth': '90000',
    'udp.dstport': '6343,9001,9002',
  });
  expect(summary.info).toBe('Agent 192.0.2.9, sub-agent 3, seq 77: 1 flow sample, 1 other sample, 1 discard');
});

test('a sampled packet enters no flow', () => {
  expect(figuresOf(pcapOf([mixed])).model.flows).toHaveLength(1);
});

test.each([
  ['dropped', { ingressPort: 11, egressPort: NaN, dropReason: 259 }],
  ['flooded', { ingressPort: NaN, egressPort: NaN, dropReason: NaN }],
  ['expanded', { node: 3, ingressPort: 11, egressPort: 12 }],
])('the interfaces of the %s sample', (name, hop) => {
  expect(read(sflowFrames[name]).traces[0].hops[0]).toMatchObject(hop);
});

test('two IPv6 agents with one sub-agent number are different nodes', () => {
  const other = sflowFrames.expanded.with(55, 1);
  expect(read(other).traces[0].scope).not.toBe(read(sflowFrames.expanded).traces[0].scope);
});

test('samples without a header give no trace, and a vendor’s are passed over', () => {
  for (const name of ['routed', 'counters', 'vendor']) {
    const { traces, fields } = read(sflowFrames[name]);
    expect([traces, fields['_ws.malformed']]).toEqual([[], undefined]);
  }
  expect(read(sflowFrames.vendor).fields['sflow.undecoded']).toBe('0000000100000002,00000003,00000004');
});

test('NetFlow on the same port stays UDP', () => {
  expect(read(overIpv4(17, udpDatagram(6343, '0005 0001 9ae72b16 4d966a2b'))).summary.protocol).toBe('UDP');
});

test('datagrams inside datagrams are followed one level down', () => {
  let frame = sampled(9001);
  for (let depth = 0; depth < 300; depth++)
    frame = datagram(IPV4_AGENT, flowSample(1, 2, headerRecord(frame)));
  expect(read(frame).fields['sflow.sampled.protocol']).toBe('sFlow,sFlow');
});

test('datagrams survive cut and changed bytes', () => {
  for (const frame of [mixed, sflowFrames.expanded, sflowFrames.counters]) expectRobust(read, frame);
});

describeWith(['captures'], 'a switch’s expanded sample', () => {
  test('has the expected values', () => {
    const rows = tabulate(readFileSync(capturePath('telemetry/sflow-expanded.expected.tsv'), 'utf8')).slice(
      1,
    );
    const [cells] = inspect(capturePath('telemetry/sflow-expanded.pcap')).fields(
      ...rows.map((row) => row[1]),
    );
    expect(cells).toEqual(rows.map((row) => row[2]));
  });
});

describeWith(['tshark'], 'tshark', () => {
  const folder = scratchFolder();
  afterAll(folder.remove);

  test('reads the same from every kind of sample that it knows', () => {
    const path = join(folder.path, 'sflow.pcap');
    const { vendor: _, ...known } = sflowFrames;
    writeFileSync(path, pcapOf(Object.values(known)));
    const names = [...new Set(declaredFields([sflow]).map(({ name }) => name))].filter((name) =>
      /^sflow(_\d+|\.(flow|counters)_sample)\./.test(name),
    );
    expect(inspect(path).fields(...names)).toEqual(tabulate(tshark('-r', path, ...fieldFlags(names))));
  });
});
