import { describe, expect, test } from 'vitest';
import { parseSettings } from '../../../engine/settings';
import { analyse } from '../../../testing/analysis';
import { pcapOf } from '../../../testing/capture-files';
import { address, packetTo, srh } from '../../../testing/ipv6-telemetry';
import { bytesOf, decode, hex, ipv6Packet, overEthernet, udpDatagram } from '../../../testing/literal-frames';
import { uetPackets } from '../../../testing/uet-literals';

const frameTo = (...contents) => overEthernet(0x86dd, packetTo(...contents));
const inner = ipv6Packet(59);

function pathOf(frame, ...settings) {
  const { fields } = decode(frame, { settings });
  const [segments, visited] = [fields['srv6.path.segment']?.split(','), fields['srv6.path.visited']];
  return { segments, visited: visited && Number(visited), isGuess: 'srv6.block.guessed' in fields };
}

describe('the intended path', () => {
  test('of plain segments is the list in travel order', () => {
    const path = pathOf(frameTo('b::', 43, srh(59, 1, ['a::', 'b::', 'c::'])));
    expect(path).toEqual({ segments: ['a::', 'b::', 'c::'], visited: 1, isGuess: false });
  });

  test('of a reduced header starts with the destination', () => {
    const path = pathOf(frameTo('a::', 43, srh(59, 2, ['b::', 'c::'])));
    expect(path).toMatchObject({ segments: ['a::', 'b::', 'c::'], visited: 0 });
  });

  test('follows a container as it is shifted', () => {
    const list = srh(41, 0, ['fdbb:bbbb:600::', 'fdbb:bbbb:500:200:f00d::']);
    const segments = ['600', '500', '200', 'f00d'].map((csid) => `fdbb:bbbb:${csid}::`);
    expect(pathOf(frameTo('fdbb:bbbb:200:f00d::', 43, list, inner))).toEqual({
      segments,
      visited: 2,
      isGuess: true,
    });
  });

  test('needs no SRH', () => {
    const frame = frameTo('fc00:1:f000:e00f:d000::', 41, inner);
    const segments = ['fc00:1:f000::', 'fc00:1:e00f::', 'fc00:1:d000::'];
    expect(pathOf(frame)).toEqual({ segments, visited: undefined, isGuess: true });
    expect(pathOf(frame, 'srv6.blocks:fc00::/16/block=32')).toMatchObject({ segments, isGuess: false });
    expect(pathOf(frame, 'srv6.guess_blocks:false').segments).toBeUndefined();
    expect(decode(frame).labels).toContain('Intended path from here on, not measured');
  });

  test.each([
    [
      '2001:db8:aa::/48',
      '2001:db8:aa:1:2:3:4:5',
      ['1', '2', '3', '4', '5'].map((csid) => `2001:db8:aa:${csid}::`),
    ],
    ['2001:db8::/32/csid=32', '2001:db8:0:1:2:3::', ['2001:db8:0:1::', '2001:db8:2:3::']],
    ['2001:db0::/28/block=32', '2001:db8:1:fff1:7::', ['2001:db8:1::', '2001:db8:fff1:7::']],
    ['2001:dc0::/28/block=32', '2001:db8:1:2::', undefined],
  ])('follows the block %s', (block, destination, segments) => {
    expect(pathOf(frameTo(destination, 59), `srv6.blocks:${block}`).segments).toEqual(segments);
  });

  test.each([
    ['fc00:1:2:3::', 59],
    ['fc00:1:2::5', 41],
    ['fcbb:bb00::1', 41],
    ['fd00:1:2:3::', 41],
  ])('is not read into the host address %s', (destination, next) => {
    expect(pathOf(frameTo(destination, next, inner)).segments).toBeUndefined();
  });

  test.each([
    ['2001:db8:b1:0:1::', 2, 0],
    ['2001:db8:b1:0:2::3', 1, 1],
    ['2001:db8:b1:0:5::', 1, 4],
    ['2001:db8:b1:0:7::2', 0, 6],
  ])('of REPLACE-CSID is unpacked at %s', (destination, segmentsLeft, visited) => {
    const list = ['2001:db8:b1:0:1::', '0:5:0:4:0:3:0:2', '::7:0:6'];
    const segments = [1, 2, 3, 4, 5, 6, 7].map((csid) => `2001:db8:b1:0:${csid}::`);
    const read = (entries) =>
      pathOf(
        frameTo(destination, 43, srh(59, segmentsLeft, entries)),
        'srv6.blocks:2001:db8:b1::/48/replace',
      );
    expect(read(list)).toEqual({ segments, visited, isGuess: false });
    expect(read(list.slice(1)).segments).toEqual(segments.slice(visited > 0 ? 1 : 0));
  });
});

