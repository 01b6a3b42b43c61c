import { flag, protocol, uint } from '../core';
import { etherType } from '../tables';
import { describeEtherType, etherTypeNames, isLength, isType } from './ethernet';

const tag = {
  priority: uint(3, 'Priority'),
  dei: flag('Drop eligible'),
  id: uint(12, 'VLAN ID'),
};

export const vlan = protocol({
  name: 'vlan',
  title: '802.1Q VLAN',
  column: 'VLAN',
  spec: 'IEEE 802.1Q',
  on: [etherType.claim(0x8100, 0x9100)],
  fields: {
    ...tag,
    etype: uint(16, 'Type', { hex: 4, names: etherTypeNames, shownIf: isType }),
    len: uint(16, 'Length', { at: 'etype', unit: 'bytes', shownIf: isLength }),
  },
  next: (h) => etherType.lookup(h.etype),
  heading: (h) => `Priority: ${h.priority}, ID: ${h.id}`,
  summary: (h) => `VLAN ${h.id}, ${describeEtherType(h.etype)}`,
});

export const serviceVlan = protocol({
  name: 'ieee8021ad',
  title: '802.1ad service VLAN',
  column: 'VLAN',
  spec: 'IEEE 802.1Q',
  on: [etherType.claim(0x88a8)],
  fields: { ...tag, etype: uint(16, 'Type', { name: 'ieee8021ah.etype', hex: 4, names: etherTypeNames }) },
  next: (h) => etherType.lookup(h.etype),
  heading: (h) => `ID: ${h.id}`,
  summary: (h) => `Service VLAN ${h.id}, ${describeEtherType(h.etype)}`,
});
