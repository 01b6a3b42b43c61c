/** The fields of these frames are compared with tshark's in `engine/packets/tshark.test.ts`. */
import { describe, expect, test } from 'vitest';
import { analyse } from '../../testing/analysis';
import { pcapOf } from '../../testing/capture-files';
import { bytesOf, decode, ipv4Packet, overEthernet, overIpv4, overIpv6 } from '../../testing/literal-frames';
import { networkFrames, plainDatagram } from '../../testing/network-literals';
import { carriers, uetPackets } from '../../testing/uet-literals';

test.each([
  ['arpRequest', 'ARP', 'Who has 10.0.0.2? Tell 10.0.0.1'],
  ['arpReply', 'ARP', '10.0.0.1 is at 02:00:00:00:00:0a'],
  ['arpProbe', 'ARP', 'Who has 10.0.0.2? (ARP Probe)'],
  ['arpAnnouncement', 'ARP', 'ARP Announcement for 10.0.0.1'],
  ['stpConfiguration', 'STP', 'Conf. TC + Root = 32768/1/02:00:00:00:00:0a  Cost = 4  Port = 0x8005'],
  ['stpChange', 'STP', 'Topology Change Notification'],
  ['lldp', 'LLDP', 'Chassis 10.0.0.1, Port swp1, TTL 120 s, System leaf-1'],
  [
    'lacp',
    'LACP',
    'v1 ACTOR 02:00:00:00:00:0a P: 22 K: 13 **DCSG*A PARTNER 02:00:00:00:00:0a P: 22 K: 13 **DCSGSA',
  ],
  ['echo', 'ICMP', 'Echo (ping) request id=0x0007, seq=1/256, ttl=64'],
  ['fragmentationNeeded', 'ICMP', 'Destination unreachable (Fragmentation needed), MTU 1500'],
  ['igmpFirstQuery', 'IGMP', 'Membership Query v1, general'],
  ['vrrp', 'VRRP', 'Announcement (v2), router 42, priority 100'],
  ['tooBig', 'ICMPv6', 'Packet Too Big, MTU 1280'],
  ['advertisement', 'ICMPv6', 'Neighbor Advertisement fd00::2 (sol, ovr) is at 02:00:00:00:00:0b'],
  [
    'listenerReport',
    'ICMPv6',
    'Multicast Listener Report Message v2 / Group ff02::42, mode is include, 1 source',
  ],
])('the list describes %s', (name, protocol, info) => {
  expect(decode(networkFrames[name]).summary).toMatchObject({ protocol, info });
});

describe('a quoted packet', () => {
  const quoting = (packet) => overIpv4(1, '0303 0000 00000000', packet);

  test('lies beneath the error, and leaves the columns alone', () => {
    const { tree, fields, summary } = decode(networkFrames.portUnreachable);
    expect(tree.map(({ field }) => field.name)).toEqual(['eth', 'ip', 'icmp']);
    expect([fields['ip.src'], fields['udp.dstport']]).toEqual(['10.0.0.1,10.0.0.7', '60000']);
    expect(summary).toMatchObject({ source: '10.0.0.1', protocol: 'ICMP' });
  });

  test('enters no flow', () => {
    const { frame, ipAt } = carriers['UDP over IPv4'];
    const { figures } = analyse(
      pcapOf([networkFrames.unreachable6, quoting(frame(uetPackets.write).subarray(ipAt))]),
    );
    expect([figures.model.flows, figures.model.unreadablePackets]).toEqual([[], 0]);
  });

  test('may end inside a header without making the error malformed', () => {
    const { fields, summary } = decode(
      quoting(ipv4Packet(6, '0050 c000 00000001', '00'.repeat(12)).subarray(0, 28)),
    );
    expect([fields['tcp.srcport'], summary.info]).toEqual([
      '80',
      'Destination unreachable (Port unreachable)',
    ]);
  });

  test('is not searched for a quote of its own', () => {
    const nested = ipv4Packet(1, '0303 0000 00000000', ipv4Packet(17, plainDatagram));
    const { fields } = decode(quoting(nested));
    expect([fields['icmp.type'], fields.udp]).toEqual(['3,3', undefined]);
  });

  test('takes nothing from the frame’s trailer', () => {
    const { fields } = decode(bytesOf(quoting(ipv4Packet(17, plainDatagram).subarray(0, 30)), 'cafe'));
    expect([fields['udp.payload'], fields['eth.trailer']]).toEqual(['c0ff', 'cafe']);
  });
});

test.each([
  ['a neighbour discovery option of no length', overIpv6(58, '8500 0000 00000000 0100 02000000000a')],
  ['more group records than the packet holds', overIpv4(2, '2200 0000 0000 ffff 04 00 0000 ef010203')],
  ['more addresses than a VRRP packet holds', overIpv4(112, '21 2a 64 ff 00 01 0000 0a0000fe')],
])('%s is malformed', (_, frame) => {
  expect(decode(frame).fields).toHaveProperty(['_ws.malformed']);
});

test('an LLDP TLV that runs past the frame keeps those before it', () => {
  const { fields, summary } = decode(overEthernet(0x88cc, '0602 0078 0aff 6c656166'));
  expect(fields['lldp.time_to_live']).toBe('120');
  expect(summary.info).toMatch(/^TTL 120 s, System leaf \[.+\]$/);
});
