import { bytes, flag, ipv4Address, layout, readUint16, rest, uint, type ValueNames } from '../core';
import { tcpPort } from '../tables';
import { FAMILY_NAMES, SUBFAMILY_NAMES } from './bgp-routes';
import { readUpdate, updateFields, updateLayouts } from './bgp-update';
import { group, namedFields, text, type Cursor, type SizedField } from './cursor';
import { NEED_MORE, NO_MESSAGE, streamProtocol } from './stream';

const TYPE_NAMES: ValueNames = {
  1: 'OPEN',
  2: 'UPDATE',
  3: 'NOTIFICATION',
  4: 'KEEPALIVE',
  5: 'ROUTE-REFRESH',
};
// prettier-ignore
const CAPABILITY_NAMES: ValueNames = {
  1: 'Multiprotocol extensions', 2: 'Route refresh', 5: 'Extended next hop', 6: 'Extended message', 9: 'Role',
  64: 'Graceful restart', 65: 'Four-byte AS numbers', 69: 'Additional paths', 70: 'Enhanced route refresh',
  71: 'Long-lived graceful restart', 73: 'Host name', 128: 'Route refresh (Cisco)',
};
// prettier-ignore
const ERROR_NAMES: ValueNames = {
  1: 'Message Header Error', 2: 'OPEN Message Error', 3: 'UPDATE Message Error', 4: 'Hold Timer Expired',
  5: 'Finite State Machine Error', 6: 'Cease', 7: 'ROUTE-REFRESH Message Error',
};

const subcode = (key: string, ...names: string[]): SizedField => ({
  ...uint(8, 'Error subcode', {
    names: {
      0: 'Unspecific',
      ...Object.fromEntries(names.flatMap((name, index) => (name ? [[index + 1, name]] : []))),
    },
  }),
  name: `bgp.notify.minor_error${key}`,
});

// prettier-ignore
const SUBCODES: Readonly<Record<number, SizedField>> = {
  0: subcode('_unknown'),
  1: subcode('', 'Connection Not Synchronized', 'Bad Message Length', 'Bad Message Type'),
  2: subcode('_open', 'Unsupported Version Number', 'Bad Peer AS', 'Bad BGP Identifier',
    'Unsupported Optional Parameter', '', 'Unacceptable Hold Time', 'Unsupported Capability'),
  3: subcode('_update', 'Malformed Attribute List', 'Unrecognized Well-known Attribute', 'Missing Well-known Attribute',
    'Attribute Flags Error', 'Attribute Length Error', 'Invalid ORIGIN Attribute', '', 'Invalid NEXT_HOP Attribute',
    'Optional Attribute Error', 'Invalid Network Field', 'Malformed AS_PATH'),
  4: subcode('_expired'),
  5: subcode('_state', 'Unexpected in OpenSent', 'Unexpected in OpenConfirm', 'Unexpected in Established'),
  6: subcode('_cease', 'Maximum Number of Prefixes Reached', 'Administrative Shutdown', 'Peer De-configured',
    'Administrative Reset', 'Connection Rejected', 'Other Configuration Change', 'Connection Collision Resolution',
    'Out of Resources', 'Hard Reset', 'BFD Down'),
};

const family = uint(16, 'Address family', { names: FAMILY_NAMES });
const subfamily = uint(8, 'Subsequent address family', { names: SUBFAMILY_NAMES });

const f = namedFields('bgp', {
  message: group('Message'),
  marker: bytes(16, 'Marker'),
  length: uint(16, 'Length', { unit: 'bytes' }),
  type: uint(8, 'Type', { names: TYPE_NAMES }),
  'open.version': uint(8, 'Version'),
  'open.myas': uint(16, 'My AS'),
  'open.holdtime': uint(16, 'Hold time', { unit: 'seconds' }),
  'open.identifier': ipv4Address('Identifier'),
  'open.opt.len': uint(8, 'Length of the parameters', { unit: 'bytes' }),
  'open.opt.param': group('Parameter'),
  'open.opt.param.type': uint(8, 'Type', { names: { 2: 'Capability' } }),
  'open.opt.param.len': uint(8, 'Length', { unit: 'bytes' }),
  cap: group('Capability'),
  'cap.type': uint(8, 'Type', { names: CAPABILITY_NAMES }),
  'cap.length': uint(8, 'Length', { unit: 'bytes' }),
  'cap.mp.afi': family,
  'cap.mp.safi': subfamily,
  'cap.4as': uint(32, 'AS'),
  'cap.ap.afi': family,
  'cap.ap.safi': subfamily,
  'cap.ap.sendreceive': uint(8, 'Direction', { names: { 1: 'Receive', 2: 'Send', 3: 'Both' } }),
  'notify.major_error': uint(8, 'Error code', { names: ERROR_NAMES }),
  'notify.communication': text('Reason'),
  'route_refresh.afi': family,
  'route_refresh.subtype': uint(8, 'Subtype'),
  'route_refresh.safi': subfamily,
  value: rest('Data'),
});

