/** The routes of an UPDATE: IP prefixes, and EVPN's. */
import { bytes, ipv4Address, ipv6Address, macAddress, rest, uint, type ValueNames } from '../core';
import { formatIpv4, formatIpv6 } from '../core/addresses';
import { group, namedFields, preview, type Cursor, type SizedField } from './cursor';

export const FAMILY_NAMES: ValueNames = { 1: 'IPv4', 2: 'IPv6', 25: 'Layer-2 VPN' };
export const SUBFAMILY_NAMES: ValueNames = {
  1: 'Unicast',
  2: 'Multicast',
  4: 'Labeled Unicast',
  70: 'EVPN',
  128: 'Labeled VPN Unicast',
  133: 'Flow Spec Filter',
};
const EVPN_ROUTES: ValueNames = {
  1: 'Ethernet AD Route',
  2: 'MAC Advertisement Route',
  3: 'Inclusive Multicast Route',
  4: 'Ethernet Segment Route',
  5: 'IP Prefix route',
};

export const routeFields = namedFields('bgp', {
  route: group('Route'),
  routes: rest('Routes, not decoded'),
  nlri_path_id: uint(32, 'Path id'),
  prefix_length: uint(8, 'Prefix length'),
  nlri_prefix: ipv4Address('Prefix'),
  withdrawn_prefix: ipv4Address('Withdrawn prefix'),
  mp_reach_nlri_ipv4_prefix: ipv4Address('Prefix'),
  mp_unreach_nlri_ipv4_prefix: ipv4Address('Withdrawn prefix'),
  mp_reach_nlri_ipv6_prefix: ipv6Address('Prefix'),
  mp_unreach_nlri_ipv6_prefix: ipv6Address('Withdrawn prefix'),
  'evpn.nlri.rt': uint(8, 'Route type', { names: EVPN_ROUTES }),
  'evpn.nlri.len': uint(8, 'Length', { unit: 'bytes' }),
  'evpn.nlri.rd': bytes(8, 'Route distinguisher'),
  'evpn.nlri.esi': bytes(10, 'Ethernet segment id'),
  'evpn.nlri.etag': uint(32, 'Ethernet tag'),
  'evpn.nlri.maclen': uint(8, 'MAC address length'),
  'evpn.nlri.mac_addr': macAddress('MAC address'),
  'evpn.nlri.iplen': uint(8, 'IP address length'),
  'evpn.nlri.prefix_len': uint(8, 'Prefix length'),
  'evpn.nlri.ip.addr': ipv4Address('IP address'),
  'evpn.nlri.ipv6.addr': ipv6Address('IP address'),
  'evpn.nlri.ipv4.gtw_addr': ipv4Address('Gateway'),
  'evpn.nlri.ipv6.gtw_addr': ipv6Address('Gateway'),
  'evpn.nlri.label': uint(24, 'VNI, or MPLS label and its low bits'),
});
const f = routeFields;

/** Whether the bytes are exactly a list of prefixes, each with `idBytes` before it. */
function isPrefixList(list: Cursor, maxBits: number, idBytes: number): boolean {
  const fits = preview(list, (cursor) => {
    while (cursor.left > 0) {
      cursor.skip(idBytes);
      const bits = cursor.peek(1);
      // A default route is announced once, so a zero with more after it is more likely a path id.
      if (bits > maxBits || (idBytes === 0 && bits === 0 && cursor.left > 1 && cursor.peek(1, 1) === 0))
        return false;
      cursor.skip(1 + Math.ceil(bits / 8));
    }
    return true;
  });
  return fits === true;
}

/** Only the OPEN messages say whether prefixes have path ids (RFC 7911), so the reading that fits is taken. */
export function readPrefixes(list: Cursor, field: SizedField): void {
  // Part of a list could fit either reading.
  list.need(list.left);
  const idBytes = !isPrefixList(list, field.bits, 0) && isPrefixList(list, field.bits, 4) ? 4 : 0;
  while (list.left > 0) {
    const bits = list.peek(1, idBytes);
    if (bits > field.bits) list.fail();
    const count = Math.ceil(bits / 8);
    list.need(idBytes + 1 + count);
    const address = new Uint8Array(16);
    address.set(list.bytes.subarray(list.at + idBytes + 1, list.at + idBytes + 1 + count));
    if (bits % 8 !== 0) address[count - 1] &= 0xff00 >> (bits % 8);
    const prefix = (field.type === 'ipv4' ? formatIpv4 : formatIpv6)(address, 0);
    const cursor = list.take(idBytes + 1 + count, f.route, `${prefix}/${bits}`);
    if (idBytes > 0) cursor.read(f.nlri_path_id);
    cursor.read(f.prefix_length);
    cursor.put(field, prefix, count);
  }
}

function readEvpnAddress(cursor: Cursor): void {
  const bits = cursor.number(f['evpn.nlri.iplen']);
  if (bits !== 0) cursor.read(bits === 32 ? f['evpn.nlri.ip.addr'] : f['evpn.nlri.ipv6.addr']);
}

/** RFC 7432 and RFC 9136. */
function readEvpnRoute(cursor: Cursor): void {
  const type = cursor.number(f['evpn.nlri.rt']);
  const length = cursor.number(f['evpn.nlri.len']);
  if (!(type in EVPN_ROUTES)) return void cursor.read(f.routes);
  cursor.read(f['evpn.nlri.rd']);
  if (type !== 3) cursor.read(f['evpn.nlri.esi']);
  if (type !== 4) cursor.read(f['evpn.nlri.etag']);
  if (type === 2) {
    cursor.read(f['evpn.nlri.maclen']);
    cursor.read(f['evpn.nlri.mac_addr']);
  }
  if (type === 5) {
    const isIpv4 = length === 34;
    cursor.read(f['evpn.nlri.prefix_len']);
    cursor.read(isIpv4 ? f['evpn.nlri.ip.addr'] : f['evpn.nlri.ipv6.addr']);
    cursor.read(isIpv4 ? f['evpn.nlri.ipv4.gtw_addr'] : f['evpn.nlri.ipv6.gtw_addr']);
  } else if (type !== 1) readEvpnAddress(cursor);
  cursor.readAll(f['evpn.nlri.label']);
}

/** The routes of a multiprotocol attribute. */
export function readRoutes(
  cursor: Cursor,
  family: number,
  subfamily: number,
  verb: 'reach' | 'unreach',
): void {
  if ((family === 1 || family === 2) && (subfamily === 1 || subfamily === 2))
    return readPrefixes(cursor, f[`mp_${verb}_nlri_ipv${family === 1 ? 4 : 6}_prefix`]);
  if (SUBFAMILY_NAMES[subfamily] !== 'EVPN') return void cursor.read(f.routes);
  while (cursor.left > 0)
    readEvpnRoute(
      cursor.take(2 + cursor.peek(1, 1), f.route, `EVPN: ${EVPN_ROUTES[cursor.peek(1)] ?? 'Unknown route'}`),
    );
}
