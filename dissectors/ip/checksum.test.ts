/** `engine/packets/tshark.test.ts` compares the verdicts on all reference captures with tshark's. */
import { expect, test } from 'vitest';
import { bytesOf, decode, overEthernet, overIpv4, overIpv6 } from '../../testing/literal-frames';
import { plainDatagram } from '../../testing/network-literals';
import { sumOfWords } from './checksum';

const settings = ['ip.check_checksum:TRUE', 'udp.check_checksum:TRUE'];
const verdict = (frame, name, options) => {
  const { fields } = decode(frame, { settings, ...options });
  return [fields[`${name}.checksum.status`], fields[`${name}.checksum_calculated`]];
};

test('the sum is that of the example in RFC 1071', () => {
  expect(sumOfWords(bytesOf('0001 f203 f4f5 f6f7'), 0, 8)).toBe(0xddf2);
});

test('an IPv4 header is verified only on request', () => {
  const frame = overEthernet(0x0800, '4500 0073 0000 4000 4011 b861 c0a8 0001 c0a8 00c7');
  expect(verdict(frame, 'ip', { settings: [] })).toEqual(['2', undefined]);
  expect(verdict(frame, 'ip')).toEqual(['1', '0xb861']);
  expect(verdict(frame.with(25, 0), 'ip')).toEqual(['0', '0xb861']);
});

test('a UDP checksum of zero is absent over IPv4, and illegal over IPv6', () => {
  expect([overIpv4, overIpv6].map((over) => verdict(over(17, plainDatagram), 'udp')[0])).toEqual(['3', '4']);
});

test('a datagram that was not captured whole is unverified, not bad', () => {
  const frame = overIpv4(17, plainDatagram.with(7, 1));
  expect(verdict(frame, 'udp')[0]).toBe('0');
  expect(verdict(frame.subarray(0, -1), 'udp', { wireBytes: frame.length })).toEqual(['2', undefined]);
});
