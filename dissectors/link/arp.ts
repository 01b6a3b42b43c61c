import {
  addValue,
  formatHexBytes,
  formatIpv4,
  protocol,
  uint,
  valueField,
  type FieldInfo,
  type Header,
  type Packet,
  type ValueNames,
} from '../core';
import { etherType } from '../tables';
import { etherTypeNames } from './names';

const Opcode = { request: 1, reply: 2, reverseRequest: 3, reverseReply: 4 } as const;
const opcodeNames: ValueNames = {
  1: 'request',
  2: 'reply',
  3: 'reverse request',
  4: 'reverse reply',
  8: 'inverse request',
  9: 'inverse reply',
};
const hardwareNames = { 1: 'Ethernet', 6: 'IEEE 802', 32: 'InfiniBand' };
const FIXED_BYTES = 8;

function partyFields(side: string, title: string): Record<'mac' | 'hardware' | 'ipv4' | 'other', FieldInfo> {
  return {
    mac: valueField(`arp.${side}.hw_mac`, `${title} MAC address`, 'ether'),
    hardware: valueField(`arp.${side}.hw`, `${title} hardware address`, 'bytes'),
    ipv4: valueField(`arp.${side}.proto_ipv4`, `${title} IP address`, 'ipv4'),
    other: valueField(`arp.${side}.proto`, `${title} protocol address`, 'bytes'),
  };
}

const parties = [partyFields('src', 'Sender'), partyFields('dst', 'Target')];
const kinds = {
  gratuitous: valueField('arp.isgratuitous', 'Is gratuitous', 'boolean'),
  announcement: valueField('arp.isannouncement', 'Is an announcement', 'boolean'),
  probe: valueField('arp.isprobe', 'Is a probe', 'boolean'),
};

type Message = Header & Record<'hw_type' | 'proto_type' | 'hw_size' | 'proto_size' | 'opcode', number>;

const messageBytes = (h: Message): number => FIXED_BYTES + 2 * (h.hw_size + h.proto_size);
const partyAt = (h: Message, index: number): number =>
  h.start + FIXED_BYTES + index * (h.hw_size + h.proto_size);
const isIpv4 = (h: Message): boolean => h.proto_type === 0x0800 && h.proto_size === 4;

function readParty(h: Message, { bytes }: Packet, index: number): { hardware: string; address: string } {
  const at = partyAt(h, index) + h.hw_size;
  return {
    hardware: formatHexBytes(bytes.subarray(at - h.hw_size, at), ':'),
    address: isIpv4(h) ? formatIpv4(bytes, at) : formatHexBytes(bytes.subarray(at, at + h.proto_size)),
  };
}

/** RFC 5227. An announcement is also gratuitous. */
function kindOf(h: Message, packet: Packet): keyof typeof kinds | undefined {
  if (h.captured < messageBytes(h) || (h.opcode !== Opcode.request && h.opcode !== Opcode.reply))
    return undefined;
  const [sender, target] = [readParty(h, packet, 0), readParty(h, packet, 1)];
  const asksNobody = h.opcode === Opcode.request && /^[0:]+$/.test(target.hardware);
  if (sender.address === target.address) return asksNobody ? 'announcement' : 'gratuitous';
  return asksNobody && sender.address === '0.0.0.0' ? 'probe' : undefined;
}

const opcodeName = (opcode: number): string => opcodeNames[opcode] ?? `opcode ${opcode}`;

function describe(h: Message, packet: Packet): string {
  if (h.captured < messageBytes(h)) return `ARP ${opcodeName(h.opcode)}`;
  const [sender, target] = [readParty(h, packet, 0), readParty(h, packet, 1)];
  const kind = kindOf(h, packet);
  if (kind === 'announcement') return `ARP Announcement for ${sender.address}`;
  if (kind === 'probe') return `Who has ${target.address}? (ARP Probe)`;
  if (kind)
    return `Gratuitous ARP for ${sender.address} (${h.opcode === Opcode.reply ? 'Reply' : 'Request'})`;
  switch (h.opcode) {
    case Opcode.request:
      return `Who has ${target.address}? Tell ${sender.address}`;
    case Opcode.reply:
      return `${sender.address} is at ${sender.hardware}`;
    case Opcode.reverseRequest:
      return `Who is ${target.hardware}? Tell ${sender.hardware}`;
    case Opcode.reverseReply:
      return `${target.hardware} is at ${target.address}`;
    default:
      return `ARP ${opcodeName(h.opcode)} from ${sender.address}`;
  }
}

export const arp = protocol({
  name: 'arp',
  title: 'Address Resolution Protocol',
  column: 'ARP',
  spec: 'RFC 826, RFC 903',
  on: [etherType.claim(0x0806, 0x8035)],
  fields: {
    hw_type: uint(16, 'Hardware type', { as: 'hw.type', names: hardwareNames }),
    proto_type: uint(16, 'Protocol type', { as: 'proto.type', hex: 4, names: etherTypeNames }),
    hw_size: uint(8, 'Hardware size', { as: 'hw.size', unit: 'bytes' }),
    proto_size: uint(8, 'Protocol size', { as: 'proto.size', unit: 'bytes' }),
    opcode: uint(16, 'Opcode', { names: opcodeNames }),
  },
  length: messageBytes,
  span: messageBytes,
  heading: (h) => opcodeName(h.opcode),
  summary: describe,
  values: [...parties.flatMap((party) => Object.values(party)), ...Object.values(kinds)],
  listParts(h, packet, sink) {
    const kind = kindOf(h, packet);
    if (kind === 'announcement') sink.generated(kinds.gratuitous, 1);
    if (kind) sink.generated(kinds[kind], 1);
    const isMac = (h.hw_type === 1 || h.hw_type === 6) && h.hw_size === 6;
    parties.forEach((party, index) => {
      const at = partyAt(h, index);
      addValue(sink, packet, isMac ? party.mac : party.hardware, [at, h.hw_size], h.limit);
      addValue(sink, packet, isIpv4(h) ? party.ipv4 : party.other, [at + h.hw_size, h.proto_size], h.limit);
    });
  },
});
