import { asDestination, flag, layout, protocol, rest, uint, type ValueNames } from '../core';
import { udpPort } from '../tables';
import { namedFields, text, type Cursor } from './cursor';
import { oneMessage } from './datagram';

const DIAGNOSTICS: ValueNames = {
  0: 'No Diagnostic',
  1: 'Control Detection Time Expired',
  2: 'Echo Function Failed',
  3: 'Neighbor Signaled Session Down',
  4: 'Forwarding Plane Reset',
  5: 'Path Down',
  6: 'Concatenated Path Down',
  7: 'Administratively Down',
  8: 'Reverse Concatenated Path Down',
  9: 'Mis-Connectivity Defect',
};
const STATES: ValueNames = { 0: 'AdminDown', 1: 'Down', 2: 'Init', 3: 'Up' };
const AUTHENTICATIONS: ValueNames = {
  1: 'Simple Password',
  2: 'Keyed MD5',
  3: 'Meticulous Keyed MD5',
  4: 'Keyed SHA1',
  5: 'Meticulous Keyed SHA1',
};
const SIMPLE_PASSWORD = 1;
const microseconds = { unit: 'µs' };

const control = layout({
  name: 'bfd',
  fields: {
    version: uint(3, 'Version'),
    diag: uint(5, 'Diagnostic', { names: DIAGNOSTICS, hex: 2 }),
    flags: uint(8, 'State and flags', { hex: 2 }),
    sta: uint(2, 'State', { at: 'flags', names: STATES, hex: 2 }),
    poll: flag('Poll', { as: 'flags.p' }),
    final: flag('Final', { as: 'flags.f' }),
    independent: flag('Control plane independent', { as: 'flags.c' }),
    authenticated: flag('Authentication present', { as: 'flags.a' }),
    demand: flag('Demand', { as: 'flags.d' }),
    multipoint: flag('Multipoint', { as: 'flags.m' }),
    detect_time_multiplier: uint(8, 'Detection time multiplier'),
    message_length: uint(8, 'Length', { unit: 'bytes' }),
    my_discriminator: uint(32, 'My discriminator', { hex: 8 }),
    your_discriminator: uint(32, 'Your discriminator', { hex: 8 }),
    desired_min_tx_interval: uint(32, 'Wants to send at most every', microseconds),
    required_min_rx_interval: uint(32, 'Can receive at most every', microseconds),
    required_min_echo_interval: uint(32, 'Can echo at most every', microseconds),
  },
});

const f = namedFields('bfd', {
  'auth.type': uint(8, 'Authentication type', { names: AUTHENTICATIONS }),
  'auth.len': uint(8, 'Authentication length', { unit: 'bytes' }),
  'auth.key': uint(8, 'Key id'),
  'auth.password': text('Password'),
  'auth.seq_num': uint(32, 'Sequence number', { hex: 8 }),
  checksum: rest('Digest'),
});

function readBfd(message: Cursor, info: string[]): void {
  const h = message.part(control);
  const flags = (h.flags & 0x3f).toString(16).padStart(2, '0');
  info.push(`Diag: ${DIAGNOSTICS[h.diag] ?? h.diag}, State: ${STATES[h.sta]}, Flags: 0x${flags}`);
  if (!h.authenticated) return;
  const cursor = message.take(message.peek(1, 1));
  const type = cursor.number(f['auth.type']);
  cursor.read(f['auth.len']);
  cursor.read(f['auth.key']);
  if (type === SIMPLE_PASSWORD) return void cursor.read(f['auth.password']);
  cursor.skip(1);
  cursor.read(f['auth.seq_num']);
  cursor.read(f.checksum);
}

export const bfd = protocol({
  name: 'bfd',
  title: 'Bidirectional Forwarding Detection',
  column: 'BFD Control',
  spec: 'RFC 5880',
  // Both ends send to the well-known port, so a source port says nothing.
  on: [asDestination(udpPort.claim(3784, 4784, 6784, 7784))],
  fields: {},
  parts: [control],
  values: Object.values(f),
  ...oneMessage(readBfd),
});
