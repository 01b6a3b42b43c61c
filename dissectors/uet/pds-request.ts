import { flag, int, protocol, reserved, uint } from '../core';
import { PdsType } from './codes';
import {
  echoedFlags,
  inBytes,
  listFlags,
  pdcIdsOrStart,
  pdsHeader,
  prologue,
  reservedFlags,
  routeToSes,
  senderFlags,
  startPsn,
} from './pds-common';
import { pdsType } from './tables';

const withCcState = { type: [PdsType.rudCc, PdsType.rodCc] };

export const isOrderedType = (type: number): boolean => type === PdsType.rod || type === PdsType.rodCc;
const modeOf = (type: number): string => (isOrderedType(type) ? 'ROD' : 'RUD');

export const pdsRequest = protocol({
  ...pdsHeader,
  on: [pdsType.claim(PdsType.rud, PdsType.rod, PdsType.rudCc, PdsType.rodCc)],
  fields: {
    ...prologue,
    ...senderFlags,
    clear_psn_offset: int(16, 'Clear PSN offset', { skip: 2 }),
    psn: uint(32, 'PSN'),
    ...pdcIdsOrStart,
    ccc_id: uint(8, 'Congestion control context', { as: 'cc_state.ccc_id', when: withCcState }),
    credit_target: uint(24, 'Credit target', {
      as: 'cc_state.credit_target',
      when: withCcState,
      explain: inBytes,
    }),
  },
  derived: {
    reserved: reservedFlags('rsvd_rud_rod', 0x63),
    clear_psn: {
      title: 'Clear PSN',
      after: 'clear_psn_offset',
      value: (h) => (h.psn + h.clear_psn_offset) >>> 0,
    },
    start_psn: startPsn,
  },
  next: routeToSes,
  heading: (h) => `${modeOf(h.type)} request, PSN: ${h.psn}`,
  summary: (h) =>
    `${modeOf(h.type)} PDC=${h.spdcid} PSN=${h.psn}${listFlags({ SYN: h.syn, RETX: h.retx, AR: h.ar })}`,
});

const rudiKind = (type: number): string => (type === PdsType.rudiRequest ? 'RUDI request' : 'RUDI response');

export const pdsRudi = protocol({
  ...pdsHeader,
  on: [pdsType.claim(PdsType.rudiRequest, PdsType.rudiResponse)],
  fields: {
    ...prologue,
    m: { ...echoedFlags.m, when: { type: PdsType.rudiResponse } },
    retx: flag('Retransmission', { as: 'flags.retx' }),
    reserved: reserved(16, { as: 'rudi.rsvd', skip: 4 }),
    pkt_id: uint(32, 'Packet id', { as: 'rudi.pkt_id' }),
  },
  derived: { reserved: reservedFlags('rsvd_rudi', 0x4f) },
  next: routeToSes,
  heading: (h) => `${rudiKind(h.type)}, Id: ${h.pkt_id}`,
  summary: (h) =>
    `${rudiKind(h.type)} Id=${h.pkt_id}${listFlags({ M: h.type === PdsType.rudiResponse ? h.m : 0, RETX: h.retx })}`,
});

export const pdsUud = protocol({
  ...pdsHeader,
  on: [pdsType.claim(PdsType.uud)],
  fields: { ...prologue, reserved: reserved(16, { as: 'uud.rsvd' }) },
  derived: { reserved: reservedFlags('rsvd_uud', 0x7f) },
  next: routeToSes,
  heading: () => 'UUD datagram',
  summary: () => 'UUD',
});
