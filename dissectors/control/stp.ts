import {
  addValue,
  bytes,
  flag,
  formatMac,
  layout,
  macAddress,
  protocol,
  readUint16,
  readWord,
  uint,
  valueField,
  type Header,
  type Layout,
  type Packet,
  type PartSink,
} from '../core';
import { ciscoSnapProtocol, llcAccessPoint } from '../tables';

const Type = { configuration: 0x00, rapid: 0x02, change: 0x80 } as const;
const MULTIPLE = 3;
const CHANGE_FLAG = 1;

/** Offsets into a BPDU. */
const At = {
  flags: 4,
  root: 5,
  cost: 13,
  bridge: 17,
  port: 25,
  timers: 27,
  firstLength: 35,
  thirdLength: 36,
  region: 38,
  name: 39,
  revision: 71,
  instances: 102,
} as const;
const VLAN_TLV_BYTES = 6;

const part = (name: string, fields: Layout['specs']): Layout => layout({ name, fields });

function flagsOf(name: string, isRapid: boolean): Layout['specs'] {
  const bit = (key: string, title: string, skip = 0): ReturnType<typeof flag> =>
    flag(title, { name: `stp.flags.${key}`, skip });
  const rapid = {
    agreement: bit('agreement', 'Agreement'),
    forwarding: bit('forwarding', 'Forwarding'),
    learning: bit('learning', 'Learning'),
    role: uint(2, 'Port role', {
      name: 'stp.flags.port_role',
      names: { 0: 'Unknown', 1: 'Alternate or backup', 2: 'Root', 3: 'Designated' },
    }),
    proposal: bit('proposal', 'Proposal'),
  };
  return {
    flags: uint(8, 'Flags', { name, hex: 2 }),
    tcack: { ...bit('tcack', 'Topology change acknowledged'), at: 'flags' },
    ...(isRapid ? rapid : {}),
    tc: bit('tc', 'Topology change', isRapid ? 0 : 6),
  };
}

function bridgeId(name: string, title: string): Layout {
  return part(name, {
    prio: uint(4, `${title} priority`, { scale: 4096 }),
    ext: uint(12, `${title} system ID extension`),
    hw: macAddress(`${title} address`),
  });
}

const parts = {
  flags: part('stp', flagsOf('stp.flags', false)),
  rapidFlags: part('stp', flagsOf('stp.flags', true)),
  root: bridgeId('stp.root', 'Root'),
  cost: part('stp.root', { cost: uint(32, 'Root path cost') }),
  bridge: bridgeId('stp.bridge', 'Bridge'),
  port: part('stp', { port: uint(16, 'Port', { hex: 4 }) }),
  firstLength: part('stp', { version_1_length: uint(8, 'Version 1 length') }),
  vlan: part('stp.pvst', {
    tlvtype: uint(16, 'Type', { hex: 4 }),
    tlvlen: uint(16, 'Length'),
    origvlan: uint(16, 'Originating VLAN'),
  }),
  region: part('mstp', {
    version_3_length: uint(16, 'Version 3 length'),
    config_format_selector: uint(8, 'Configuration format'),
  }),
  common: part('mstp', {
    config_revision_level: uint(16, 'Configuration revision'),
    config_digest: bytes(16, 'Configuration digest'),
    cist_internal_root_path_cost: uint(32, 'CIST internal root path cost'),
    prio: uint(4, 'CIST bridge priority', { as: 'cist_bridge.prio', scale: 4096 }),
    ext: uint(12, 'CIST bridge system ID extension', { as: 'cist_bridge.ext' }),
    hw: macAddress('CIST bridge address', { as: 'cist_bridge.hw' }),
    cist_remaining_hops: uint(8, 'CIST remaining hops'),
  }),
  instance: layout({
    name: 'mstp.msti',
    title: 'Spanning tree instance',
    type: 'none',
    fields: {
      ...flagsOf('mstp.msti.flags', true),
      priority: uint(4, 'Regional root priority', { hex: 2 }),
      msti_id: uint(12, 'Instance'),
      hw: macAddress('Regional root address', { as: 'root.hw' }),
      root_cost: uint(32, 'Internal root path cost'),
      bridge_priority: uint(4, 'Bridge priority'),
      port_priority: uint(4, 'Port priority', { skip: 4 }),
      remaining_hops: uint(8, 'Remaining hops', { skip: 4 }),
    },
    heading: (h) => `ID: ${h.msti_id}`,
  }),
};

