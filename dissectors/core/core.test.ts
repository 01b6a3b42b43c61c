import { describe, expect, test } from 'vitest';
import { bytesOf, decode, overIpv4, overIpv6, udpDatagram } from '../../testing/literal-frames';
import { trimChain } from '../../testing/uet-literals';
import { builtInProtocols } from '..';
import { ipv4 } from '../ip/ipv4';
import { ethernet } from '../link/ethernet';
import { udp } from '../transport/udp';
import { reassembledMessage } from '../uet/message';
import { pdsAck } from '../uet/pds-ack';
import { PacketContext, wasTrimmed } from './context';
import { encode } from './encode';
import { flag, macAddress, uint } from './field';
import { layout } from './layout';
import { Packet } from './packet';
import { protocol } from './protocol';
import { Registry } from './registry';
import { table } from './table';

describe('a declaration', () => {
  test.each([
    ['a key that is no identifier', { 'a() {}; b': flag('A') }, 'needs another key'],
    ['a key that a view has already', { start: flag('A') }, 'needs another key'],
    ['a number over five bytes', { a: flag('A'), b: uint(32, 'B') }, 'within four bytes'],
    ['an address off a byte boundary', { a: flag('A'), b: macAddress('B') }, 'byte boundary'],
    ['a condition on a later field', { a: flag('A', { when: { b: 1 } }), b: flag('B') }, 'no earlier field'],
    ['a condition that is no number', { a: flag('A'), b: flag('B', { when: { a: '1' } }) }, 'whole numbers'],
  ])('is refused for %s', (_, fields, reason) => {
    expect(() => layout({ name: 'test', fields })).toThrow(reason);
  });

  test('encodes to the bytes that the layout tables give', () => {
    const target = new Uint8Array(32);
    const values = {
      type: 8,
      nh: 4,
      m: 1,
      retx: 1,
      ack_psn_offset: -2,
      cack_psn: 65536,
      spdcid: 66,
      dpdcid: 33,
    };
    const state = { mpr: 8, sack_bitmap: 0xdn, service_time: 4, rcvd_bytes: 2, ooo_count: 2 };
    expect(encode(pdsAck, { ...values, ...state }, target, 0)).toBe(32);
    expect(target).toEqual(bytesOf('4230fffe0001000000420021 00080000 000000000000000d 0004000000020002'));
  });
});

describe('a view', () => {
  const packet = new Packet(new Registry(builtInProtocols));
  const moveTo = (bytes) => packet.dissect(bytes, 0, bytes.length, bytes.length, ethernet.route);

  test('follows the packet, and is absent from one that lacks its header', () => {
    const [network, transport] = [packet.header(ipv4), packet.header(udp)];
    moveTo(overIpv4(17, udpDatagram(53)));
    expect([network.present, transport.dstport]).toEqual([true, 53]);
    moveTo(overIpv6(17, udpDatagram(123)));
    expect([network.present, transport.dstport]).toEqual([false, 123]);
  });

  test('keeps all 64 bits of a wide field', () => {
    moveTo(bytesOf(trimChain.ack.subarray(0, 58), 'fedcba9876543211', trimChain.ack.subarray(66)));
    expect(packet.header(pdsAck).sack_bitmap).toBe(0xfedcba9876543211n);
  });
});

describe('a tree', () => {
  test('places each field on its bytes and bits', () => {
    const { node, labels } = decode(trimChain.original);
    expect(node('uet.pds.psn')).toMatchObject({ buffer: 0, start: 46, length: 4 });
    expect(node('uet.crc')).toMatchObject({ start: 114, length: 4 });
    expect(labels).toContain('.... .001 1... .... = Next header: Standard request (3)');
  });

  test('ends with the buffers that the engine derived', () => {
    const context = new PacketContext();
    context.derivedBuffers.push({
      title: 'Message',
      bytes: bytesOf('c0ffee'),
      route: reassembledMessage.route,
    });
    const { node, fields } = decode(trimChain.original, { context });
    expect(node('uet.message.data')).toMatchObject({ buffer: 1, start: 0, length: 3 });
    expect(fields).toMatchObject({ 'uet.message.data': 'c0ffee', 'uet.pds.psn': '65538' });
  });

  test('takes from the context what the bytes cannot show, for that packet only', () => {
    const stub = overIpv4(253, 'c123 0000 1188fffd0001000200210042 010b0007');
    const context = new PacketContext();
    context.set(wasTrimmed, true);
    expect(decode(stub, { context }).tree.at(-1).field.name).toBe('frame.shortened');
    expect(decode(stub).tree.at(-1).field.name).toBe('_ws.malformed');
  });
});

test('a walk passes between the functions that a long list of protocols is compiled into', () => {
  const links = table('test.link', 8);
  const chain = Array.from({ length: 250 }, (_, key) =>
    protocol({
      name: `link${key}`,
      title: 'Link',
      spec: 'none',
      on: [links.claim(key)],
      fields: { following: uint(8, 'Next') },
      next: (h) => links.lookup(h.following),
    }),
  );
  const names = [];
  const packet = new Packet(new Registry(chain));
  packet.dissect(bytesOf('f0 05 78 ff 00'), 0, 5, 5, links.lookup(120), ({ info }) => names.push(info.name));
  expect([names, packet.payloadStart]).toEqual([['link120', 'link240', 'link5', 'link120'], 4]);
});