const restartTimers = layout({
  name: 'bgp.cap.gr.timers',
  fields: {
    restart_flag: flag('Has restarted'),
    notification_flag: flag('Graceful notification'),
    restart_time: uint(12, 'Restart time', { skip: 2, unit: 'seconds' }),
  },
});

const [MARKER_BYTES, HEADER_BYTES] = [16, 19];
const CAPABILITIES = 2;
/** In place of the parameters' length and first type: all lengths take two bytes (RFC 9072). */
const EXTENDED_PARAMETERS = 0xffff;

function readCapability(cursor: Cursor): void {
  const type = cursor.number(f['cap.type']);
  cursor.read(f['cap.length']);
  if (type === 1) {
    cursor.read(f['cap.mp.afi']);
    cursor.skip(1);
    cursor.read(f['cap.mp.safi']);
  } else if (type === 64 && cursor.left >= 2) cursor.part(restartTimers);
  else if (type === 65) cursor.read(f['cap.4as']);
  else if (type === 69) {
    while (cursor.left >= 4)
      for (const key of ['afi', 'safi', 'sendreceive'] as const) cursor.read(f[`cap.ap.${key}`]);
  }
  cursor.read(f.value);
}

function readOpen(cursor: Cursor): void {
  for (const key of ['version', 'myas', 'holdtime', 'identifier'] as const) cursor.read(f[`open.${key}`]);
  const lengthBytes = cursor.left > 2 && cursor.peek(2) === EXTENDED_PARAMETERS ? 2 : 1;
  if (lengthBytes === 2) cursor.skip(2);
  const parameters = cursor.take(cursor.number(f['open.opt.len'], lengthBytes));
  while (parameters.left > 0) {
    const parameter = parameters.take(1 + lengthBytes + parameters.peek(lengthBytes, 1), f['open.opt.param']);
    const type = parameter.number(f['open.opt.param.type']);
    parameter.number(f['open.opt.param.len'], lengthBytes);
    if (type !== CAPABILITIES) parameter.read(f.value);
    while (parameter.left > 0) {
      const label = `Capability: ${CAPABILITY_NAMES[parameter.peek(1)] ?? parameter.peek(1)}`;
      readCapability(parameter.take(2 + parameter.peek(1, 1), f.cap, label));
    }
  }
}

function readNotification(cursor: Cursor, info: string[]): void {
  const code = cursor.number(f['notify.major_error']);
  const field = SUBCODES[code] ?? SUBCODES[0];
  const detail = cursor.number(field);
  info.push(`(${ERROR_NAMES[code] ?? code}${detail ? `: ${field.names![detail] ?? detail}` : ''})`);
  // An operator's shutdown or reset may say why (RFC 9003).
  const hasReason =
    code === 6 && (detail === 2 || detail === 4) && cursor.left > 1 && cursor.peek(1) === cursor.left - 1;
  if (hasReason) cursor.skip(1);
  cursor.read(hasReason ? f['notify.communication'] : f.value);
}

function readBgp(message: Cursor, info: string[]): void {
  const type = message.peek(1, HEADER_BYTES - 1);
  const title = `${TYPE_NAMES[type] ?? `Unknown (${type})`} Message`;
  info.push(title);
  const cursor = message.take(message.left, f.message, title);
  for (const field of [f.marker, f.length, f.type]) cursor.read(field);
  if (type === 1) readOpen(cursor);
  else if (type === 2) readUpdate(cursor);
  else if (type === 3) readNotification(cursor, info);
  else if (type === 5)
    for (const key of ['afi', 'subtype', 'safi'] as const) cursor.read(f[`route_refresh.${key}`]);
  cursor.read(f.value);
}

function measureBgp(data: Uint8Array, at: number, limit: number): number {
  for (let index = at; index < at + MARKER_BYTES && index < limit; index++)
    if (data[index] !== 0xff) return NO_MESSAGE;
  if (limit - at < HEADER_BYTES) return NEED_MORE;
  const length = readUint16(data, at + MARKER_BYTES);
  return length >= HEADER_BYTES ? length : NO_MESSAGE;
}

export const bgp = streamProtocol({
  name: 'bgp',
  title: 'Border Gateway Protocol',
  column: 'BGP',
  spec: 'RFC 4271',
  on: [tcpPort.claim(179)],
  parts: [restartTimers, ...updateLayouts],
  values: [...Object.values(f), ...Object.values(SUBCODES), ...updateFields],
  measure: measureBgp,
  resume(data, at, limit) {
    for (; at + HEADER_BYTES <= limit; at++) {
      if (
        data[at + MARKER_BYTES] !== 0xff &&
        data[at + HEADER_BYTES - 1] in TYPE_NAMES &&
        measureBgp(data, at, limit) > 0
      )
        return at;
    }
    return limit;
  },
  read: readBgp,
});
