import { describe, expect, test } from 'vitest';
import {
  bytesOf,
  decode,
  IPV4_ADDRESSES,
  ipv4Packet,
  ipv6Packet,
  overEthernet,
  overIpv4,
  overIpv6,
  prefixed,
  udpDatagram,
} from '../../testing/literal-frames';
import { formatIpv6 } from '../core/addresses';

const datagram = udpDatagram(54, 'abcd');
const namesOf = (nodes) => nodes.map(({ field }) => field.name);

describe('IPv4', () => {
  const withOptions = (eightBytes) =>
    decode(overEthernet(0x0800, '4700 0026 0000 0000 4011 0000', IPV4_ADDRESSES, eightBytes, datagram))
      .fields;

  test('options are listed up to the end of the list, and the payload follows them', () => {
    expect(withOptions('01 94040000 00 0000')).toMatchObject({
      'ip.hdr_len': '28',
      'ip.opt.type': '1,148,0',
      'ip.options.routeralert': '94040000',
      'udp.dstport': '54',
    });
  });

  test('an option of length 0 ends the list, not the packet', () => {
    expect(withOptions('0700 010101010101')).toMatchObject({ 'ip.opt.type': '7', 'udp.dstport': '54' });
  });

  test('a header length below 20 is malformed', () => {
    expect(decode(overIpv4(17, datagram).with(14, 0x44)).summary.info).toContain('Malformed');
  });

  test('a total length of 0 is taken from the frame', () => {
    expect(decode(overIpv4(17, datagram).with(17, 0), { wireBytes: 80014 }).fields['ip.len']).toBe('80000');
  });

  test('a fragment is not read as a transport header', () => {
    const { tree, summary } = decode(overIpv4(17, datagram).with(20, 0).with(21, 185));
    expect(namesOf(tree)).toEqual(['eth', 'ip', 'data']);
    expect(summary.info).toBe('Fragment of UDP (17) at byte 1480');
  });
});

describe('IPv6', () => {
  test('traffic class and flow label straddle their bytes', () => {
    expect(
      decode(overIpv6(59).with(14, 0x6b).with(15, 0xb1).with(16, 0x23).with(17, 0x45)).fields,
    ).toMatchObject(prefixed('ipv6', { 'tclass.dscp': 46, 'tclass.ecn': 3, flow: '0x012345' }));
  });

  test('a chain of extension headers leads to the payload', () => {
    const chain = [
      '2b00 05020000 0100',
      `2c02 0400 00000000 fd${'00'.repeat(14)}09`,
      '3c00 0000 00000007',
      '1100 00 0103000000',
    ];
    const { tree, fields } = decode(overIpv6(0, ...chain, datagram));
    expect(namesOf(tree)).toEqual(['eth', 'ipv6', 'udp', 'data']);
    expect(tree[1].length).toBe(40 + 8 + 24 + 8 + 8);
    expect(fields).toMatchObject(
      prefixed('ipv6', {
        'opt.type': '0x05,0x01,0x00,0x01',
        'routing.srh.addr': 'fd00::9',
        'fraghdr.ident': '0x00000007',
      }),
    );
  });

  test('a fragment is not read as a transport header', () => {
    expect(namesOf(decode(overIpv6(44, '1100 0001 00000007', datagram)).tree)).toEqual([
      'eth',
      'ipv6',
      'data',
    ]);
  });

  test.each([
    ['2001 0db8 0000 0000 0001 0000 0000 0001', '2001:db8::1:0:0:1'],
    ['2001 0000 0000 0001 0000 0000 0000 0001', '2001:0:0:1::1'],
    ['2001 0db8 0000 0001 0001 0001 0001 0001', '2001:db8:0:1:1:1:1:1'],
    ['0000 0000 0000 0000 0000 ffff c000 0201', '::ffff:192.0.2.1'],
    ['0000 0000 0000 0000 0000 0000 0000 0001', '::1'],
    ['0000 0000 0000 0000 0000 0000 0000 0000', '::'],
  ])('%s is written %s, as RFC 5952 has it', (address, text) => {
    expect(formatIpv6(bytesOf(address), 0)).toBe(text);
  });
});

describe('a tunnel', () => {
  const inner = ipv4Packet(17, datagram).with(15, 7);

  test('keeps every layer, and lists the innermost addresses', () => {
    const { tree, fields, summary } = decode(overIpv4(41, ipv6Packet(4, inner)));
    expect(namesOf(tree)).toEqual(['eth', 'ip', 'ipv6', 'ip', 'udp', 'data']);
    expect([fields['ip.src'], summary.source]).toEqual(['10.0.0.1,10.0.0.7', '10.0.0.7']);
  });

  test('leaves the frame one trailer', () => {
    expect(decode(bytesOf(overIpv4(4, inner), 'cafe')).fields['eth.trailer']).toBe('cafe');
  });
});

test('a jumbogram ends where its option says', () => {
  const frame = bytesOf(overIpv6(0, '3b00 c204 00010008').with(19, 0), new Uint8Array(65_536), 'cafe');
  expect(decode(frame).fields).toMatchObject({ 'data.len': '65536', 'eth.trailer': 'cafe' });
});

test('a header of another version is flagged, and its payload is not decoded', () => {
  const { tree, fields } = decode(overIpv4(17, datagram).with(14, 0x55));
  expect([namesOf(tree), fields['ip.bogus_ip_version']]).toEqual([['eth', 'ip', 'data'], '1']);
});
