/** Fields that several headers of the packet delivery sublayer (PDS) share. */
import { flag, reserved, uint, type Route } from '../core';
import type { DerivedSpec } from '../core/layout';
import { BYTE_COUNTER_UNIT, nextHeaderNames, pdsTypeNames, UET_SPEC } from './codes';
import { sesHeader } from './tables';

export const pdsHeader = { name: 'uet.pds', title: 'Packet delivery', within: 'uet', spec: UET_SPEC };

export const typeField = uint(5, 'Type', { names: pdsTypeNames });
export const flagsField = uint(7, 'Flags', { hex: 2 });
export const prologue = {
  type: typeField,
  nh: uint(4, 'Next header', { names: nextHeaderNames }),
  flags: flagsField,
};

export const routeToSes = (h: { nh: number }): Route => sesHeader.lookup(h.nh);

/** The flags that follow the top two on a packet that asks for an acknowledgement. */
export const senderFlags = {
  retx: flag('Retransmission', { as: 'flags.retx', at: 'flags', skip: 2 }),
  ar: flag('Acknowledgement requested', { as: 'flags.ar' }),
  syn: flag('SYN: the peer’s PDC is not yet known', { as: 'flags.syn' }),
};

/** The flags by which a reply describes the packet that it answers. */
export const echoedFlags = {
  m: flag('The answered packet was ECN-marked', { as: 'flags.m', at: 'flags', skip: 1 }),
  retx: flag('The answered packet was a retransmission', { as: 'flags.retx' }),
};

export const pdcIds = { spdcid: uint(16, 'Source PDC'), dpdcid: uint(16, 'Destination PDC') };

/** With SYN, the place of the peer's PDC id says where this PDC's numbering starts. */
export const pdcIdsOrStart = {
  spdcid: pdcIds.spdcid,
  dpdcid: { ...pdcIds.dpdcid, when: { syn: 0 }, keepsRoom: true },
  // Sources put the reserved-pool bit at either end of this nibble.
  pdc_mode: uint(4, 'PDC info', {
    at: 'dpdcid',
    when: { syn: 1 },
    explain: (info) => (info ? 'reserved pool' : undefined),
  }),
  pdc_mode_use_rsv: flag('Use the reserved pool', { at: 'dpdcid', when: { syn: 1 } }),
  pdc_mode_rsv: reserved(3, { when: { syn: 1 } }),
  psn_offset: uint(12, 'Offset from the start PSN', { when: { syn: 1 } }),
};

export const startPsn = {
  title: 'Start PSN',
  after: 'psn_offset',
  value: (h: { psn: number; psn_offset: number }): number => (h.psn - h.psn_offset) >>> 0,
} as const;

/** The reserved flag bits are not adjacent, so they are shown together as one masked value. */
export function reservedFlags(name: string, mask: number): DerivedSpec<{ flags: typeof flagsField }> {
  return {
    as: `flags.${name}`,
    title: 'Reserved flags',
    hex: 2,
    after: 'flags',
    value: (h) => h.flags & mask,
  };
}

export const inBytes = (units: number): string => `${units * BYTE_COUNTER_UNIT} bytes`;

/** The names of the flags that are set, as ` [A, B]`. */
export function listFlags(flags: Readonly<Record<string, number>>): string {
  const set = Object.keys(flags).filter((name) => flags[name]);
  return set.length > 0 ? ` [${set.join(', ')}]` : '';
}
