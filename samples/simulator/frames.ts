import { formatIpv4, formatIpv6 } from '../../dissectors/core/addresses';
import { encode } from '../../dissectors/core/encode';
import { readUint16 } from '../../dissectors/core/read';
import { ipv4 } from '../../dissectors/ip/ipv4';
import { ipv6 } from '../../dissectors/ip/ipv6';
import { ECN_CONGESTION_EXPERIENCED } from '../../dissectors/ip/names';
import { ethernet } from '../../dissectors/link/ethernet';
import { vlan } from '../../dissectors/link/vlan';
import { udp } from '../../dissectors/transport/udp';
import { computeCrc, CRC_BYTES } from '../../dissectors/uet/crc';
import { ipProtocolsSetting, udpPortsSetting } from '../../dissectors/uet/settings';
import { uetOverIp } from '../../dissectors/uet/uet';
import { endsOf, INITIAL_HOP_LIMIT, type SimPacket } from './packet';
import type { TransportSpec, WireSpec } from './scenario';
import { stampOf } from './stamps';
import type { Stamp } from './stamps/stamp';
import { writeUetHeaders } from './uet-headers';

const MIN_FRAME_BYTES = 60;
const MAX_HEADER_BYTES = 160;
const ECN_CAPABLE = 2;
const UDP_PROTOCOL = 17;
const HOP_BY_HOP = 0;
const FILLER = 0x5a;

/** Hosts get addresses from the ranges set aside for benchmarks (IPv4) and for documentation (IPv6). */
function addressBytes(host: number, version: 4 | 6): Uint8Array {
  const suffix = [(host + 1) >> 8, (host + 1) & 0xff];
  return Uint8Array.from(
    version === 4 ? [198, 18, ...suffix] : [0x20, 1, 0x0d, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ...suffix],
  );
}

export const addressOf = (host: number, version: 4 | 6): string =>
  (version === 4 ? formatIpv4 : formatIpv6)(addressBytes(host, version), 0);

const macOf = (host: number): Uint8Array => Uint8Array.of(2, 0, 0, 0, (host + 1) >> 8, (host + 1) & 0xff);

function ipv4Checksum(bytes: Uint8Array, start: number): number {
  let sum = 0;
  for (let at = start; at < start + ipv4.fixedBytes; at += 2) sum += readUint16(bytes, at);
  sum = (sum & 0xffff) + (sum >> 16);
  return ~(sum + (sum >> 16)) & 0xffff;
}

/** Turns simulated packets into Ethernet frames, through the dissectors' own header descriptions. */
export class FrameEncoder {
  /** With room for the longest stamp. */
  readonly snapLength: number;
  private readonly stamp?: Stamp;
  private readonly protocol: number;
  private readonly bytes: Uint8Array;
  private readonly view: DataView;
  private readonly ipStart: number;
  private readonly carrierStart: number;
  private readonly uetStart: number;
  private readonly uetHeaderBytes = new Map<SimPacket['kind'], number>();
  private readonly outerHeaders = new Map<string, Uint8Array>();

  constructor(
    private readonly wire: WireSpec,
    private readonly transport: TransportSpec,
  ) {
    this.stamp = stampOf(wire);
    const stampRoom = this.stamp?.maxBytes ?? 0;
    this.snapLength = wire.snapLength + stampRoom;
    this.protocol = wire.native ? ipProtocolsSetting.fallback[0] : UDP_PROTOCOL;
    this.bytes = new Uint8Array(MAX_HEADER_BYTES + stampRoom + transport.mtu);
    this.view = new DataView(this.bytes.buffer);
    this.ipStart = ethernet.fixedBytes + (wire.vlan ? vlan.fixedBytes : 0);
    this.carrierStart = this.ipStart + (wire.ip === 4 ? ipv4 : ipv6).fixedBytes;
    this.uetStart = this.carrierStart + (wire.native ? uetOverIp : udp).fixedBytes;
  }

  /** As the fabric counts them: without a stamp. */
  wireBytes(packet: SimPacket): number {
    return Math.max(MIN_FRAME_BYTES, this.endAfterTrimming(packet));
  }

