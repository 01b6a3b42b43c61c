/** sFlow datagrams laid out word by word, without the dissectors' encoder. */
import { bytesOf, hex, overIpv4, udpDatagram } from './literal-frames';

export const words = (...values) => bytesOf(...values.map((value) => hex(value, 4)));

/** A sample or a record: its tag, its length and its body. */
export function item(tag, ...pieces) {
  const body = bytesOf(...pieces);
  return bytesOf(words(tag, body.length), body);
}

export const headerRecord = (header, { protocol = 1, frameBytes = header.length + 4 } = {}) =>
  item(1, words(protocol, frameBytes, 4, header.length), header, new Uint8Array(-header.length & 3));

export const flowSample = (input, output, ...records) =>
  item(1, words(7, 0x01000005, 1000, 5000, 0, input, output, records.length), ...records);

export const expandedSample = (input, output, ...records) =>
  item(3, words(8, 0, 5, 2048, 9000, 1, ...input, ...output, records.length), ...records);

export const discard = (input, output, reason, ...records) =>
  item(5, words(9, 0, 5, 0, input, output, reason, records.length), ...records);

export const IPV4_AGENT = '00000001 c0000209';
export const IPV6_AGENT = '00000002 20010db8000000000000000000000009';

export const datagram = (agent, ...samples) =>
  overIpv4(17, udpDatagram(6343, words(5), agent, words(3, 77, 60_000, samples.length), ...samples));

export const sampled = (port) => overIpv4(17, udpDatagram(port, 'aabbcc'));

export const sflowFrames = {
  flow: datagram(
    IPV4_AGENT,
    flowSample(11, 12, headerRecord(sampled(9001)), item(1001, words(10, 3, 20, 4))),
  ),
  dropped: datagram(IPV4_AGENT, flowSample(11, 0x40000103, headerRecord(sampled(9001)))),
  flooded: datagram(IPV4_AGENT, flowSample(0x3fffffff, 0x80000007, headerRecord(sampled(9001)))),
  expanded: datagram(
    IPV6_AGENT,
    expandedSample([0, 11], [0, 12], headerRecord(sampled(9001).subarray(14), { protocol: 11 })),
  ),
  routed: datagram(IPV4_AGENT, expandedSample([0, 11], [1, 258], item(1002, IPV6_AGENT, words(48, 64)))),
  counters: datagram(
    IPV4_AGENT,
    item(
      2,
      words(4, 0x01000005, 1),
      item(1, words(5, 6, 93, 0x21dba000, 1, 1, 1, 2, 3, 4, 5, 6, 7, 8, 2, 9, 10, 11, 12, 13, 14, 0)),
    ),
  ),
  vendor: datagram(
    IPV4_AGENT,
    item(0x0113d001, words(1, 2)),
    flowSample(1, 2, item(0x0113d001, words(3)), item(999, words(4))),
  ),
};
