import { protocol, uint } from '../core';
import { ipProtocol, udpPort } from '../tables';

export const udp = protocol({
  name: 'udp',
  title: 'User Datagram Protocol',
  column: 'UDP',
  spec: 'RFC 768',
  on: [ipProtocol.claim(17)],
  fields: {
    srcport: uint(16, 'Source port', { also: ['udp.port'] }),
    dstport: uint(16, 'Destination port', { also: ['udp.port'] }),
    length: uint(16, 'Length', { unit: 'bytes' }),
    checksum: uint(16, 'Checksum', { hex: 4, explain: (sum) => (sum === 0 ? 'not used' : undefined) }),
  },
  // A length of 0 marks a jumbogram. One past the IP packet's end is what trimming leaves, and no error.
  span: (h) => h.length || h.enclosingEnd - h.start,
  next: (h, packet) => udpPort.between(h.srcport, h.dstport, packet),
  heading: (h) => `Src Port: ${h.srcport}, Dst Port: ${h.dstport}`,
  summary: (h) => `${h.srcport} → ${h.dstport} Len=${Math.max(0, h.end - h.start - 8)}`,
});
