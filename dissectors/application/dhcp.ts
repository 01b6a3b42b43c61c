import { flag, ipv4Address, layout, macAddress, protocol, rest, uint, type ValueNames } from '../core';
import { udpPort } from '../tables';
import { namedFields, text, type Cursor, type SizedField } from './cursor';
import { acceptsDatagram, oneMessage } from './datagram';

const OPERATIONS: ValueNames = { 1: 'Boot Request', 2: 'Boot Reply' };
// prettier-ignore
const MESSAGE_NAMES: ValueNames = {
  1: 'Discover', 2: 'Offer', 3: 'Request', 4: 'Decline', 5: 'ACK', 6: 'NAK', 7: 'Release', 8: 'Inform', 9: 'Force Renew',
};
const Option = { padding: 0, messageType: 53, clientId: 61, relayAgent: 82, end: 255 } as const;
const MAGIC_COOKIE = 0x63825363;
const ETHERNET = 1;
const seconds = { unit: 'seconds' };

const header = layout({
  name: 'dhcp',
  fields: {
    type: uint(8, 'Operation', { names: OPERATIONS }),
    hardware: uint(8, 'Hardware type', { as: 'hw.type', hex: 2 }),
    addressBytes: uint(8, 'Hardware address length', { as: 'hw.len' }),
    hops: uint(8, 'Hops'),
    id: uint(32, 'Transaction id', { hex: 8 }),
    secs: uint(16, 'Elapsed', seconds),
    flags: uint(16, 'Flags', { hex: 4 }),
    broadcast: flag('Broadcast', { as: 'flags.bc', at: 'flags' }),
    reserved: uint(15, 'Reserved', { as: 'flags.reserved', hex: 4 }),
    client: ipv4Address('Client’s address', { as: 'ip.client' }),
    your: ipv4Address('Address given to the client', { as: 'ip.your' }),
    server: ipv4Address('Next server', { as: 'ip.server' }),
    relay: ipv4Address('Relay agent', { as: 'ip.relay' }),
  },
});

/** Options whose value is one field, or a list of them. */
const OPTIONS = new Map(
  (
    [
      [1, 'subnet_mask', ipv4Address('Subnet mask')],
      [3, 'router', ipv4Address('Router')],
      [6, 'domain_name_server', ipv4Address('Domain name server')],
      [12, 'hostname', text('Host name')],
      [15, 'domain_name', text('Domain name')],
      [26, 'interface_mtu', uint(16, 'Interface MTU', { unit: 'bytes' })],
      [28, 'broadcast_address', ipv4Address('Broadcast address')],
      [42, 'ntp_server', ipv4Address('NTP server')],
      [50, 'requested_ip_address', ipv4Address('Requested address')],
      [51, 'ip_address_lease_time', uint(32, 'Lease time', seconds)],
      [Option.messageType, 'dhcp', uint(8, 'Message type', { names: MESSAGE_NAMES })],
      [54, 'dhcp_server_id', ipv4Address('Server id')],
      [55, 'request_list_item', uint(8, 'Requested option')],
      [56, 'message', text('Message')],
      [57, 'dhcp_max_message_size', uint(16, 'Largest message', { unit: 'bytes' })],
      [58, 'renewal_time_value', uint(32, 'Renewal time', seconds)],
      [59, 'rebinding_time_value', uint(32, 'Rebinding time', seconds)],
      [60, 'vendor_class_id', text('Vendor class')],
      [66, 'tftp_server_name', text('TFTP server')],
      [67, 'bootfile_name', text('Boot file')],
    ] as const
  ).map(([code, key, spec]): [number, SizedField] => [code, { ...spec, name: `dhcp.option.${key}` }]),
);

