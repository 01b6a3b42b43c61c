/** The Internet checksum (RFC 1071), verified only for the tree and never while indexing. */
import { readUint16, wasTrimmed, type Header, type Packet, type ValueNames } from '../core';
import { intendedRoute } from '../telemetry/srv6/route';
import { finalDestinationAt, isInFragment } from './enclosing';

/** The values of every `*.checksum.status` field. */
export const ChecksumStatus = { bad: 0, good: 1, unverified: 2, absent: 3, illegal: 4 } as const;
export type ChecksumStatus = (typeof ChecksumStatus)[keyof typeof ChecksumStatus];

export const checksumStatusNames: ValueNames = {
  0: 'Bad',
  1: 'Good',
  2: 'Unverified',
  3: 'Not present',
  4: 'Illegal',
};

const ALL_ONES = 0xffff;

function fold(sum: number): number {
  while (sum > ALL_ONES) sum = (sum % 0x10000) + Math.floor(sum / 0x10000);
  return sum;
}

/** The ones' complement sum of big-endian words. An odd last byte is the high half of one. */
export function sumOfWords(bytes: Uint8Array, start: number, end: number): number {
  let sum = (end - start) & 1 ? bytes[end - 1] << 8 : 0;
  for (let at = start; at + 1 < end; at += 2) sum += readUint16(bytes, at);
  return fold(sum);
}

/** Undefined unless all of the header and its payload is there. */
export function messageSum(packet: Packet, header: Header): number | undefined {
  if (header.limit < header.end || packet.context.get(wasTrimmed)) return undefined;
  return isInFragment(packet, header.start) ? undefined : sumOfWords(packet.bytes, header.start, header.end);
}

/** Like `messageSum`, with the pseudo header of the enclosing IPv4 or IPv6 packet. */
export function transportSum(packet: Packet, header: Header, protocolNumber: number): number | undefined {
  const { bytes, network } = packet;
  const message = network.addressBytes > 0 ? messageSum(packet, header) : undefined;
  const destinationAt = finalDestinationAt(packet, header.start);
  if (message === undefined || destinationAt === undefined) return undefined;
  const sumWith = (destination: Uint8Array, at: number): number =>
    fold(
      message +
        sumOfWords(bytes, network.sourceAt, network.sourceAt + network.addressBytes) +
        sumOfWords(destination, at, at + network.addressBytes) +
        protocolNumber +
        (header.end - header.start),
    );
  const sum = sumWith(bytes, destinationAt);
  if (sum === ALL_ONES || network.addressBytes !== 16) return sum;
  // Nodes rewrite an address that holds compressed SIDs, so a mismatch proves nothing.
  const last = intendedRoute(packet, network.start, header.start)?.segments.at(-1);
  if (!last?.block) return sum;
  return sumWith(last.address, 0) === ALL_ONES ? ALL_ONES : undefined;
}

/** For a sum that takes in the checksum field itself. */
export function statusOfSum(sum: number | undefined): ChecksumStatus {
  if (sum === undefined) return ChecksumStatus.unverified;
  return sum === ALL_ONES ? ChecksumStatus.good : ChecksumStatus.bad;
}

/** What the checksum field should hold, given a sum that took in what it does hold. */
export const correctChecksum = (sum: number, stored: number): number =>
  ALL_ONES - fold(sum + ALL_ONES - stored);

/** Good or bad; unverified where bytes are missing. The caller asks its own setting first. */
export function transportChecksumStatus(
  packet: Packet,
  header: Header,
  protocolNumber: number,
): ChecksumStatus {
  return statusOfSum(transportSum(packet, header, protocolNumber));
}
