import { ipv6Address, protocol, rest, uint, type ValueNames } from '../core';
import { formatHexBytes } from '../core/addresses';
import { udpPort } from '../tables';
import { group, namedFields, text, type Cursor } from './cursor';
import { acceptsDatagram, oneMessage } from './datagram';

// prettier-ignore
const MESSAGE_NAMES: ValueNames = {
  1: 'Solicit', 2: 'Advertise', 3: 'Request', 4: 'Confirm', 5: 'Renew', 6: 'Rebind', 7: 'Reply', 8: 'Release',
  9: 'Decline', 10: 'Reconfigure', 11: 'Information-request', 12: 'Relay-forw', 13: 'Relay-reply',
};
// prettier-ignore
const OPTION_NAMES: ValueNames = {
  1: 'Client id', 2: 'Server id', 3: 'Non-temporary addresses', 4: 'Temporary addresses', 5: 'Address',
  6: 'Option request', 7: 'Preference', 8: 'Elapsed time', 9: 'Relayed message', 13: 'Status', 14: 'Rapid commit',
  18: 'Interface id', 23: 'Name servers', 24: 'Search list', 25: 'Delegated prefixes', 26: 'Prefix',
  39: 'Client’s name', 59: 'Boot file URL',
};
const [RELAY_FORWARD, RELAY_REPLY] = [12, 13];
/** RFC 8415 allows 8 relays; an address inside an association adds two levels. */
const MAX_DEPTH = 40;
const seconds = { unit: 'seconds' };

const f = namedFields('dhcpv6', {
  msgtype: uint(8, 'Message type', { names: MESSAGE_NAMES }),
  xid: uint(24, 'Transaction id', { hex: 6 }),
  hopcount: uint(8, 'Hops'),
  linkaddr: ipv6Address('Link address'),
  peeraddr: ipv6Address('Peer address'),
  option: group('Option'),
  'option.type': uint(16, 'Code', { names: OPTION_NAMES }),
  'option.length': uint(16, 'Length', { unit: 'bytes' }),
  'option.value': rest('Value'),
  'duid.bytes': rest('Unique id'),
  'duid.type': uint(16, 'Type of id'),
  requested_option_code: uint(16, 'Requested option', { names: OPTION_NAMES }),
  elapsed_time: uint(16, 'Elapsed', { unit: 'ms' }),
  iaid: text('Association id'),
  'iaid.t1': uint(32, 'Renewal time', seconds),
  'iaid.t2': uint(32, 'Rebinding time', seconds),
  'iaaddr.ip': ipv6Address('Address'),
  'iaaddr.pref_lifetime': uint(32, 'Preferred lifetime', seconds),
  'iaaddr.valid_lifetime': uint(32, 'Valid lifetime', seconds),
  'iaprefix.pref_lifetime': uint(32, 'Preferred lifetime', seconds),
  'iaprefix.valid_lifetime': uint(32, 'Valid lifetime', seconds),
  'iaprefix.pref_len': uint(8, 'Prefix length'),
  'iaprefix.pref_addr': ipv6Address('Prefix'),
  status_code: uint(16, 'Status code'),
  status_msg: text('Status message'),
  dns_server: ipv6Address('Name server'),
});

function peekHex(cursor: Cursor, count: number): string {
  cursor.need(count);
  return formatHexBytes(cursor.bytes.subarray(cursor.at, cursor.at + count));
}

function readValue(cursor: Cursor, code: number, info: string[], depth: number): void {
  const readEach = (...keys: (keyof typeof f)[]): string[] => keys.map((key) => cursor.read(f[key]));
  switch (code) {
    case 1:
    case 2:
      if (code === 1) info.push(`CID: ${peekHex(cursor, cursor.left)}`);
      cursor.sink.value(f['duid.type'], cursor.peek(2), cursor.at, 2);
      return void cursor.read(f['duid.bytes']);
    case 3:
    case 4:
    case 25:
      cursor.put(f.iaid, peekHex(cursor, 4), 4);
      if (code !== 4) readEach('iaid.t1', 'iaid.t2');
      return readOptions(cursor, info, depth + 1);
    case 5:
      info.push(`IAA: ${readEach('iaaddr.ip', 'iaaddr.pref_lifetime', 'iaaddr.valid_lifetime')[0]}`);
      return readOptions(cursor, info, depth + 1);
    case 6:
      return void cursor.readAll(f.requested_option_code);
    case 8:
      return void cursor.put(f.elapsed_time, cursor.peek(2) * 10, 2);
    case 9:
      return readDhcpv6(cursor, info, depth + 1);
    case 13:
      cursor.read(f.status_code);
      return void cursor.readAll(f.status_msg);
    case 23:
      return void cursor.readAll(f.dns_server);
    case 26:
      readEach(
        'iaprefix.pref_lifetime',
        'iaprefix.valid_lifetime',
        'iaprefix.pref_len',
        'iaprefix.pref_addr',
      );
      return readOptions(cursor, info, depth + 1);
    default:
      cursor.read(f['option.value']);
  }
}

function readOptions(options: Cursor, info: string[], depth: number): void {
  if (depth > MAX_DEPTH) options.fail();
  while (options.left > 0) {
    const code = options.peek(2);
    const cursor = options.take(4 + options.peek(2, 2), f.option, OPTION_NAMES[code] ?? `Option ${code}`);
    cursor.read(f['option.type']);
    cursor.read(f['option.length']);
    readValue(cursor, code, info, depth);
  }
}

function readDhcpv6(cursor: Cursor, info: string[], depth = 0): void {
  const type = cursor.number(f.msgtype);
  info.push(MESSAGE_NAMES[type] ?? `Message type ${type}`);
  if (type === RELAY_FORWARD || type === RELAY_REPLY) {
    cursor.read(f.hopcount);
    info.push(`L: ${cursor.read(f.linkaddr)}`);
    cursor.read(f.peeraddr);
  } else info.push(`XID: 0x${cursor.number(f.xid).toString(16).padStart(6, '0')}`);
  readOptions(cursor, info, depth);
}

export const dhcpv6 = protocol({
  name: 'dhcpv6',
  title: 'Dynamic Host Configuration Protocol for IPv6',
  column: 'DHCPv6',
  spec: 'RFC 8415',
  on: [udpPort.claim(546, 547)],
  fields: {},
  accepts: acceptsDatagram(
    5,
    (bytes, at) => bytes[at] in MESSAGE_NAMES && (bytes[at] >= RELAY_FORWARD || bytes[at + 4] === 0),
  ),
  values: Object.values(f),
  ...oneMessage(readDhcpv6),
});
