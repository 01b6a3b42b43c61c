import { booleanSetting, protocol, uint, valueField, type Header, type Packet } from '../core';
import { ChecksumStatus, statusOfSum } from '../ip/checksum';
import { calculatedChecksum, checksumVerdict } from '../ip/checksum-fields';
import { ipProtocol, udpPort } from '../tables';
import { hintField, listHint, sumUnlessStale } from './inserted';

const UDP = 17;
const HEADER_BYTES = 8;

const checkSetting = booleanSetting('udp.check_checksum', 'Verify UDP checksums.', false);
const zeroSetting = booleanSetting(
  'udp.ignore_ipv6_zero_checksum',
  'Accept a UDP checksum of zero over IPv6 from any protocol, not only from UET, RoCE and tunnels.',
  false,
);
const payload = valueField('udp.payload', 'Payload', 'bytes');
const hint = hintField('udp');

type Datagram = Header & { checksum: number; dstport: number };

const sumOf = (h: Datagram, packet: Packet): number | undefined =>
  h.checksum !== 0 && packet.settings.get(checkSetting) ? sumUnlessStale(packet, h, UDP) : undefined;

/** UET and RoCE always leave the checksum zero, and tunnels may (RFC 6935). They claim only the destination port. */
const mayOmitChecksum = ({ dstport }: Datagram, packet: Packet): boolean =>
  packet.isClaimed(udpPort.lookup(dstport)) && !packet.isClaimed(udpPort.lookupSource!(dstport));

function statusOf(h: Datagram, packet: Packet): ChecksumStatus {
  if (h.checksum !== 0) return statusOfSum(sumOf(h, packet));
  const isRequired =
    packet.network.addressBytes === 16 &&
    !packet.isQuoted &&
    !packet.settings.get(zeroSetting) &&
    !mayOmitChecksum(h, packet);
  return isRequired ? ChecksumStatus.illegal : ChecksumStatus.absent;
}

export const udp = protocol({
  name: 'udp',
  title: 'User Datagram Protocol',
  column: 'UDP',
  spec: 'RFC 768',
  on: [ipProtocol.claim(UDP)],
  transport: 'datagram',
  settings: [checkSetting, zeroSetting],
  fields: {
    srcport: uint(16, 'Source port', { also: ['udp.port'] }),
    dstport: uint(16, 'Destination port', { also: ['udp.port'] }),
    length: uint(16, 'Length', { unit: 'bytes' }),
    checksum: uint(16, 'Checksum', { hex: 4, explain: (sum) => (sum === 0 ? 'not used' : undefined) }),
  },
  derived: {
    checksum_calculated: calculatedChecksum(sumOf),
    ...checksumVerdict('udp.checksum.bad', statusOf),
  },
  // A length of 0 marks a jumbogram. One past the IP packet's end is what trimming leaves, and no error.
  span: (h) => h.length || h.enclosingEnd - h.start,
  next: (h, packet) => udpPort.between(h.srcport, h.dstport, packet),
  heading: (h) => `Src Port: ${h.srcport}, Dst Port: ${h.dstport}`,
  summary: (h, packet) =>
    `${h.srcport} → ${h.dstport} Len=${Math.max(0, h.end - h.start - HEADER_BYTES - packet.insertion.bytes)}`,
  values: [payload, hint],
  listParts(h, packet, sink) {
    listHint(hint, h, packet, sink);
    const value = packet.bytes.subarray(h.payloadStart, h.limit);
    if (value.length > 0)
      sink.value(payload, value, h.payloadStart, value.length, `Payload (${value.length} bytes)`);
  },
});