const f = namedFields('dhcp', {
  'hw.mac_addr': macAddress('Client’s MAC address'),
  'hw.addr': rest('Client’s hardware address'),
  'hw.addr_padding': rest('Padding'),
  server: text('Server name'),
  file: text('Boot file'),
  cookie: ipv4Address('Magic cookie'),
  'option.type': uint(8, 'Option'),
  'option.length': uint(8, 'Length', { unit: 'bytes' }),
  'option.value': rest('Value'),
  'option.end': uint(8, 'End'),
  'option.padding': rest('Padding'),
  'option.agent_information_option.suboption': uint(8, 'Suboption'),
  'option.agent_information_option.agent_circuit_id': rest('Circuit id'),
  'option.agent_information_option.agent_remote_id': rest('Remote id'),
});

function readRelayAgent(cursor: Cursor): void {
  while (cursor.left > 0) {
    const code = cursor.number(f['option.agent_information_option.suboption']);
    const value = cursor.take(cursor.number(f['option.length']));
    if (code === 1) value.read(f['option.agent_information_option.agent_circuit_id']);
    else if (code === 2) value.read(f['option.agent_information_option.agent_remote_id']);
  }
}

/** Returns the value's first number. */
function readOption(options: Cursor, code: number): number {
  const field = OPTIONS.get(code);
  const label = `Option ${code}${field ? `: ${field.title}` : ''}`;
  const cursor = options.take(2 + options.peek(1, 1), f['option.type'], label, code);
  cursor.skip(1);
  const length = cursor.number(f['option.length']);
  const { at } = cursor;
  cursor.read(f['option.value']);
  cursor.at = at;
  if (code === Option.relayAgent) readRelayAgent(cursor);
  else if (code === Option.clientId && length === 7 && cursor.peek(1) === ETHERNET) {
    cursor.put(header.fields[1], ETHERNET, 1);
    cursor.read(f['hw.mac_addr']);
  } else if (field && length % (field.bits / 8 || 1) === 0) return Number(cursor.readAll(field)[0]);
  return NaN;
}

function readOptions(cursor: Cursor, onType: (type: number) => void): void {
  while (cursor.left > 0) {
    const code = cursor.peek(1);
    if (code === Option.padding) {
      let count = 1;
      while (count < cursor.left && cursor.peek(1, count) === Option.padding) count++;
      cursor.read(f['option.padding'], count);
    } else if (code === Option.end) {
      // tshark gives the end option the type 0.
      cursor.take(1, f['option.type'], 'Option 255: End', 0).read(f['option.end']);
      cursor.read(f['option.padding']);
    } else {
      const value = readOption(cursor, code);
      if (code === Option.messageType) onType(value);
    }
  }
}

function readDhcp(cursor: Cursor, info: string[]): void {
  const { type, id, hardware, addressBytes } = cursor.part(header);
  info.push(OPERATIONS[type] ?? `Unknown operation (${type})`, `- Transaction ID 0x${id.toString(16)}`);
  const address = cursor.take(16);
  if (addressBytes === 6 && (hardware === ETHERNET || hardware === 6)) address.read(f['hw.mac_addr']);
  else address.read(f['hw.addr'], Math.min(16, addressBytes));
  if (addressBytes > 0) address.read(f['hw.addr_padding']);
  cursor.read(f.server, 64);
  cursor.read(f.file, 128);
  if (cursor.left < 4 || cursor.peek(4) !== MAGIC_COOKIE) return;
  cursor.read(f.cookie);
  readOptions(
    cursor,
    (messageType) => (info[0] = `DHCP ${(MESSAGE_NAMES[messageType] ?? 'Unknown').padEnd(8)}`),
  );
}

const FIXED_BYTES = 236;

export const dhcp = protocol({
  name: 'dhcp',
  title: 'Dynamic Host Configuration Protocol',
  column: 'DHCP',
  spec: 'RFC 2131',
  on: [udpPort.claim(67, 68)],
  fields: {},
  accepts: acceptsDatagram(
    3,
    (bytes, at, length) => bytes[at] in OPERATIONS && bytes[at + 2] <= 16 && length >= FIXED_BYTES,
  ),
  parts: [header],
  values: [...Object.values(f), ...OPTIONS.values()],
  ...oneMessage(readDhcp),
});
