import { readUint16, rest, uint } from '../core';
import { tcpPort } from '../tables';
import { group, namedFields, type Cursor } from './cursor';
import { NEED_MORE, NO_MESSAGE, streamProtocol, type FramingState } from './stream';
import {
  handshakeFields,
  HandshakeType,
  RANDOM_BYTES,
  readHandshakes,
  SUPPORTED_VERSIONS,
} from './tls-handshake';
import { ALERT_NAMES, CONTENT_NAMES, VERSION_NAMES } from './tls-names';

const Content = {
  changeCipherSpec: 20,
  alert: 21,
  handshake: 22,
  applicationData: 23,
  heartbeat: 24,
} as const;
/** In TLS 1.3 all that is encrypted passes for application data, and a change of cipher means nothing. */
const Mode = { plain: 0, encrypted: 1, version13: 2 } as const;
const HEADER_BYTES = 5;
const MAX_RECORD_BYTES = 2 ** 14 + 2048;
const LEVELS = { 1: 'Warning', 2: 'Fatal' };

const f = namedFields('tls', {
  record: group('Record'),
  'record.content_type': uint(8, 'Content type', { names: CONTENT_NAMES }),
  'record.opaque_type': uint(8, 'Outer content type', { names: CONTENT_NAMES }),
  'record.version': uint(16, 'Version', { names: VERSION_NAMES, hex: 4 }),
  'record.length': uint(16, 'Length', { unit: 'bytes' }),
  change_cipher_spec: group('Change Cipher Spec'),
  alert_message: group('Alert'),
  'alert_message.level': uint(8, 'Level', { names: LEVELS }),
  'alert_message.desc': uint(8, 'Description', { names: ALERT_NAMES }),
  app_data: rest('Encrypted application data'),
});

/** Whether a record begins with a Server Hello that has the extension by which TLS 1.3 is chosen. */
function choosesVersion13(bytes: Uint8Array, at: number, limit: number): boolean {
  const sessionAt = at + 6 + RANDOM_BYTES;
  if (sessionAt >= limit || bytes[at] !== HandshakeType.serverHello) return false;
  const end = Math.min(limit, at + 4 + readUint16(bytes, at + 2));
  for (
    let next = sessionAt + 1 + bytes[sessionAt] + 5;
    next + 4 <= end;
    next += 4 + readUint16(bytes, next + 2)
  ) {
    if (readUint16(bytes, next) === SUPPORTED_VERSIONS) return true;
  }
  return false;
}

function measureRecord(bytes: Uint8Array, at: number, limit: number, state: FramingState): number {
  const type = bytes[at];
  if (type < Content.changeCipherSpec || type > Content.heartbeat) return NO_MESSAGE;
  if (limit - at < HEADER_BYTES) return limit - at > 1 && bytes[at + 1] !== 3 ? NO_MESSAGE : NEED_MORE;
  const length = readUint16(bytes, at + 3);
  if (bytes[at + 1] !== 3 || bytes[at + 2] > 4 || length > MAX_RECORD_BYTES) return NO_MESSAGE;
  if (state.mode === Mode.plain) {
    if (type === Content.changeCipherSpec) state.mode = Mode.encrypted;
    else if (type === Content.handshake && choosesVersion13(bytes, at + HEADER_BYTES, limit))
      state.mode = state.peerMode = Mode.version13;
  }
  return HEADER_BYTES + length;
}

function readAlert(record: Cursor, isEncrypted: boolean): string {
  if (isEncrypted || record.left !== 2) {
    record.take(record.left, f.alert_message, 'Encrypted Alert');
    return 'Encrypted Alert';
  }
  const cursor = record.take(2, f.alert_message);
  const level = cursor.number(f['alert_message.level']);
  const description = cursor.number(f['alert_message.desc']);
  return `Alert (Level: ${f['alert_message.level'].names![level] ?? level}, Description: ${ALERT_NAMES[description] ?? description})`;
}

function readRecord(message: Cursor, info: string[], mode: number): void {
  message.need(HEADER_BYTES);
  const type = message.peek(1);
  const cursor = message.take(message.left, f.record, `Record: ${CONTENT_NAMES[type]}`);
  const isOpaque = mode === Mode.version13 && type === Content.applicationData;
  cursor.read(isOpaque ? f['record.opaque_type'] : f['record.content_type']);
  cursor.read(f['record.version']);
  cursor.read(f['record.length']);
  if (type === Content.handshake) return readHandshakes(cursor, mode === Mode.encrypted, info);
  info.push(type === Content.alert ? readAlert(cursor, mode === Mode.encrypted) : CONTENT_NAMES[type]);
  if (type === Content.changeCipherSpec) cursor.take(cursor.left, f.change_cipher_spec);
  else if (type === Content.applicationData) cursor.read(f.app_data);
}

export const tls = streamProtocol({
  name: 'tls',
  title: 'Transport Layer Security',
  column: 'TLS',
  spec: 'RFC 8446',
  on: [tcpPort.claim(443, 465, 636, 853, 993, 995, 5061, 5671, 8883)],
  values: [...Object.values(f), ...handshakeFields],
  measure: measureRecord,
  opens: (bytes, at, limit) =>
    limit - at > HEADER_BYTES + 4 &&
    bytes[at] === Content.handshake &&
    bytes[at + 1] === 3 &&
    (bytes[at + 5] === HandshakeType.clientHello || bytes[at + 5] === HandshakeType.serverHello) &&
    bytes[at + 6] === 0 &&
    bytes[at + 9] === 3,
  read: readRecord,
});
