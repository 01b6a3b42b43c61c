/** Traces and expected values for the tests of IOAM, Path Tracing and SRv6. */
import { readFileSync } from 'node:fs';
import { builtInProtocols } from '../dissectors';
import { Packet } from '../dissectors/core/packet';
import { Registry } from '../dissectors/core/registry';
import { Traces } from '../dissectors/core/trace';
import { ethernet } from '../dissectors/link/ethernet';
import { parseSettings } from '../engine/settings';
import { bytesOf, hex, ipv6Packet } from './literal-frames';
import { capturePath } from './outside';

const packets = new Map();

function packetWith(settings) {
  const key = settings.join(' ');
  if (!packets.has(key))
    packets.set(key, new Packet(new Registry(builtInProtocols, parseSettings(settings))));
  return packets.get(key);
}

/** The traces of an Ethernet frame, each with only its own hops. */
export function tracesOf(bytes, { settings = [], wireBytes = bytes.length, known } = {}) {
  const packet = packetWith(settings);
  const traces = (packet.traces = new Traces(known));
  packet.dissect(bytes, 0, bytes.length, wireBytes, ethernet.route);
  return traces.list;
}

export const column = (trace, key) => trace.hops.slice(0, trace.count).map((hop) => hop[key]);

/** What a format's learner concludes from `{ bytes, seconds, ns }` frames, and their traces after that. */
export function learn(format, frames, settings = []) {
  const learner = format.createLearner(packetWith(settings).settings);
  for (const { bytes, seconds = 0, ns = 0 } of frames)
    for (const trace of tracesOf(bytes, { settings })) learner.observe(trace, seconds, ns);
  const { known } = new Traces();
  const conclusion = learner.conclude(known);
  return { ...conclusion, learner, known, read: ({ bytes }) => tracesOf(bytes, { settings, known })[0] };
}

/** The frames of a little-endian pcap file among the reference captures. */
export function framesOf(...path) {
  const file = readFileSync(capturePath(...path));
  const nsPerTick = file.readUInt32LE(0) === 0xa1b23c4d ? 1 : 1000;
  const frames = [];
  for (let at = 24; at < file.length; at += 16 + file.readUInt32LE(at + 8)) {
    const bytes = file.subarray(at + 16, at + 16 + file.readUInt32LE(at + 8));
    frames.push({ bytes, seconds: file.readUInt32LE(at), ns: file.readUInt32LE(at + 4) * nsPerTick });
  }
  return frames;
}

export const option = (type, ...data) => bytesOf(hex(type, 1), hex(bytesOf(...data).length, 1), ...data);

/** A hop-by-hop or destination options header, filled up with Pad1. */
export function optionsHeader(next, ...options) {
  const { length } = bytesOf(...options);
  const units = Math.ceil((length + 2) / 8);
  return bytesOf(hex(next, 1), hex(units - 1, 1), ...options, new Uint8Array(8 * units - 2 - length));
}

/** Hexadecimal for an address as it is written. */
export function address(text) {
  const [head, tail = []] = text.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail];
  return groups.map((group) => group.padStart(4, '0')).join('');
}

export function packetTo(destination, next, ...payload) {
  const packet = ipv6Packet(next, ...payload);
  packet.set(bytesOf(address(destination)), 24);
  return packet;
}

/** `segments` are in travel order, and the TLVs must fill whole units of eight bytes. */
export function srh(next, segmentsLeft, segments, ...tlvs) {
  const body = bytesOf(...segments.toReversed().map(address), ...tlvs);
  const lastEntry = (segments.length - 1) & 0xff;
  return bytesOf(Uint8Array.of(next, body.length / 8, 4, segmentsLeft, lastEntry, 0, 0, 0), body);
}
