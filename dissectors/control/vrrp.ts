import { addValue, booleanSetting, protocol, uint, valueField, type Header, type Packet } from '../core';
import { messageSum, statusOfSum, transportSum } from '../ip/checksum';
import { checksumVerdict } from '../ip/checksum-fields';
import { ipProtocol } from '../tables';

const VRRP = 112;
const HEADER_BYTES = 8;
const AUTHENTICATION_BYTES = 8;
const PASSWORD = 1;
const isThird = { version: 3 };

const checksumSetting = booleanSetting(
  'vrrp.v3_checksum_as_in_v2',
  'Leave the pseudo header out of version 3 checksums over IPv4, as some routers do.',
  false,
);
const fields = {
  ipv4: valueField('vrrp.ip_addr', 'Address', 'ipv4'),
  ipv6: valueField('vrrp.ipv6_addr', 'Address', 'ipv6'),
  password: valueField('vrrp.auth_string', 'Password', 'string'),
};
const priorityRemarks: Readonly<Record<number, string>> = {
  0: 'the active router is leaving',
  100: 'the default',
  255: 'owns the addresses',
};

const addressBytes = (packet: Packet): number => (packet.network.addressBytes === 16 ? 16 : 4);

function sumOf(h: Header & { version: number }, packet: Packet): number | undefined {
  const isBare = h.version < 3 || (addressBytes(packet) === 4 && packet.settings.get(checksumSetting));
  return isBare ? messageSum(packet, h) : transportSum(packet, h, VRRP);
}

export const vrrp = protocol({
  name: 'vrrp',
  title: 'Virtual Router Redundancy Protocol',
  column: 'VRRP',
  spec: 'RFC 3768, RFC 5798',
  on: [ipProtocol.claim(VRRP)],
  settings: [checksumSetting],
  fields: {
    typever: uint(8, 'Version and type'),
    version: uint(4, 'Version', { at: 'typever' }),
    type: uint(4, 'Type', { names: { 1: 'Advertisement' } }),
    virt_rtr_id: uint(8, 'Virtual router'),
    prio: uint(8, 'Priority', { explain: (priority) => priorityRemarks[priority] }),
    addr_count: uint(8, 'Addresses'),
    auth_type: uint(8, 'Authentication', {
      unless: isThird,
      names: { 0: 'None', 1: 'Password', 2: 'Authentication header', 254: 'MD5' },
    }),
    adver_int: uint(8, 'Interval', { unless: isThird, unit: 'seconds' }),
    reserved_mbz: uint(4, 'Reserved', { at: 'auth_type', when: isThird }),
    short_adver_int: uint(12, 'Interval', { when: isThird, unit: 'centiseconds' }),
    checksum: uint(16, 'Checksum', { hex: 4 }),
  },
  derived: checksumVerdict('vrrp.checksum_bad.expert', (h: Header & { version: number }, packet) =>
    statusOfSum(sumOf(h, packet)),
  ),
  // Version 2 ends in authentication data, which some routers leave out when it is unused.
  length: (h, packet) => Math.max(HEADER_BYTES + h.addr_count * addressBytes(packet), h.limit - h.start),
  summary: (h) => `Announcement (v${h.version}), router ${h.virt_rtr_id}, priority ${h.prio}`,
  values: Object.values(fields),
  listParts(h, packet, sink) {
    const size = addressBytes(packet);
    const end = h.start + HEADER_BYTES + h.addr_count * size;
    for (let at = h.start + HEADER_BYTES; at < end; at += size)
      addValue(sink, packet, size === 4 ? fields.ipv4 : fields.ipv6, [at, size], h.limit);
    if (h.version < 3 && h.auth_type === PASSWORD)
      addValue(sink, packet, fields.password, [end, AUTHENTICATION_BYTES], h.limit);
  },
});
