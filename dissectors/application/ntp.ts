import { bytes, layout, protocol, rest, uint, type ValueNames } from '../core';
import { formatDate } from '../core/node';
import { udpPort } from '../tables';
import { group, namedFields, unsized, type Cursor, type SizedField } from './cursor';
import { acceptsDatagram, oneMessage } from './datagram';

const MODES: ValueNames = {
  0: 'reserved',
  1: 'symmetric active',
  2: 'symmetric passive',
  3: 'client',
  4: 'server',
  5: 'broadcast',
  6: 'control',
  7: 'private',
};
const CONTROL_MODE = 6;
const LEAPS: ValueNames = {
  0: 'None',
  1: 'A second is added',
  2: 'A second is left out',
  3: 'Not synchronised',
};

const flags = layout({
  name: 'ntp',
  fields: {
    flags: uint(8, 'Flags', { hex: 2 }),
    li: uint(2, 'Leap indicator', { as: 'flags.li', at: 'flags', names: LEAPS }),
    vn: uint(3, 'Version', { as: 'flags.vn' }),
    mode: uint(3, 'Mode', { as: 'flags.mode', names: MODES }),
  },
});

const powerOfTwo = (exponent: number): string =>
  `${Number((2 ** ((exponent << 24) >> 24)).toPrecision(3))} seconds`;
const fixedPoint = (value: number): string => `${(value / 2 ** 16).toFixed(6)} seconds`;

const clock = layout({
  name: 'ntp',
  fields: {
    stratum: uint(8, 'Stratum'),
    ppoll: uint(8, 'Polling interval', { explain: powerOfTwo }),
    precision: uint(8, 'Precision', { explain: powerOfTwo }),
    rootdelay: uint(32, 'Root delay', { explain: fixedPoint }),
    rootdispersion: uint(32, 'Root dispersion', { explain: fixedPoint }),
    refid: bytes(4, 'Reference id'),
  },
});

const timestamp = (title: string): ReturnType<typeof unsized> =>
  unsized('date', title, { print: (value) => (value === 0n ? 'NULL' : formatDate(value as bigint)) });

const f = namedFields('ntp', {
  reftime: timestamp('Clock last set'),
  org: timestamp('Origin time'),
  rec: timestamp('Receive time'),
  xmt: timestamp('Transmit time'),
  ext: group('Extension'),
  'ext.type': uint(16, 'Type', { hex: 4 }),
  'ext.length': uint(16, 'Length', { unit: 'bytes' }),
  'ext.value': rest('Value'),
  keyid: bytes(4, 'Key id'),
  mac: rest('Message authentication code'),
  body: rest('Data'),
});

const MESSAGE_BYTES = 48;
/** A key id and the longest digest; anything longer after the header is an extension (RFC 7822). */
const MAX_AUTHENTICATOR_BYTES = 24;
const SECONDS_BEFORE_1970 = 2_208_988_800;

function readTimestamp(cursor: Cursor, field: SizedField): void {
  const [seconds, fraction] = [cursor.peek(4), cursor.peek(4, 4)];
  // With the top bit clear, the time lies after the wrap in 2036 (RFC 4330).
  const epochSeconds = seconds + (seconds < 2 ** 31 ? 2 ** 32 : 0) - SECONDS_BEFORE_1970;
  const epochNs = BigInt(epochSeconds) * 1_000_000_000n + ((BigInt(fraction) * 1_000_000_000n) >> 32n);
  cursor.put(field, seconds + fraction === 0 ? 0n : epochNs, 8);
}

function readNtp(cursor: Cursor, info: string[]): void {
  const { vn, mode } = cursor.part(flags);
  info.push(`NTP Version ${vn}, ${MODES[mode]}`);
  if (mode >= CONTROL_MODE) return void cursor.read(f.body);
  cursor.part(clock);
  for (const field of [f.reftime, f.org, f.rec, f.xmt]) readTimestamp(cursor, field);
  while (cursor.left > MAX_AUTHENTICATOR_BYTES) {
    const extension = cursor.take(cursor.peek(2, 2), f.ext);
    for (const field of [f['ext.type'], f['ext.length'], f['ext.value']]) extension.read(field);
  }
  if (cursor.left < 4) return;
  cursor.read(f.keyid);
  cursor.read(f.mac);
}

function looksLikeNtp(data: Uint8Array, at: number, length: number): boolean {
  const version = (data[at] >> 3) & 7;
  const mode = data[at] & 7;
  return version >= 1 && version <= 4 && mode !== 0 && (mode >= CONTROL_MODE || length >= MESSAGE_BYTES);
}

export const ntp = protocol({
  name: 'ntp',
  title: 'Network Time Protocol',
  column: 'NTP',
  spec: 'RFC 5905',
  on: [udpPort.claim(123)],
  fields: {},
  accepts: acceptsDatagram(1, looksLikeNtp),
  parts: [flags, clock],
  values: Object.values(f),
  ...oneMessage(readNtp),
});
