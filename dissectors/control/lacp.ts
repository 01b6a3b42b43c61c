import {
  bytes,
  flag,
  formatMac,
  layout,
  macAddress,
  protocol,
  readUint16,
  rest,
  uint,
  type Layout,
  type ValueNames,
} from '../core';
import { etherType, slowProtocol } from '../tables';

const subtypeNames: ValueNames = {
  1: 'LACP',
  2: 'Marker',
  3: 'Operations and maintenance',
  10: 'Organisation-specific',
};

export const slowProtocols = protocol({
  name: 'slow',
  title: 'Slow protocols',
  column: 'Slow',
  spec: 'IEEE 802.3, annex 57A',
  on: [etherType.claim(0x8809)],
  fields: { subtype: uint(8, 'Subtype', { hex: 2, names: subtypeNames }) },
  next: (h) => slowProtocol.lookup(h.subtype),
  summary: (h) => subtypeNames[h.subtype] ?? `Subtype ${h.subtype}`,
});

/** From the top bit: expired, defaulted, distributing, collecting, in sync, aggregatable, short timeout, active. */
const STATE_LETTERS = ['E', 'F', 'D', 'C', 'S', 'G', 'S', 'A'];
const stateText = (state: number): string =>
  STATE_LETTERS.map((letter, bit) => (state & (0x80 >> bit) ? letter : '*')).join('');

const tlvHead = {
  type: uint(8, 'TLV type', {
    name: 'lacp.tlv_type',
    hex: 2,
    names: { 0: 'Terminator', 1: 'Actor', 2: 'Partner', 3: 'Collector' },
  }),
  length: uint(8, 'TLV length', { name: 'lacp.tlv_length', hex: 2 }),
};

function party(side: string, title: string): Layout {
  return layout({
    name: `lacp.${side}`,
    title,
    type: 'none',
    fields: {
      ...tlvHead,
      sys_priority: uint(16, 'System priority'),
      sysid: macAddress('System'),
      key: uint(16, 'Key'),
      port_priority: uint(16, 'Port priority'),
      port: uint(16, 'Port'),
      state: uint(8, 'State', { hex: 2 }),
      expired: flag('Expired', { as: 'state.expired', at: 'state' }),
      defaulted: flag('Defaulted', { as: 'state.defaulted' }),
      distributing: flag('Distributing', { as: 'state.distributing' }),
      collecting: flag('Collecting', { as: 'state.collecting' }),
      synchronization: flag('In sync', { as: 'state.synchronization' }),
      aggregation: flag('Aggregatable', { as: 'state.aggregation' }),
      timeout: flag('Short timeout', { as: 'state.timeout' }),
      activity: flag('Active', { as: 'state.activity' }),
      reserved: bytes(3, 'Reserved'),
    },
    derived: {
      state_str: { title: 'State flags', type: 'string', after: 'state', value: (h) => stateText(h.state) },
    },
    heading: (h) => `${h.sysid}, Port: ${h.port}, Key: ${h.key}`,
  });
}

const actor = party('actor', 'Actor');
const partner = party('partner', 'Partner');
const collector = layout({
  name: 'lacp.collector',
  title: 'Collector',
  type: 'none',
  fields: {
    ...tlvHead,
    max_delay: uint(16, 'Longest delay', { unit: 'tens of µs' }),
    reserved: bytes(12, 'Reserved', { name: 'lacp.coll_reserved' }),
  },
});
const otherTlv = layout({ name: 'lacp', fields: tlvHead });
const padding = layout({ name: 'lacp', fields: { pad: rest('Padding') } });
const tlvs: Readonly<Record<number, Layout>> = { 1: actor, 2: partner, 3: collector };

/** After the subtype. Version 2 adds TLVs, and may be longer. */
const FIRST_VERSION_BYTES = 109;
const PARTIES_END = 1 + actor.fixedBytes + partner.fixedBytes;

function describeParty(frame: Uint8Array, at: number): string {
  return `${formatMac(frame, at + 4)} P: ${readUint16(frame, at + 14)} K: ${readUint16(frame, at + 10)} ${stateText(frame[at + 16])}`;
}

const messageBytes = (h: { version: number; start: number; enclosingEnd: number }): number =>
  Math.max(PARTIES_END, Math.min(h.enclosingEnd - h.start, h.version > 1 ? Infinity : FIRST_VERSION_BYTES));

export const lacp = protocol({
  name: 'lacp',
  title: 'Link Aggregation Control Protocol',
  column: 'LACP',
  spec: 'IEEE 802.1AX',
  on: [slowProtocol.claim(1)],
  fields: { version: uint(8, 'Version', { hex: 2 }) },
  length: messageBytes,
  span: messageBytes,
  summary(h, { bytes: frame }) {
    if (h.captured < PARTIES_END) return `v${h.version}`;
    return `v${h.version} ACTOR ${describeParty(frame, h.start + 1)} PARTNER ${describeParty(frame, h.start + 1 + actor.fixedBytes)}`;
  },
  parts: [actor, partner, collector, otherTlv, padding],
  listParts(h, { bytes: frame }, sink) {
    for (let at = h.start + 1; at + 2 <= h.limit; at += frame[at + 1]) {
      sink.add(tlvs[frame[at]] ?? otherTlv, at, Math.max(2, frame[at + 1]));
      if (frame[at] === 0 || frame[at + 1] < 2) return sink.add(padding, at + 2, h.limit - at - 2);
    }
  },
});
