import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { faultsWhenCut } from '../../../../testing/cut-frames';
import {
  ifaPacket,
  ifaRecord,
  insertedFrames,
  nodesIn,
  probeRecord,
  tcpSegment,
  tracesIn,
} from '../../../../testing/inserted-literals';
import { bytesOf, decode, hex, overIpv4, udpDatagram } from '../../../../testing/literal-frames';
import { uetPackets } from '../../../../testing/uet-literals';
import { Missing } from '../../../core';

const datagram = udpDatagram(60000, 'abcdef01');
const withRecords = (records, ...settings) => tracesIn(ifaPacket(datagram, { records }), { settings })[0];

describe('protocol 253', () => {
  const port = fc.nat(65535);
  const options = { seed: 253, numRuns: 300 };

  test('is UET whatever its entropy', () => {
    const entropy = fc.oneof(port, fc.constantFrom(0x2f11, 0x2f06, 0x2011));
    const property = fc.property(entropy, fc.constantFrom(...Object.values(uetPackets)), (value, uet) => {
      const { fields } = decode(overIpv4(253, hex(value, 2), '0000', uet));
      expect([fields.uet, fields.ifa]).toEqual(['uet', undefined]);
    });
    fc.assert(property, options);
  });

  test('is IFA whatever its ports, flags and payload', () => {
    const flags = fc.constantFrom('00', '02', '04', '06');
    const property = fc.property(
      port,
      flags,
      fc.nat(4),
      fc.uint8Array(),
      fc.boolean(),
      (source, chosen, hops, payload, isTcp) => {
        const transport = isTcp ? tcpSegment(60000, 1, payload) : udpDatagram(60000, payload);
        transport.set(bytesOf(hex(source, 2)));
        const frame = ifaPacket(transport, {
          protocol: isTcp ? 6 : 17,
          flags: chosen,
          records: ifaRecord().repeat(hops),
        });
        expect(nodesIn(frame)).toEqual([Array(hops).fill(0xddddd)]);
      },
    );
    fc.assert(property, options);
  });

  test('with neither flags nor a largest length is IFA only if the UDP length agrees', () => {
    const frame = ifaPacket(datagram, { flags: '00' }).with(37, 0);
    expect([nodesIn(frame), nodesIn(frame.with(43, 13))]).toEqual([[[0xddddd]], []]);
  });

  test('may go to either alone', () => {
    expect(nodesIn(insertedFrames.ifa, { settings: ['uet.ip.proto:254'] })).toEqual([[0xddddd]]);
    expect(nodesIn(insertedFrames.ifa, { settings: ['ifa.ip.proto:254'] })).toEqual([]);
    expect(nodesIn(insertedFrames.ifa.with(23, 254), { settings: ['ifa.ip.proto:254'] })).toEqual([
      [0xddddd],
    ]);
  });

  test('is not IFA if the stack does not fit', () => {
    expect(decode(insertedFrames.ifa.with(49, 0x40)).fields).not.toHaveProperty('ifa');
  });
});

test('the payload follows the records, whether or not the UDP length counts them', () => {
  for (const frame of [insertedFrames.ifa, insertedFrames.ifa.with(43, 48)]) {
    const { fields, summary } = decode(frame);
    expect([fields['data.data'], summary.info]).toEqual([
      'abcdef01',
      '49443 → 60000 Len=4 · IFA, 1 hop: 908765',
    ]);
  }
});

test.each(['ifa', 'probe'])('a cut %s shows only true values', (name) => {
  expect(faultsWhenCut({ bytes: insertedFrames[name] })).toEqual([]);
});

test('a clone is one even when its records are cut off', () => {
  const frame = ifaPacket(datagram, { flags: '00' });
  expect(tracesIn(frame.subarray(0, 48), { wireBytes: frame.length })).toMatchObject([
    { kind: 'clone', hops: [], missing: Missing.start },
  ]);
});

test.each(['01', '08', '10'])('the flag %s ends the decode, and says why', (flags) => {
  const { fields } = decode(ifaPacket(datagram, { flags }));
  expect([fields['ifa.undecoded'], fields.udp]).toEqual([expect.stringContaining('not known'), undefined]);
});

test('Trident 3’s speed, congestion and chosen queue word are read', () => {
  const record = '1000070a 4c500009 00020001 3b9ac9f6 00000014 00000001 00000002 00000003';
  expect(withRecords(record, 'ifa.queue_word:2', 'ifa.queue_unit:256')).toMatchObject({
    queueUnit: 'bytes',
    hops: [
      {
        node: 7,
        linkBps: 100e9,
        congested: 1,
        queueId: 5,
        queueDepth: 512,
        ingressSeconds: 9,
        egressSeconds: 10,
        egressNs: 10,
      },
    ],
  });
  expect(withRecords(record).hops[0]).not.toHaveProperty('queueDepth');
  expect(withRecords(ifaRecord()).hops[0]).not.toHaveProperty('linkBps');
});

test('another namespace stays bytes until a layout is chosen', () => {
  const records = ifaRecord() + ifaRecord('ccccc').replace('1', '3');
  expect(withRecords(records)).toMatchObject({
    hops: [{ node: 0xddddd }],
    missing: Missing.start,
    problem: expect.stringContaining('ifa.record'),
  });
  expect(withRecords(records, 'ifa.record:trident3').hops).toHaveLength(2);
});

test('NVIDIA’s record gives the queue in cells or bytes, and the bytes sent', () => {
  const settings = ['ifa.record:nvidia', 'ifa.link_gbps:400'];
  expect(withRecords(probeRecord(), ...settings).hops).toMatchObject([
    { node: 10, queueDepth: 4096, txBytes: 2 * 2 ** 32 + 1024, linkBps: 400e9, ingressSeconds: 9 },
  ]);
  expect(withRecords(probeRecord('8000 0002 0000'), ...settings)).toMatchObject({
    timeWrapNs: 1e9,
    hops: [{ queueDepth: 0x20010, ingressSeconds: 0, residenceNs: 300 }],
  });
});

test('a probe’s times cross a second, and its marker is a setting', () => {
  expect(tracesIn(insertedFrames.probe)).toMatchObject([
    {
      kind: 'probe',
      hops: [{ node: 43, ingressPort: 1, egressPort: 5, residenceNs: 300, egressSeconds: 10, egressNs: 200 }],
    },
  ]);
  const other = insertedFrames.probe.with(42, 0x12);
  expect(nodesIn(other)).toEqual([]);
  expect(nodesIn(other, { settings: ['ifa.probe.marker:12aaaaaabbbbbbbb'] })).toEqual([[43]]);
});