test.each([
  'fc00::',
  'fc00::/20',
  'fc00:::/32',
  'fc00::/32/block=16',
  'fc00::/120',
  'fc00::/32/csid=8',
  '10.0.0.0/8',
])('srv6.blocks refuses %s', (text) => {
  expect(() => parseSettings([`srv6.blocks:${text}`])).toThrow('PREFIX/LENGTH');
});

describe('a segment routing header', () => {
  const fieldsOf = (header) => decode(frameTo('a::', 43, header)).fields;

  test('may have TLVs and no list', () => {
    const fields = fieldsOf(srh(59, 0, [], '800e 0652 6553f100 1dcd6500 0007 0001'));
    expect([fields['ipv6.routing.srh.addr'], fields['pt.stamp.if_id']]).toEqual([undefined, '101']);
  });

  test.each([
    ['ipv6.routing.invalid_segleft', srh(59, 2, ['a::'])],
    ['ipv6.routing.srh.invalid_last_entry', srh(59, 0, ['a::']).with(4, 1)],
    ['ipv6.routing.srh.tlv.leftover', srh(59, 0, ['a::'], '0407 000000000000')],
  ])('flags %s and keeps its segments', (name, header) => {
    expect(fieldsOf(header)).toMatchObject({ [name]: expect.any(String), 'ipv6.routing.srh.addr': 'a::' });
  });
});

describe('a checksum behind compressed SIDs', () => {
  function datagramFor(destination) {
    const datagram = udpDatagram(9, 'abcd');
    const covered = Buffer.from(bytesOf(address('fd00::1'), address(destination), '000a 0011', datagram));
    let sum = 0;
    for (let at = 0; at < covered.length; at += 2) sum += covered.readUInt16BE(at);
    datagram.set(bytesOf(hex(0xffff - (sum % 0xffff), 2)), 6);
    return datagram;
  }

  test.each([
    ['good for the last segment', 'fcbb:bb00:1:2:3::', 'fcbb:bb00:3::', '1'],
    ['unverified for another address', 'fcbb:bb00:1:2:3::', 'fd00::9', '2'],
    ['still bad outside a block', 'fd00:1:2:3::', 'fd00::9', '0'],
  ])('is %s', (_, destination, covered, status) => {
    const { fields } = decode(frameTo(destination, 17, datagramFor(covered)), {
      settings: ['udp.check_checksum:true'],
    });
    expect(fields['udp.checksum.status']).toBe(status);
  });
});

test.each([
  ['UET', ipv6Packet(17, udpDatagram(4793, uetPackets.write))],
  ['UDP', ipv6Packet(17, udpDatagram(9, 'abcd'))],
  ['TCP', ipv6Packet(6, '0050 c000 00000001 00000002 5010 ffff 0000 0000 abcd')],
])('%s sprayed over outer destinations is one flow of the inner addresses', (_, packet) => {
  const frames = [
    frameTo('fc00:1:f000:e00f:d000::', 41, packet),
    frameTo('fc00:2:f001:e00f:d000::', 41, packet),
    frameTo('a::', 43, srh(41, 0, ['a::']), packet),
  ];
  expect(analyse(pcapOf(frames)).flows).toMatchObject([{ src: 'fd00::1', dst: 'fd00::2' }]);
});