const timers = [
  ['msg_age', 'Message age'],
  ['max_age', 'Maximum age'],
  ['hello', 'Hello time'],
  ['forward', 'Forward delay'],
].map(([key, title]) => valueField(`stp.${key}`, title, 'double', { unit: 'seconds' }));
const regionName = valueField('mstp.config_name', 'Configuration name', 'string');

type Bpdu = Header & { version: number; type: number };

const hasVector = (h: Bpdu): boolean => h.type === Type.configuration || h.type === Type.rapid;
const isMultiple = (h: Bpdu): boolean =>
  h.type === Type.rapid && h.version >= MULTIPLE && h.end - h.start >= At.instances;

/** Cisco's per-VLAN BPDUs end in a TLV that names the VLAN. */
const namesVlan = (h: Bpdu, frame: Uint8Array): boolean =>
  !isMultiple(h) &&
  h.captured >= At.thirdLength + VLAN_TLV_BYTES &&
  readWord(frame, h.start + At.thirdLength) === 2;

function bpduBytes(h: Bpdu, { bytes: frame }: Packet): number {
  if (!hasVector(h)) return At.flags;
  if (namesVlan(h, frame)) return At.thirdLength + VLAN_TLV_BYTES;
  if (!isMultiple(h)) return h.type === Type.rapid ? At.thirdLength : At.firstLength;
  return h.captured < At.region
    ? At.instances
    : Math.max(At.instances, At.region + readUint16(frame, h.start + At.thirdLength));
}

function listRegion(h: Bpdu, packet: Packet, sink: PartSink): void {
  sink.add(parts.region, h.start + At.thirdLength);
  addValue(sink, packet, regionName, [h.start + At.name, At.revision - At.name], h.limit);
  sink.add(parts.common, h.start + At.revision);
  for (let at = h.start + At.instances; at < h.payloadStart; at += parts.instance.fixedBytes)
    sink.add(parts.instance, at);
}

export const stp = protocol({
  name: 'stp',
  title: 'Spanning Tree Protocol',
  column: 'STP',
  spec: 'IEEE 802.1D, IEEE 802.1Q',
  on: [llcAccessPoint.claim(0x42), ciscoSnapProtocol.claim(0x010b)],
  fields: {
    protocol: uint(16, 'Protocol', { hex: 4 }),
    version: uint(8, 'Version', {
      names: { 0: 'Spanning tree', 2: 'Rapid', 3: 'Multiple', 4: 'Shortest path' },
    }),
    type: uint(8, 'BPDU type', {
      hex: 2,
      names: { 0x00: 'Configuration', 0x02: 'Rapid or multiple', 0x80: 'Topology change notification' },
    }),
  },
  length: bpduBytes,
  span: bpduBytes,
  summary(h, { bytes: frame }) {
    if (!hasVector(h)) return h.type === Type.change ? 'Topology Change Notification' : `BPDU type ${h.type}`;
    const kind = h.type === Type.configuration ? 'Conf.' : h.version >= MULTIPLE ? 'MST.' : 'RST.';
    if (h.captured < At.timers) return kind;
    const id = readUint16(frame, h.start + At.root);
    const root = `${id & 0xf000}/${id & 0xfff}/${formatMac(frame, h.start + At.root + 2)}`;
    const port = readUint16(frame, h.start + At.port)
      .toString(16)
      .padStart(4, '0');
    const change = frame[h.start + At.flags] & CHANGE_FLAG ? ' TC +' : '';
    return `${kind}${change} Root = ${root}  Cost = ${readWord(frame, h.start + At.cost) >>> 0}  Port = 0x${port}`;
  },
  parts: Object.values(parts),
  values: [...timers, regionName],
  listParts(h, packet, sink) {
    if (!hasVector(h)) return;
    sink.add(h.type === Type.rapid ? parts.rapidFlags : parts.flags, h.start + At.flags);
    for (const key of ['root', 'cost', 'bridge', 'port'] as const) sink.add(parts[key], h.start + At[key]);
    timers.forEach((timer, index) => {
      const at = h.start + At.timers + 2 * index;
      if (at + 2 <= h.limit) sink.value(timer, readUint16(packet.bytes, at) / 256, at, 2);
    });
    if (h.type === Type.rapid) sink.add(parts.firstLength, h.start + At.firstLength);
    if (isMultiple(h)) listRegion(h, packet, sink);
    else if (namesVlan(h, packet.bytes)) sink.add(parts.vlan, h.start + At.thirdLength);
  },
});
