import { NO_ROUTE, protocol, valueField, type Header, type Packet, type ValueNames } from '../core';
import { describeEtherType, isType } from '../link/ether-types';
import { etherTypeNames } from '../link/names';
import { etherType, linkType } from '../tables';
import { IPV4_ROUTE, IPV6_ROUTE } from './raw-ip';

const HEADER_BYTES = 4;
/** Each BSD has its own number for IPv6. */
const familyNames: ValueNames = { 2: 'IP', 24: 'IPv6', 28: 'IPv6', 30: 'IPv6' };
const family = valueField('null.family', 'Family', 'uint', { names: familyNames });
const type = valueField('null.type', 'Type', 'uint', { hex: 4, names: etherTypeNames });

/** An address family or an EtherType. It is in the capturing machine's byte order, which its zeros give away. */
function codeOf({ start }: Header, { bytes }: Packet): number {
  const last = (bytes[start + 2] << 8) | bytes[start + 3];
  // With no zero half it is no number: a link's own two bytes, such as Cisco HDLC's, come before an EtherType.
  if ((bytes[start] | bytes[start + 1]) !== 0 && isType(last)) return last;
  const code = bytes[start] | (bytes[start + 1] << 8) || last;
  return code % 256 === 0 && !isType(code) ? code >> 8 : code;
}

export const loopback = protocol({
  name: 'null',
  title: 'Null/Loopback',
  column: 'Null',
  spec: 'tcpdump.org link-layer header types',
  on: [linkType.claim(0, 108)],
  fields: {},
  length: () => HEADER_BYTES,
  next(h, packet) {
    const code = codeOf(h, packet);
    if (isType(code)) return etherType.lookup(code);
    return code === 2 ? IPV4_ROUTE : code in familyNames ? IPV6_ROUTE : NO_ROUTE;
  },
  summary(h, packet) {
    if (h.captured < HEADER_BYTES) return '';
    const code = codeOf(h, packet);
    return isType(code) ? describeEtherType(code) : `Address family ${code}`;
  },
  values: [family, type],
  listParts(h, packet, sink) {
    const code = codeOf(h, packet);
    if (h.captured >= HEADER_BYTES) sink.value(isType(code) ? type : family, code, h.start, HEADER_BYTES);
  },
});
