/** INT, its reports and IFA as literal bytes, written from the specifications' tables. */
import { builtInProtocols } from '../dissectors';
import { Packet } from '../dissectors/core/packet';
import { Registry } from '../dissectors/core/registry';
import { Traces } from '../dissectors/core/trace';
import { ethernet } from '../dissectors/link/ethernet';
import { parseSettings } from '../engine/settings';
import { bytesOf, hex, ipv4Packet, overEthernet, overIpv4, udpDatagram } from './literal-frames';

const words = (bytes) => hex(bytes.length / 4, 1);

/** Node, ports, latency and queue. Node 2 is the later hop. */
export const TWO_HOPS = '00000002 0015 0016 000003e8 03000050  00000001 000b 000c 000001f4 03000028';
export const MD = `20000406 f000 0000 0000 0000 ${TWO_HOPS}`;
export const MX = '20000000 f000 0000 0000 0000';

/** A 2.x shim: its first byte, its last two, and what it counts. */
export const shim = (first, last, body = MD) => bytesOf(first, words(bytesOf(body)), last, body);
/** A shim before 2.0. */
export const oldShim = (last, body) => bytesOf('0100', words(bytesOf('00000000', body)), last, body);

export const withDscp = (dscp, frame) => frame.with(15, dscp << 2);
export const tcpSegment = (port, sequence, ...payload) =>
  bytesOf('c123', hex(port, 2), hex(sequence, 4), '00000001 5018 ffff 0000 0000', ...payload);

export const innerPacket = ipv4Packet(17, udpDatagram(60000, 'abcdef01'));
export const gpe = (next, ...payload) =>
  overIpv4(17, udpDatagram(4790, '0c0000', next, '00002a00', ...payload));
export const geneve = (...options) =>
  overIpv4(17, udpDatagram(6081, words(bytesOf(...options)), '00 0800 00002a00', ...options, innerPacket));

/** Trident 3's record, as in Broadcom's own example. */
export const ifaRecord = (device = 'ddddd') =>
  `1${device}0a 00000000 005f005b 00987ba8 3b9acca0 000aaaaa 900ddeed 900dfeed`;

/** Puts IFA into a transport's bytes as a switch does, leaving its header as it is. */
export function ifaPacket(transport, { protocol = 17, flags = '04', records = ifaRecord(), gns = 'f' } = {}) {
  const split = protocol === 17 ? 8 : 20;
  const metadata = bytesOf('33223f', words(bytesOf(records)), records);
  const header = `2${gns} ${hex(protocol, 1)} ${flags} ff`;
  return overIpv4(253, header, transport.subarray(0, split), metadata, transport.subarray(split));
}

export const PROBE_HEADER = 'aaaaaaaa bbbbbbbb 0101 0000 ffffffff ff01 0000 1fe0 0020 0000 0007';
/** Received 100 ns before a second ends, and sent 200 ns after. */
export const probeRecord = (seconds = '0000 00000009') =>
  `0000002b 01 02 40 05 ${seconds} 3b9ac99c 000000c8 0010 0001 0005 00000400`;

export const report = (...payload) => overIpv4(17, udpDatagram(32766, ...payload));
export const stampedPacket = ipv4Packet(17, udpDatagram(5000, shim('14', 'ea60'), 'abcdef01'));

/** All of these decode without a setting. */
export const insertedFrames = {
  intByPort: overEthernet(0x0800, stampedPacket),
  intInGpe: gpe('82', shim('10', '0001'), innerPacket),
  intInGre: overIpv4(47, '0000 4569', shim('18', '0800'), innerPacket),
  report: report(
    '20400009 00000003 14 19 03 20 7000 0000 0000 0000 001f0020 000005dc 03000078',
    stampedPacket,
  ),
  ifa: ifaPacket(udpDatagram(60000, 'abcdef01')),
  probe: overIpv4(17, udpDatagram(60000, PROBE_HEADER, probeRecord(), 'abcdef01')),
  intInGeneve: geneve('0103 01 0b', MD),
};

const cursors = new Map();

/** A frame's traces as plain objects, without what is absent. */
export function tracesIn(
  bytes,
  { settings = [], wireBytes = bytes.length, capturedBytes = bytes.length } = {},
) {
  const key = settings.join();
  if (!cursors.has(key))
    cursors.set(key, new Packet(new Registry(builtInProtocols, parseSettings(settings))));
  const packet = cursors.get(key);
  const traces = (packet.traces = new Traces());
  packet.dissect(bytes, 0, capturedBytes, wireBytes, ethernet.route);
  const present = (object) =>
    Object.fromEntries(Object.entries(object).filter(([, value]) => !Number.isNaN(value)));
  return traces.list
    .slice(0, traces.count)
    .map((trace) => Object.assign(present(trace), { hops: trace.hops.slice(0, trace.count).map(present) }));
}

export const nodesIn = (...given) => tracesIn(...given).map(({ hops }) => hops.map(({ node }) => node));
