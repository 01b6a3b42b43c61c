import { expect, test } from 'vitest';
import { analyse } from '../../testing/analysis';
import { pcapOf } from '../../testing/capture-files';
import { bytesOf, decode, overEthernet, overIpv4, udpDatagram } from '../../testing/literal-frames';
import { networkFrames, plainDatagram } from '../../testing/network-literals';
import { carriers, uetPackets } from '../../testing/uet-literals';

test.each(['mpls', 'pseudowire', 'mplsOverUdp', 'gre', 'nvgre', 'vxlan', 'vxlanGpe', 'geneve'])(
  '%s lists its inner packet',
  (name) => {
    expect(decode(networkFrames[name]).summary).toMatchObject({
      source: expect.stringMatching(/\D7$/),
      info: '49443 → 60000 Len=4',
    });
  },
);

test('a pseudowire without a control word may start with a zero', () => {
  const frame = bytesOf('001b21000001', overIpv4(17, plainDatagram).subarray(6));
  expect(decode(overEthernet(0x8847, '000c8140', frame)).fields).toMatchObject({
    'eth.dst': '02:00:00:00:00:0b,00:1b:21:00:00:01',
    'udp.dstport': '60000',
  });
});

test('a source port of 4789 is only an entropy value', () => {
  expect(decode(overIpv4(17, '12b5 ea60 0010 0000 0800000000002a00')).summary.protocol).toBe('UDP');
});

test('UET in VXLAN makes the flow that it makes outside', () => {
  const inner = carriers['UDP over IPv4'].frame(uetPackets.write);
  const tunnelled = overIpv4(17, udpDatagram(4789, '08000000 00002a00', inner)).with(29, 99);
  const [plain, wrapped] = [inner, tunnelled].map((frame) => analyse(pcapOf([frame])).figures.model.flows[0]);
  expect([wrapped.delivery, wrapped.source, wrapped.payloadBytes]).toEqual([
    plain.delivery,
    plain.source,
    plain.payloadBytes,
  ]);
});
