import { flag, protocol, uint, valueField } from '../core';
import { etherType } from '../tables';
import { describeEtherType, isLength, isType, routeOfTypeOrLength } from './ether-types';
import { etherTypeNames } from './names';
import { tagLeftover } from './trailer';

const tag = {
  priority: uint(3, 'Priority'),
  dei: flag('Drop eligible'),
  id: uint(12, 'VLAN ID'),
};

const trailer = valueField('vlan.trailer', 'Trailer', 'bytes');
const serviceTrailer = valueField('ieee8021ah.trailer', 'Trailer', 'bytes');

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
  payloadEnd: (h) => (isType(h.etype) || h.len === 0 ? h.end : h.payloadStart + h.len),
  next: (h) => routeOfTypeOrLength(h.etype),
  values: [trailer],
  listLeftover: tagLeftover(trailer),
  heading: (h) => `Priority: ${h.priority}, ID: ${h.id}`,
  summary: (h) => `VLAN ${h.id}, ${describeEtherType(h.etype)}`,
});

export const serviceVlan = protocol({
  name: 'ieee8021ad',
  title: '802.1ad service VLAN',
  column: 'VLAN',
  spec: 'IEEE 802.1Q',
  on: [etherType.claim(0x88a8)],
  fields: {
    ...tag,
    dei: uint(1, 'Drop eligible'),
    etype: uint(16, 'Type', { name: 'ieee8021ah.etype', hex: 4, names: etherTypeNames }),
  },
  next: (h) => routeOfTypeOrLength(h.etype),
  values: [serviceTrailer],
  listLeftover: tagLeftover(serviceTrailer),
  heading: (h) => `ID: ${h.id}`,
  summary: (h) => `Service VLAN ${h.id}, ${describeEtherType(h.etype)}`,
});
