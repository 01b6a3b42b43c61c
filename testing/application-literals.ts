/** Application messages written out from their specifications. */
import { bytesOf, hex } from './literal-frames';

const ascii = (text) => Buffer.from(text);
/** Bytes with their length before them. */
function sized(lengthBytes, ...pieces) {
  const body = bytesOf(...pieces);
  return bytesOf(hex(body.length, lengthBytes), body);
}

const name = (text) => bytesOf(...text.split('.').map((label) => sized(1, ascii(label))), '00');
const record = (owner, type, ...data) => bytesOf(owner, hex(type, 2), '0001 0000003c', sized(2, ...data));

export const dnsResponse = bytesOf(
  '1234 8180 0001 0008 0000 0000',
  name('example.com'),
  '00ff 0001',
  record('c00c', 5, '03', ascii('www'), 'c00c'),
  record('c00c', 15, '000a 04', ascii('mail'), 'c00c'),
  record('c00c', 16, sized(1, ascii('v=1')), sized(1, ascii('two'))),
  record('c00c', 6, '02', ascii('ns'), 'c00c c00c 00000001 00000002 00000003 00000004 00000005'),
  record(name('_ldap._tcp.example.com'), 33, '0001 0002 0185 c00c'),
  record('c00c', 12, name('host.example.org')),
  record('c00c', 28, 'fd000000000000000000000000000001'),
  record('c00c', 65, '0001 00 0001', sized(2, '02', ascii('h2'))),
);

function bgpMessage(type, ...pieces) {
  const body = bytesOf(...pieces);
  return bytesOf('ff'.repeat(16), hex(19 + body.length, 2), hex(type, 1), body);
}

const attribute = (flagsAndType, ...value) => bytesOf(flagsAndType, sized(1, ...value));
const update = (attributes, routes = '') => bgpMessage(2, '0000', sized(2, ...attributes), routes);
const IPV6_HOP = 'fd000000000000000000000000000001 fe800000000000000000000000000001';
const EVPN_MAC_ROUTE = `00010a0000010002 ${'00'.repeat(10)} 00000000 30 020000000001 20 0a010101 0003e8`;

export const bgpMessages = {
  keepalive: bgpMessage(4),
  update: update(
    [
      attribute('4001', '00'),
      attribute('4002', '0202 0000fde9 fa56ea01'),
      attribute('4003', '0a000001'),
      attribute('8004', '00000005'),
      attribute('4005', '00000064'),
      attribute('c007', '0000fde9 0a000009'),
      attribute('c008', 'fde90007 ffffff01'),
      attribute('c020', '0000fde9 00000001 00000002'),
    ],
    '18 0a0102 11 0a0280',
  ),
  withPathIds: update([attribute('4001', '00')], '00000001 18 0a0102'),
  ipv6: update([
    attribute('800e', '0002 01', sized(1, IPV6_HOP), '00 40 20010db800010002'),
    attribute('800f', '0002 01 20 20010db9'),
  ]),
  evpn: update([
    attribute('800e', '0019 46 04 0a000001 00 02', sized(1, EVPN_MAC_ROUTE)),
    attribute('c010', '0002fde9000003e8'),
  ]),
  refresh: bgpMessage(5, '0001 00 01'),
  shutdown: bgpMessage(3, '0602', sized(1, ascii('upgrade'))),
};

export const tlsRecord = (type, ...body) => bytesOf(hex(type, 1), '0303', sized(2, ...body));
const extension = (type, ...value) => bytesOf(hex(type, 2), sized(2, ...value));
const hello = (type, choices, ...extensions) =>
  tlsRecord(22, hex(type, 1), sized(3, '0303', '5a'.repeat(32), '00', choices, sized(2, ...extensions)));

export const clientHello = hello(
  1,
  '0004 1301 c02f 0100',
  extension(0, sized(2, '00', sized(2, ascii('example.com')))),
  extension(16, sized(2, sized(1, ascii('h2')), sized(1, ascii('http/1.1')))),
  extension(43, sized(1, '0304 0303')),
);
export const serverHello = hello(2, '1301 00', extension(43, '0304'));

export const httpMessages = {
  get: 'GET /a?b=1 HTTP/1.1\r\nHost: example.com\r\nCookie: k=v\r\n\r\n',
  head: 'HEAD / HTTP/1.1\r\nHost: example.com\r\n\r\n',
  headAnswer: 'HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n',
  sized: 'HTTP/1.1 404 Not Found\r\ncontent-length: 12\r\n\r\nGET nothing\n',
  chunked:
    'HTTP/1.1 201 Created\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\nA\r\n0123456789\r\n0\r\n\r\n',
};

/** By destination port. */
export const datagrams = {
  53: dnsResponse,
  5353: bytesOf('0000 8400 0000 0001 0000 0000', name('printer.local'), '0001 8001 00000078 0004 0a000007'),
  3784: bytesOf('2144 0321 00000001 00000002 000f4240 000f4240 00000000 0109 02', ascii('secret')),
  123: bytesOf(
    '24 02 06 e8 00000015 00000952 0a000001',
    'e0000000 80000000'.repeat(3),
    '00000001 00000000',
    '00000001',
    'ab'.repeat(16),
  ),
  319: bytesOf(
    '03 02 0036 0000 0200 0000000001008000 00000000 0200000000000001 0001 0007 05 7f',
    '000000000009 00000005 0200000000000002 0002',
  ),
  67: bytesOf(
    '01010601 00000007',
    '00'.repeat(20),
    '020000000001',
    '00'.repeat(202),
    '63825363 350103 0c',
    sized(1, ascii('gpu7')),
    '3d07 01020000000001 5208 01026530 02020a0b ff',
  ),
  547: bytesOf(
    '0c00',
    IPV6_HOP,
    '0009',
    sized(2, '01 000007 0008 0002 0064 0019', sized(2, '00000001 00000002 00000003')),
  ),
};

export const withLength = (message) => sized(2, message);
