import { describe, expect, test } from 'vitest';
import { createRegistry } from '../../../engine/decoding';
import { FieldReader } from '../../../engine/packets/field-reader';
import { analyse } from '../../../testing/analysis';
import { pcapOf } from '../../../testing/capture-files';
import { indexed, inspect } from '../../../testing/in-process';
import { ifaPacket, insertedFrames, shim, tcpSegment, withDscp } from '../../../testing/inserted-literals';
import { bytesOf, overIpv4, udpDatagram } from '../../../testing/literal-frames';
import { carriers, uetPackets } from '../../../testing/uet-literals';
import { forEachNode, printedValue } from '../../core/node';
import { Packet } from '../../core/packet';
import { summarise } from '../../core/summary';
import { PacketContext } from '../../core/context';
import { ethernet } from '../../link/ethernet';

const MARKER = '1122334455667788';
const sent = carriers['UDP over IPv4'].frameWithCrc(uetPackets.write);
const [datagram, uet] = [sent.subarray(34), sent.subarray(42)];

const stamped = {
  'INT by port': [overIpv4(17, udpDatagram(7000, shim('14', '12b9'), uet)), 'int.udp.port:7000'],
  'INT by a customary port': [overIpv4(17, udpDatagram(5000, shim('14', '12b9'), uet))],
  'INT on UET’s own port': [overIpv4(17, udpDatagram(4793, shim('10', '0000'), uet)), 'int.udp.port:4793'],
  'INT by DSCP': [overIpv4(17, udpDatagram(4793, shim('10', '0000'), uet)), 'int.dscp:10'],
  'INT by a DSCP bit': [overIpv4(17, udpDatagram(4793, shim('10', '0000'), uet)), 'int.dscp_bits:8'],
  'INT by marker': [
    overIpv4(17, udpDatagram(4793, MARKER, shim('10', '0000'), uet)),
    `int.marker:0x${MARKER}`,
  ],
  'INT in an added UDP header': [overIpv4(17, udpDatagram(5000, shim('18', '0011'), datagram))],
  IFA: [ifaPacket(datagram)],
};

describe.each(Object.keys(stamped))('UET under %s', (name) => {
  const [frame, ...settings] = stamped[name];

  test('has the flow, entropy, payload and CRC that it was sent with', () => {
    const [plain, wrapped] = [analyse(pcapOf([sent])), analyse(pcapOf([frame]), ...settings)];
    expect(wrapped.figures.model.flows.map((flow) => [flow.delivery, flow.payloadBytes])).toEqual([
      [plain.figures.model.flows[0].delivery, 16],
    ]);
    expect(wrapped.figures.model.events.entropy.get(1)).toBe(0xc123);
    expect(Object.keys(wrapped.fields(1))).toEqual(Object.keys(plain.fields(1)));
    expect(inspect(pcapOf([frame]), ...settings).fields('uet.crc.status')).toEqual([['1']]);
  });

  test('is seen to be trimmed', () => {
    const whole = frame.slice();
    // A real packet loses more than its stack is long.
    const udpAt = whole[23] === 17 ? 34 : 38;
    for (const at of name.includes('added') ? [udpAt, whole.length - datagram.length] : [udpAt])
      whole[at + 4] += 4;
    const stub = whole.slice(0, -20);
    new DataView(stub.buffer).setUint16(16, stub.length - 14);
    expect(analyse(pcapOf([stub]), ...settings).fields(1)).toHaveProperty('trimmed');
  });
});

test('native UET keeps its CRC in an added UDP header', () => {
  const native = carriers['native IPv4'].frameWithCrc(uetPackets.write).subarray(34);
  const file = pcapOf([overIpv4(17, udpDatagram(5000, shim('18', '00fd'), native))]);
  expect(inspect(file).fields('uet.crc.status', 'uet.pds.entropy')).toEqual([['1', '49443']]);
});

test('Decode As finds INT on a port, and leaves other payloads there as data', () => {
  const packet = new Packet(createRegistry({ decodeAs: ['udp.port==7000,int', 'udp.port==5000,data'] }));
  const lineOf = (port, ...payload) => {
    const bytes = overIpv4(17, udpDatagram(port, ...payload));
    return summarise(packet, { bytes, wireBytes: 0, route: ethernet.route, context: new PacketContext() });
  };
  expect(lineOf(7000, shim('14', '12b9'), uet).protocol).toBe('UET');
  expect(lineOf(7000, shim('10', '0000'), 'abcd').info).toBe('49443 → 7000 Len=2 · INT-MD, 2 hops: 1 → 2');
  expect(lineOf(7000, 'abcd').info).toBe('49443 → 7000 Len=2');
  expect(lineOf(5000, shim('14', '12b9'), uet).info).not.toContain('INT');
});

test('a UDP flow has the original port, and no stack in its payload', () => {
  const frames = [udpDatagram(5000, shim('14', 'ea60'), 'abcd'), udpDatagram(60000, 'abcd')];
  const { flows } = analyse(pcapOf(frames.map((each) => overIpv4(17, each)))).figures.model;
  expect(flows.map((flow) => [flow.destinationId, flow.payloadBytes])).toEqual([[60000, 4]]);
});

const parts = ['GET /a HTTP/1.1\r\nHo', 'st: b\r\n\r\n'].map((text) => bytesOf(Buffer.from(text)));

test.each([
  [
    'INT',
    (sequence, part) => withDscp(0x17, overIpv4(6, tcpSegment(80, sequence, shim('10', '0000'), part))),
  ],
  ['IFA', (sequence, part) => ifaPacket(tcpSegment(80, sequence, part), { protocol: 6 })],
])('TCP under %s is numbered and reassembled without the stack', (_, frameOf) => {
  const file = pcapOf([frameOf(100, parts[0]), frameOf(100 + parts[0].length, parts[1])]);
  expect(inspect(file, 'int.dscp:0x17').fields('tcp.len', 'tcp.analysis.flags', 'http.host')).toEqual([
    ['19', '', ''],
    ['9', '', 'b'],
  ]);
});

test('filters, which build no tree, read what the trees show', () => {
  const file = pcapOf(Object.values(insertedFrames));
  const figures = indexed(file);
  inspect(file).frames.forEach(({ tree }, i) => {
    const shown = {};
    forEachNode(tree, (node) => {
      if (/^(int|ifa|udp)\b/.test(node.field.name)) (shown[node.field.name] ??= []).push(printedValue(node));
    });
    const read = new FieldReader(figures, Object.keys(shown)).read(i + 1);
    expect(read.map((nodes) => nodes.map(printedValue))).toEqual(Object.values(shown));
  });
});
