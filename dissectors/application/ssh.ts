import { bytes, readWord, rest, uint, type ValueNames } from '../core';
import { tcpPort } from '../tables';
import { asciiOf, group, namedFields, text, type Cursor, type SizedField } from './cursor';
import { agreesWith, endOfLine, NEED_MORE, NO_MESSAGE, streamProtocol, type FramingState } from './stream';

/** A stream that is joined after its banner is taken to be encrypted. */
const Mode = { unknown: 0, keyExchange: 1, encrypted: 2 } as const;
const BANNER_PREFIX = 'SSH-';
const VERSION_2 = 'SSH-2.0-';
const MAX_BANNER_BYTES = 255;
const MAX_PACKET_BYTES = 35_000;
const [KEY_EXCHANGE_INIT, NEW_KEYS] = [20, 21];

// prettier-ignore
const MESSAGE_NAMES: ValueNames = {
  1: 'Disconnect', 2: 'Ignore', 3: 'Unimplemented', 4: 'Debug', 20: 'Key Exchange Init', 21: 'New Keys',
  30: 'Key Exchange Request', 31: 'Key Exchange Reply', 32: 'Group Exchange Init', 33: 'Group Exchange Reply',
  34: 'Group Exchange Request',
};

const f = namedFields('ssh', {
  protocol: text('Protocol'),
  packet: group('Packet'),
  packet_length: uint(32, 'Packet length', { unit: 'bytes' }),
  padding_length: uint(8, 'Padding length', { unit: 'bytes' }),
  message_code: uint(8, 'Message', { names: MESSAGE_NAMES }),
  cookie: bytes(16, 'Cookie'),
  body: rest('Not decoded'),
  encrypted: rest('Encrypted'),
});

const ALGORITHM_LISTS = [
  'kex_algorithms',
  'server_host_key_algorithms',
  ...['encryption_algorithms', 'mac_algorithms', 'compression_algorithms'].flatMap((kind) => [
    `${kind}_client_to_server`,
    `${kind}_server_to_client`,
  ]),
].map((key): SizedField => ({ ...text(key), name: `ssh.${key}` }));

const startsBanner = (data: Uint8Array, at: number, limit: number): boolean =>
  limit - at >= BANNER_PREFIX.length && agreesWith(BANNER_PREFIX, data, at, limit);

function measureSsh(data: Uint8Array, at: number, limit: number, state: FramingState): number {
  if (state.mode === Mode.unknown && startsBanner(data, at, limit)) {
    const next = endOfLine(data, at, limit);
    if (next < 0) return limit - at < MAX_BANNER_BYTES ? NEED_MORE : NO_MESSAGE;
    state.mode = Mode.keyExchange;
    return next - at;
  }
  // Without the keys, not even the lengths of encrypted packets can be read.
  if (state.mode !== Mode.keyExchange) return limit - at;
  if (limit - at < 6) return NEED_MORE;
  const length = readWord(data, at);
  const isPacket = length > data[at + 4] + 1 && length <= MAX_PACKET_BYTES;
  if (!isPacket || data[at + 5] === NEW_KEYS) state.mode = Mode.encrypted;
  return isPacket ? 4 + length : NO_MESSAGE;
}

function readPacket(message: Cursor, info: string[]): void {
  const code = message.peek(1, 5);
  const name = MESSAGE_NAMES[code] ?? `Message ${code}`;
  info.push(name);
  const cursor = message.take(message.left, f.packet, name);
  cursor.read(f.packet_length);
  cursor.read(f.padding_length);
  cursor.read(f.message_code);
  if (code === KEY_EXCHANGE_INIT) {
    cursor.read(f.cookie);
    for (const field of ALGORITHM_LISTS) {
      const length = cursor.peek(4);
      cursor.skip(4);
      cursor.read(field, length);
    }
  }
  cursor.read(f.body);
}

function readSsh(cursor: Cursor, info: string[], mode: number): void {
  if (mode === Mode.keyExchange) return readPacket(cursor, info);
  if (mode === Mode.unknown && startsBanner(cursor.bytes, cursor.at, cursor.limit)) {
    cursor.need(Math.min(cursor.left, MAX_BANNER_BYTES));
    const banner = asciiOf(cursor.bytes.subarray(cursor.at, cursor.end)).trimEnd();
    info.push(`Protocol (${cursor.put(f.protocol, banner, cursor.left)})`);
  } else {
    info.push('Encrypted packet');
    cursor.read(f.encrypted);
  }
}

export const ssh = streamProtocol({
  name: 'ssh',
  title: 'Secure Shell',
  column: 'SSH',
  spec: 'RFC 4253',
  on: [tcpPort.claim(22)],
  values: [...Object.values(f), ...ALGORITHM_LISTS],
  measure: measureSsh,
  opens: (data, at, limit) => limit - at > VERSION_2.length && agreesWith(VERSION_2, data, at, limit),
  read: readSsh,
});
