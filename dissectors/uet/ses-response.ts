import { protocol, reserved, uint } from '../core';
import { nameOr, NextHeader, responseOpcodeNames, returnCodeNames } from './codes';
import { sesHeaderCommon } from './ses-request';
import { sesHeader } from './tables';

const status = (h: { return_code: number }): string => nameOr(returnCodeNames, h.return_code, 'Code');
const response = {
  ...sesHeaderCommon,
  prefix: 'uet.ses.rsp',
  heading: (h: { return_code: number }): string => `Response ${status(h)}`,
};

const opening = {
  list: uint(2, 'List', { names: ['Expected', 'Overflow'] }),
  opcode: uint(6, 'Opcode', { names: responseOpcodeNames }),
  ver: uint(2, 'Version'),
  return_code: uint(6, 'Return code', { names: returnCodeNames }),
};
const messageId = uint(16, 'Message id');
const jobId = uint(24, 'Job id');
const modifiedLength = uint(32, 'Accepted length', { unit: 'bytes' });
const payloadLength = uint(14, 'Payload length', { skip: 2, unit: 'bytes' });

export const sesResponse = protocol({
  ...response,
  on: [sesHeader.claim(NextHeader.response)],
  fields: {
    ...opening,
    message_id: messageId,
    resource_index_gen: uint(8, 'Resource index generation'),
    job_id: jobId,
    mod_length: modifiedLength,
  },
  summary: (h) => `${status(h)} Msg=${h.message_id}`,
});

export const sesResponseWithData = protocol({
  ...response,
  on: [sesHeader.claim(NextHeader.responseWithData)],
  fields: {
    ...opening,
    message_id: messageId,
    reserved: reserved(8),
    job_id: jobId,
    read_req_message_id: uint(16, 'Message id of the read'),
    payload_length: payloadLength,
    mod_length: modifiedLength,
    message_offset: uint(32, 'Offset in the read', { unit: 'bytes' }),
  },
  summary: (h) =>
    `Read data ${status(h)} Msg=${h.read_req_message_id} Offset=${h.message_offset}/${h.mod_length}`,
});

export const sesSmallResponseWithData = protocol({
  ...response,
  on: [sesHeader.claim(NextHeader.smallResponseWithData)],
  fields: {
    ...opening,
    payload_length: payloadLength,
    reserved: reserved(8),
    job_id: jobId,
    original_request_psn: uint(32, 'PSN of the request'),
  },
  summary: (h) => `Read data ${status(h)} Len=${h.payload_length}`,
});
