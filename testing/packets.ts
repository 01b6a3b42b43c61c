/** Frames laid out byte by byte from the specifications, without the dissectors' encoder. */
import { PcapWriter } from '../engine/capture/pcap-writer';

export const EPOCH_SECONDS = 1_700_000_000;
/** Long enough for an ACK to have crossed a fabric, so that a capture looks taken at the sender. */
export const STEP_NS = 2000;

const UDP = 17;
const TCP = 6;
const MIN_FRAME_BYTES = 60;

/** A big-endian integer of `count` bytes; negative values in two's complement. */
export const bytesOf = (count, value) =>
  Array.from({ length: count }, (_, index) =>
    Number((BigInt(value) >> BigInt(8 * (count - 1 - index))) & 255n),
  );

export const zeros = (count) => Array.from({ length: count }, () => 0);

/** Packets go from 10.0.0.`from` to 10.0.0.`to`, or the other way with `back`. */
export const addressesOf = ({ from = 1, to = 2, back = false }) =>
  (back ? [to, from] : [from, to]).flatMap((host) => [10, 0, 0, host]);

/**
 * An IPv4 frame. `cutTo` shortens it on the wire, as a switch or a mirror port does, and `stale` then
 * leaves the IP length as it was. `at` is its time in nanoseconds.
 */
export function ipFrame(protocol, body, options) {
  const { dscp = 10, ce = false, ttl = 64, cutTo = Infinity, stale = false, at } = options;
  const length = stale ? 20 + body.length : Math.min(20 + body.length, cutTo - 14);
  const link = [2, 0, 0, 0, 0, 2, 2, 0, 0, 0, 0, 1, 8, 0];
  const ip = [0x45, (dscp << 2) | (ce ? 3 : 2), ...bytesOf(2, length), 0, 0, 0x40, 0, ttl, protocol, 0, 0];
  const bytes = [...link, ...ip, ...addressesOf(options), ...body].slice(0, cutTo);
  return { at, bytes: Uint8Array.from([...bytes, ...zeros(Math.max(0, MIN_FRAME_BYTES - bytes.length))]) };
}

export const udpHeader = (source, destination, payloadBytes) =>
  [source, destination, 8 + payloadBytes, 0].flatMap((word) => bytesOf(2, word));

export const udp = ({ ports: [source, destination], bytes, ...options }) =>
  ipFrame(UDP, [...udpHeader(source, destination, bytes), ...zeros(bytes)], options);

export function tcp({ ports: [source, destination], flags = 0x10, bytes = 0, ...options }) {
  const header = [...bytesOf(2, source), ...bytesOf(2, destination), ...zeros(8), 0x50, flags, ...zeros(6)];
  return ipFrame(TCP, [...header, ...zeros(bytes)], options);
}

/** A pcap file. A frame with no time of its own comes `stepNs` after the one before; the first at 0. */
export function pcapOf(frames, { snapLength = 65_535, stepNs = STEP_NS } = {}) {
  const writer = new PcapWriter(snapLength);
  let nowNs = -stepNs;
  for (const { at, bytes } of frames) writer.add(EPOCH_SECONDS, (nowNs = at ?? nowNs + stepNs), bytes);
  return Buffer.concat(writer.take());
}

/** The header and the records of a little-endian pcap file. */
export function splitPcap(file) {
  const records = [];
  for (let at = 24; at < file.length; at += records.at(-1).length) {
    records.push(file.subarray(at, at + 16 + file.readUInt32LE(at + 8)));
  }
  return { header: file.subarray(0, 24), records };
}
