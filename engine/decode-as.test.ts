import { expect, test } from 'vitest';
import { builtInProtocols } from '../dissectors';
import { udpPort } from '../dissectors/tables';
import { pcapOf } from '../testing/capture-files';
import { bytesOf, overEthernet, ipv4Packet, overIpv4, udpDatagram } from '../testing/literal-frames';
import { columnsOf } from '../testing/plugins';
import { decodeAsChoices, parseDecodeAs } from './decode-as';
import { UsageError } from './support/errors';

const PDS_REQUEST = '1180 0001 00010002 0021 0042';
const toPort = (port) => overIpv4(17, udpDatagram(port, PDS_REQUEST));
const protocolsOf = (frames, ...decodeAs) =>
  columnsOf(pcapOf(frames), { decodeAs }).map(({ protocol }) => protocol);

test.each([
  ['udp.port==9001,uet', ['UDP', 'UET', 'UDP', 'UDP']],
  [' udp.port == 0x2329 , uet ', ['UDP', 'UET', 'UDP', 'UDP']],
  ['udp.port=9001,uet', ['UDP', 'UET', 'UDP', 'UDP']],
  ['udp.port==9001-9002,uet', ['UDP', 'UET', 'UET', 'UDP']],
  ['udp.port==9000:3,uet', ['UET', 'UET', 'UET', 'UDP']],
])('%s claims its ports and no others', (rule, protocols) => {
  expect(protocolsOf([9000, 9001, 9002, 9003].map(toPort), rule)).toEqual(protocols);
});

test('"data" turns a port off, and the last rule for a port wins', () => {
  expect(protocolsOf([toPort(4793)], 'udp.port==4793,data')).toEqual(['UDP']);
  expect(protocolsOf([toPort(4793)], 'udp.port==4793,data', 'udp.port==4793,uet')).toEqual(['UET']);
});

test('a source port that is entropy never selects the protocol', () => {
  expect(protocolsOf([toPort(9000)], 'udp.port==0xc123,uet')).toEqual(['UDP']);
});

test('a protocol with two forms takes the one that belongs to the table', () => {
  expect(protocolsOf([overIpv4(200, bytesOf('1234 0000', PDS_REQUEST))], 'ip.proto==200,uet')).toEqual([
    'UET',
  ]);
});

test('a protocol may be put on a table where it has no claim', () => {
  const inner = ipv4Packet(6, '0001 0002 00000000 00000000 5002 0000 0000 0000');
  expect(protocolsOf([overIpv4(17, udpDatagram(9000, inner))], 'udp.port==9000,ip')).toEqual(['TCP']);
  expect(protocolsOf([overEthernet(0x88b5, inner)], 'ethertype==0x88b5,ip')).toEqual(['TCP']);
});

test('every choice that is offered can be taken', () => {
  const choices = decodeAsChoices(udpPort, builtInProtocols);
  expect(choices).toEqual(expect.arrayContaining(['uet', 'data']));
  for (const name of choices)
    expect(parseDecodeAs(`udp.port==1,${name}`, builtInProtocols).protocol?.info.name ?? 'data').toBe(name);
});

test.each([
  ['uet', 'written like'],
  ['udp.port==9000', 'written like'],
  ['sctp.port==1,uet', 'not by "sctp.port"'],
  ['udp.port==65536,uet', '0 to 65535'],
  ['ip.proto==250:7,uet', '0 to 255'],
  ['udp.port==9-8,uet', 'rising range'],
  ['udp.port==9:0,uet', 'rising range'],
  ['udp.port==1e3,uet', 'takes a number'],
  ['udp.port==http,uet', 'takes a number'],
  ['udp.port==1,uet.pds', 'no protocol "uet.pds"'],
  ['udp.port==1,nonsense', 'For udp.port there are'],
])('%s is refused', (rule, words) => {
  const parse = () => parseDecodeAs(rule, builtInProtocols);
  expect(parse).toThrow(UsageError);
  expect(parse).toThrow(words);
});
