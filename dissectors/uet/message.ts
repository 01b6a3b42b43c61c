import { protocol, rest } from '../core';
import { UET_SPEC } from './codes';

/** The payloads of a message's packets, which the engine has put in order. */
export const reassembledMessage = protocol({
  name: 'uet.message',
  title: 'Reassembled UET message',
  spec: UET_SPEC,
  fields: { data: rest('Data') },
  length: (h) => h.end - h.start,
  heading: (h) => `${h.end - h.start} bytes`,
});
