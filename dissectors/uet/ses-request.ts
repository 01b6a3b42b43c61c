/** Requests of the semantic sublayer (SES). The filter names are irregular because Wireshark's are. */
import { flag, protocol, reserved, uint, uint64, type Route } from '../core';
import { DEFERRABLE_OPCODES, nameOr, NextHeader, Opcode, requestOpcodeNames, UET_SPEC } from './codes';
import { listFlags } from './pds-common';
import { sesExtension, sesHeader } from './tables';

export const sesHeaderCommon = { name: 'uet.ses', title: 'Semantics', within: 'uet', spec: UET_SPEC };

const operation = (h: { opcode: number }): string => nameOr(requestOpcodeNames, h.opcode, 'Opcode');
const routeToExtension = (h: { opcode: number }): Route => sesExtension.lookup(h.opcode);

const opening = {
  rsv: reserved(2),
  opcode: uint(6, 'Opcode', { name: 'uet.ses.std.opcode', names: requestOpcodeNames }),
  flags: uint(8, 'Flags', { hex: 2 }),
};

const flagBits = {
  ver: uint(2, 'Version', { at: 'flags' }),
  dc: flag('Respond once delivered'),
  ie: flag('Initiator error'),
  rel: flag('Relative addressing'),
  hd: flag('Header data is valid'),
  eom: flag('End of message'),
  som: flag('Start of message'),
};

const shortFlagBits = {
  ...flagBits,
  ver: { ...flagBits.ver, as: 'flags.ver' },
  dc: { ...flagBits.dc, as: 'flags.dc' },
  ie: { ...flagBits.ie, as: 'flags.ie' },
  rel: { ...flagBits.rel, as: 'flags.rel' },
  hd: { ...flagBits.hd, as: 'flags.hd' },
  req_length: uint(14, 'Request length', { skip: 2, unit: 'bytes' }),
};

const target = {
  index_generation: uint(8, 'Resource index generation'),
  job_id: uint(24, 'Job id'),
  reserved2: reserved(4),
  pidonfep: uint(12, 'Process id'),
  reserved3: reserved(4),
  resource_index: uint(12, 'Resource index'),
};

const bufferOffset = uint64('Buffer offset', { hex: 16 });
const initiator = uint(32, 'Initiator');
const memoryKey = uint64('Memory key or match bits', { hex: 16 });
const headerData = uint64('Header data', { hex: 16 });
const restartToken = uint64('Restart token', { as: 'restart_token', hex: 16 });

export const sesStandardRequest = protocol({
  ...sesHeaderCommon,
  prefix: 'uet.ses.std',
  on: [sesHeader.claim(NextHeader.standardRequest)],
  fields: {
    ...opening,
    ...flagBits,
    message_id: uint(16, 'Message id'),
    ...target,
    buffer_offset: { ...bufferOffset, unless: { opcode: DEFERRABLE_OPCODES } },
    deferred_token: { ...restartToken, at: 'buffer_offset', when: { opcode: DEFERRABLE_OPCODES } },
    initiator,
    mem_key_match_bits: { ...memoryKey, unless: { opcode: Opcode.readyToRestart } },
    ready_token: { ...restartToken, at: 'mem_key_match_bits', when: { opcode: Opcode.readyToRestart } },
    header_data: { ...headerData, when: { som: 1 } },
    reserved4: reserved(18, { at: 'header_data', when: { som: 0 } }),
    payload_length: uint(14, 'Payload length', { unit: 'bytes', when: { som: 0 } }),
    message_offset: uint(32, 'Offset in the message', { unit: 'bytes', when: { som: 0 } }),
    request_length: uint(32, 'Message length', { unit: 'bytes' }),
  },
  next: routeToExtension,
  heading: (h) => `${operation(h)}, Message: ${h.message_id}`,
  summary: (h) =>
    `${operation(h)} Msg=${h.message_id} Offset=${h.som ? 0 : h.message_offset}/${h.request_length}` +
    listFlags({ SOM: h.som, EOM: h.eom }),
});

const singlePacketRequest = {
  ...sesHeaderCommon,
  next: routeToExtension,
  heading: operation,
  summary: (h: { opcode: number; req_length: number }): string => `${operation(h)} Len=${h.req_length}`,
};

export const sesSmallRequest = protocol({
  ...singlePacketRequest,
  prefix: 'uet.ses.small_req',
  on: [sesHeader.claim(NextHeader.smallRequest)],
  fields: {
    ...opening,
    ...shortFlagBits,
    hd: reserved(1, { as: 'flags.rsvd' }),
    ...target,
    buffer_offset: bufferOffset,
  },
});

export const sesMediumRequest = protocol({
  ...singlePacketRequest,
  prefix: 'uet.ses.med_req',
  on: [sesHeader.claim(NextHeader.mediumRequest)],
  fields: {
    ...opening,
    ...shortFlagBits,
    ...target,
    index_generation: { ...target.index_generation, as: 'resource_index_generation' },
    buffer_offset: { ...bufferOffset, when: { hd: 0 } },
    header_data: { ...headerData, at: 'buffer_offset', when: { hd: 1 } },
    initiator,
    mem_key_match_bits: memoryKey,
  },
});