  /** `kept` is as much of the frame as the snapshot length keeps. The next call overwrites it. */
  encode(packet: SimPacket): { kept: Uint8Array; wireBytes: number } {
    const { bytes, wire, stamp } = this;
    const uetPort = udpPortsSetting.fallback[0];
    const stamped = stamp?.bytesFor(packet, stamp.place === 'ipv6' ? this.protocol : uetPort);
    const stampBytes = stamped?.length ?? 0;
    const extensionBytes = stamp?.place === 'ipv6' ? stampBytes : 0;
    const carrierStart = this.carrierStart + extensionBytes;
    const uetStart = this.uetStart + stampBytes;
    const sentEnd = this.sentEnd(packet) + stampBytes;
    const end = this.endAfterTrimming(packet) + stampBytes;
    const wireBytes = Math.max(MIN_FRAME_BYTES, end);
    const kept = Math.min(this.snapLength, wireBytes);
    bytes.fill(0, 0, MAX_HEADER_BYTES + stampBytes);
    this.writeOuterHeaders(
      packet,
      wire.staleIpLength ? sentEnd : end,
      extensionBytes > 0 ? HOP_BY_HOP : this.protocol,
    );
    if (stamped) bytes.set(stamped, extensionBytes > 0 ? this.carrierStart : this.uetStart);
    const datagram = {
      srcport: packet.entropy,
      dstport: (stamped && stamp?.udpPort) ?? uetPort,
      length: sentEnd - carrierStart,
    };
    if (wire.native) encode(uetOverIp, { entropy: packet.entropy }, bytes, carrierStart);
    else encode(udp, datagram, bytes, carrierStart);
    const crcAt = sentEnd - (wire.crc ? CRC_BYTES : 0);
    bytes.fill(FILLER, writeUetHeaders(packet, this.transport, bytes, uetStart), Math.min(crcAt, kept));
    const sourceAt = this.ipStart + (wire.ip === 4 ? 12 : 8);
    if (wire.crc && crcAt < kept) this.view.setInt32(crcAt, computeCrc(bytes, sourceAt, crcAt));
    return { kept: bytes.subarray(0, kept), wireBytes };
  }

  private sentEnd(packet: SimPacket): number {
    if (!this.uetHeaderBytes.has(packet.kind)) {
      this.uetHeaderBytes.set(
        packet.kind,
        writeUetHeaders(packet, this.transport, new Uint8Array(MAX_HEADER_BYTES), 0),
      );
    }
    const payloadBytes = packet.kind === 'data' ? packet.payloadBytes : 0;
    return (
      this.uetStart + this.uetHeaderBytes.get(packet.kind)! + payloadBytes + (this.wire.crc ? CRC_BYTES : 0)
    );
  }

  /** A packet that is already shorter than the trim size is only re-marked. */
  private endAfterTrimming(packet: SimPacket): number {
    return Math.min(
      this.sentEnd(packet),
      packet.kind === 'data' && packet.trimmed ? this.wire.trimBytes : Infinity,
    );
  }

  /** Encoding is slow, and few packets differ below the entropy value, so those bytes are kept. */
  private writeOuterHeaders(packet: SimPacket, ipEnd: number, next: number): void {
    const { source, destination } = endsOf(packet);
    const treatment = packet.kind === 'data' ? `${packet.trimmed} ${packet.marked}` : '';
    const key = `${source} ${destination} ${ipEnd} ${next} ${packet.hops} ${treatment}`;
    const known = this.outerHeaders.get(key);
    if (known) return this.bytes.set(known);
    this.writeLinkHeaders(packet);
    this.writeIpHeader(packet, ipEnd, next);
    this.outerHeaders.set(key, this.bytes.slice(0, this.carrierStart));
  }

  private writeLinkHeaders(packet: SimPacket): void {
    const { source, destination } = endsOf(packet);
    const { ip, vlan: id } = this.wire;
    const type = ip === 4 ? 0x0800 : 0x86dd;
    const end = encode(
      ethernet,
      { dst: macOf(destination), src: macOf(source), type: id ? 0x8100 : type },
      this.bytes,
      0,
    );
    if (id) encode(vlan, { id, etype: type }, this.bytes, end);
  }

  private writeIpHeader(packet: SimPacket, end: number, next: number): void {
    const { bytes, ipStart, wire } = this;
    const { source, destination } = endsOf(packet);
    const isData = packet.kind === 'data';
    const dataDscp =
      isData && packet.trimmed
        ? wire.dscp[packet.trimmed === 'last-hop' ? 'lastHop' : 'trimmed']
        : wire.dscp.data;
    const [src, dst] = [addressBytes(source, wire.ip), addressBytes(destination, wire.ip)];
    const dscp = isData ? dataDscp : wire.dscp.control;
    const ecn = isData ? (packet.marked ? ECN_CONGESTION_EXPERIENCED : ECN_CAPABLE) : 0;
    const hopLimit = INITIAL_HOP_LIMIT - packet.hops;
    if (wire.ip === 6) {
      encode(
        ipv6,
        { version: 6, dscp, ecn, plen: end - this.carrierStart, nxt: next, hlim: hopLimit, src, dst },
        bytes,
        ipStart,
      );
      return;
    }
    const len = end - ipStart;
    encode(
      ipv4,
      { version: 4, hdr_len: ipv4.fixedBytes, dscp, ecn, len, df: 1, ttl: hopLimit, proto: next, src, dst },
      bytes,
      ipStart,
    );
    this.view.setUint16(ipStart + 10, ipv4Checksum(bytes, ipStart));
  }
}
