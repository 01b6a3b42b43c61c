import {
  flag,
  layout,
  NO_ROUTE,
  protocol,
  readUint16,
  uint,
  valueField,
  type Header,
  type Layout,
  type Packet,
  type PartSink,
  type ValueNames,
} from '../core';
import { ciscoSnapProtocol, etherType, llcAccessPoint } from '../tables';
import { etherTypeNames } from './names';

const SNAP = 0xaa;
const SNAP_BYTES = 5;
const UNNUMBERED = 3;
const UNNUMBERED_INFORMATION = 0x03;
const POLL_OR_FINAL = 0x10;
const Organisation = { etherType: 0, cisco: 0x00000c, bridgeTunnel: 0x0000f8 } as const;

const accessPointNames: ValueNames = {
  0x00: 'Null',
  0x06: 'IP',
  0x42: 'Spanning tree',
  0xaa: 'SNAP',
  0xe0: 'NetWare',
  0xf0: 'NetBIOS',
  0xfe: 'ISO network layer',
  0xff: 'Global',
};
const ciscoNames: ValueNames = {
  0x0104: 'PAgP',
  0x010b: 'PVST+',
  0x0111: 'UDLD',
  0x2000: 'CDP',
  0x2003: 'VTP',
  0x2004: 'DTP',
};
const functionNames: ValueNames = {
  0x00: 'UI',
  0x03: 'DM',
  0x10: 'DISC',
  0x18: 'UA',
  0x1b: 'SABME',
  0x21: 'FRMR',
  0x2b: 'XID',
  0x38: 'TEST',
};

const control = {
  word: valueField('llc.control', 'Control', 'uint', { hex: 4 }),
  command: valueField('llc.control.u_modifier_cmd', 'Command', 'uint', { hex: 2, names: functionNames }),
  response: valueField('llc.control.u_modifier_resp', 'Response', 'uint', { hex: 2, names: functionNames }),
  received: valueField('llc.control.n_r', 'Receive sequence number', 'uint'),
  sent: valueField('llc.control.n_s', 'Send sequence number', 'uint'),
};

const snapWith = (id: Layout['specs']): Layout =>
  layout({
    name: 'llc',
    fields: {
      oui: uint(24, 'Organisation', { explain: (oui) => `0x${oui.toString(16).padStart(6, '0')}` }),
      ...id,
    },
  });
const snapOfType = snapWith({ type: uint(16, 'Type', { hex: 4, names: etherTypeNames }) });
const snapOfCisco = snapWith({ cisco_pid: uint(16, 'Protocol', { hex: 4, names: ciscoNames }) });
const snapOfOther = snapWith({ pid: uint(16, 'Protocol', { hex: 4 }) });

type Addressed = Header & { dsap: number; ssap: number; response: number };

const controlByte = (h: Header, { bytes }: Packet): number =>
  h.captured > 2 ? bytes[h.start + 2] : UNNUMBERED_INFORMATION;
const isUnnumbered = (first: number): boolean => (first & UNNUMBERED) === UNNUMBERED;
const carriesData = (first: number): boolean =>
  (first & ~POLL_OR_FINAL) === UNNUMBERED_INFORMATION || !(first & 1);
const isSnap = (h: Addressed): boolean => h.dsap === SNAP && h.ssap === SNAP;
const controlEnd = (h: Header, packet: Packet): number =>
  h.start + (isUnnumbered(controlByte(h, packet)) ? 3 : 4);

function snapLayout({ bytes }: Packet, at: number): Layout {
  const oui = (bytes[at] << 16) | readUint16(bytes, at + 1);
  if (oui === Organisation.etherType || oui === Organisation.bridgeTunnel) return snapOfType;
  return oui === Organisation.cisco ? snapOfCisco : snapOfOther;
}

function listControl(h: Addressed, packet: Packet, sink: PartSink): void {
  const at = h.start + 2;
  const first = packet.bytes[at];
  if (isUnnumbered(first)) {
    const modifier = h.response ? control.response : control.command;
    return sink.branch(control.word, first, at, 1).value(modifier, (first & ~POLL_OR_FINAL) >> 2, at, 1);
  }
  const second = packet.bytes[at + 1];
  const inside = sink.branch(control.word, (second << 8) | first, at, 2);
  inside.value(control.received, second >> 1, at + 1, 1);
  if (!(first & 1)) inside.value(control.sent, first >> 1, at, 1);
}

export const llc = protocol({
  name: 'llc',
  title: 'Logical Link Control',
  column: 'LLC',
  spec: 'IEEE 802.2, RFC 1042',
  fields: {
    dsap: uint(8, 'Destination access point', { hex: 2, names: accessPointNames }),
    dsap_sap: uint(7, 'Access point', { as: 'dsap.sap', at: 'dsap' }),
    group: flag('Group address', { as: 'dsap.ig' }),
    ssap: uint(8, 'Source access point', { hex: 2, explain: (sap) => accessPointNames[sap & ~1] }),
    ssap_sap: uint(7, 'Access point', { as: 'ssap.sap', at: 'ssap' }),
    response: flag('Response', { as: 'ssap.cr' }),
  },
  length: (h, packet) => controlEnd(h, packet) - h.start + (isSnap(h) ? SNAP_BYTES : 0),
  next(h, packet) {
    if (!carriesData(controlByte(h, packet))) return NO_ROUTE;
    if (!isSnap(h)) return llcAccessPoint.lookup(h.dsap);
    const snap = snapLayout(packet, h.payloadStart - SNAP_BYTES);
    const id = readUint16(packet.bytes, h.payloadStart - 2);
    return snap === snapOfType
      ? etherType.lookup(id)
      : snap === snapOfCisco
        ? ciscoSnapProtocol.lookup(id)
        : NO_ROUTE;
  },
  summary(h, packet) {
    const at = controlEnd(h, packet);
    if (isSnap(h) && at + SNAP_BYTES <= h.limit) {
      const id = readUint16(packet.bytes, at + 3);
      const snap = snapLayout(packet, at);
      const name =
        snap === snapOfType ? etherTypeNames[id] : snap === snapOfCisco ? ciscoNames[id] : undefined;
      return `SNAP, ${name ?? `protocol 0x${id.toString(16).padStart(4, '0')}`}`;
    }
    const nameOf = (sap: number): string => accessPointNames[sap] ?? `0x${sap.toString(16).padStart(2, '0')}`;
    return `${nameOf(h.ssap & ~1)} → ${nameOf(h.dsap)}`;
  },
  parts: [snapOfType, snapOfCisco, snapOfOther],
  values: Object.values(control),
  listParts(h, packet, sink) {
    const at = controlEnd(h, packet);
    if (at > h.limit) return;
    listControl(h, packet, sink);
    if (isSnap(h) && at + 3 <= h.limit) sink.add(snapLayout(packet, at), at);
  },
});
