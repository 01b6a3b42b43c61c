import {
  flag,
  int,
  layout,
  protocol,
  readUint16,
  rest,
  uint,
  uint64,
  type Header,
  type Layout,
  type Packet,
  type ValueNames,
} from '../core';
import { etherType, udpPort } from '../tables';
import { namedFields, unsized, type Cursor, type SizedField } from './cursor';
import { acceptsDatagram, oneMessage } from './datagram';

const MESSAGE_NAMES: ValueNames = {
  0: 'Sync',
  1: 'Delay_Req',
  2: 'Peer_Delay_Req',
  3: 'Peer_Delay_Resp',
  8: 'Follow_Up',
  9: 'Delay_Resp',
  10: 'Peer_Delay_Resp_Follow_Up',
  11: 'Announce',
  12: 'Signalling',
  13: 'Management',
};
const TIME_SOURCES: ValueNames = {
  0x10: 'Atomic clock',
  0x20: 'Satellite',
  0x30: 'Terrestrial radio',
  0x39: 'Serial time code',
  0x40: 'PTP',
  0x50: 'NTP',
  0x60: 'Set by hand',
  0x90: 'Other',
  0xa0: 'Internal oscillator',
};
const VERSION = 2;
const identity = { hex: 16 };

const headerStart = layout({
  name: 'ptp.v2',
  fields: {
    majorsdoid: uint(4, 'Major standards id', { hex: 2 }),
    messagetype: uint(4, 'Message type', { names: MESSAGE_NAMES, hex: 2 }),
    minorversionptp: uint(4, 'Minor version'),
    versionptp: uint(4, 'Version'),
    messagelength: uint(16, 'Length', { unit: 'bytes' }),
    domainnumber: uint(8, 'Domain'),
    minorsdoid: uint(8, 'Minor standards id'),
    flags: uint(16, 'Flags', { hex: 4 }),
    security: flag('Secured', { as: 'flags.security', at: 'flags' }),
    specific2: flag('Profile specific 2', { as: 'flags.specific2' }),
    specific1: flag('Profile specific 1', { as: 'flags.specific1' }),
    unicast: flag('Unicast', { as: 'flags.unicast', skip: 2 }),
    twostep: flag('Two-step', { as: 'flags.twostep' }),
    alternate: flag('Alternate master', { as: 'flags.alternatemaster' }),
    uncertain: flag('Synchronisation uncertain', { as: 'flags.synchronizationUncertain', skip: 1 }),
    frequency: flag('Frequency traceable', { as: 'flags.frequencytraceable' }),
    time: flag('Time traceable', { as: 'flags.timetraceable' }),
    timescale: flag('PTP timescale', { as: 'flags.timescale' }),
    utc: flag('UTC offset valid', { as: 'flags.utcreasonable' }),
    li59: flag('A second is left out', { as: 'flags.li59' }),
    li61: flag('A second is added', { as: 'flags.li61' }),
  },
});

const headerEnd = layout({
  name: 'ptp.v2',
  fields: {
    messagetypespecific: uint(32, 'Specific to the type'),
    clockidentity: uint64('Clock', identity),
    sourceportid: uint(16, 'Port'),
    sequenceid: uint(16, 'Sequence id'),
    controlfield: uint(8, 'Control'),
    logmessageperiod: int(8, 'Message period', {
      explain: (log) => (log === 127 ? 'none' : `${2 ** log} seconds`),
    }),
  },
});

const announcement = layout({
  name: 'ptp.v2.an',
  fields: {
    origincurrentutcoffset: int(16, 'UTC offset', { unit: 'seconds' }),
    priority1: uint(8, 'Priority 1', { skip: 8 }),
    grandmasterclockclass: uint(8, 'Grandmaster’s class'),
    grandmasterclockaccuracy: uint(8, 'Grandmaster’s accuracy', { hex: 2 }),
    grandmasterclockvariance: uint(16, 'Grandmaster’s variance'),
    priority2: uint(8, 'Priority 2'),
    grandmasterclockidentity: uint64('Grandmaster', identity),
    localstepsremoved: uint(16, 'Steps removed'),
    timesource: uint(8, 'Time source', { name: 'ptp.v2.timesource', names: TIME_SOURCES, hex: 2 }),
  },
});

const port = (prefix: string, title: string, clockKey: string, portKey: string): Body['fixed'] =>
  layout({
    name: `ptp.v2.${prefix}`,
    fields: { [clockKey]: uint64(`${title} clock`, identity), [portKey]: uint(16, `${title} port`) },
  });

const timestamp = (prefix: string, title: string): Body['time'] =>
  namedFields(`ptp.v2.${prefix}`, {
    seconds: unsized('uint64', `${title}, seconds`),
    nanoseconds: (prefix.startsWith('fu.') ? uint : int)(32, `${title}, nanoseconds`),
  });

/** A message's timestamp, and the fixed fields after it. */
interface Body {
  readonly time?: Readonly<Record<'seconds' | 'nanoseconds', SizedField>>;
  readonly fixed?: Layout;
}

const origin: Body = { time: timestamp('sdr.origintimestamp', 'Origin time') };
const requester = (prefix: string, clockKey: string): Body['fixed'] =>
  port(prefix, 'Requesting', clockKey, 'requestingsourceportid');

const BODIES: Readonly<Record<number, Body>> = {
  0: origin,
  1: origin,
  2: { time: timestamp('pdrq.origintimestamp', 'Origin time') },
  3: {
    time: timestamp('pdrs.requestreceipttimestamp', 'Receipt time'),
    fixed: requester('pdrs', 'requestingportidentity'),
  },
  8: { time: timestamp('fu.preciseorigintimestamp', 'Precise origin time') },
  9: {
    time: timestamp('dr.receivetimestamp', 'Receive time'),
    fixed: requester('dr', 'requestingsourceportidentity'),
  },
  10: {
    time: timestamp('pdfu.responseorigintimestamp', 'Response time'),
    fixed: requester('pdfu', 'requestingportidentity'),
  },
  11: { time: timestamp('an.origintimestamp', 'Origin time'), fixed: announcement },
  12: { fixed: port('sig', 'Target', 'targetportidentity', 'targetportid') },
  13: { fixed: port('mm', 'Target', 'targetportidentity', 'targetportid') },
};

const f = namedFields('ptp.v2', {
  'correction.ns': unsized('uint64', 'Correction', { unit: 'ns' }),
  'correction.subns': unsized('double', 'Fraction of the correction', { unit: 'ns' }),
  rest: rest('Not decoded'),
});

function readCorrection(cursor: Cursor): void {
  const wholeNs = BigInt.asIntN(48, BigInt(cursor.peek(6)));
  cursor.put(f['correction.ns'], BigInt.asUintN(64, wholeNs), 6, `Correction: ${wholeNs} ns`);
  cursor.put(f['correction.subns'], cursor.peek(2) / 2 ** 16, 2);
}

function readPtp(cursor: Cursor, info: string[]): void {
  const version = cursor.peek(1, 1) & 15;
  if (version !== VERSION) return void info.push(`Version ${version}, not decoded`);
  const { messagetype: type } = cursor.part(headerStart);
  info.push(`${MESSAGE_NAMES[type] ?? `Unknown (${type})`} Message`);
  readCorrection(cursor);
  cursor.part(headerEnd);
  const { time, fixed } = BODIES[type] ?? {};
  if (time) {
    cursor.put(time.seconds, BigInt(cursor.peek(6)), 6);
    cursor.read(time.nanoseconds);
  }
  if (fixed) cursor.part(fixed);
  cursor.read(f.rest);
}

const HEADER_BYTES = 34;

/** What follows the message on Ethernet is padding. */
function messageBytes({ start, limit, enclosingEnd }: Header, { bytes }: Packet): number {
  const declared =
    limit - start >= 4 && (bytes[start + 1] & 15) === VERSION ? readUint16(bytes, start + 2) : 0;
  return declared >= HEADER_BYTES ? Math.min(declared, enclosingEnd - start) : enclosingEnd - start;
}

const bodies = [...new Set(Object.values(BODIES))];

export const ptp = protocol({
  name: 'ptp',
  title: 'Precision Time Protocol',
  column: 'PTPv2',
  spec: 'IEEE 1588-2019',
  on: [etherType.claim(0x88f7), udpPort.claim(319, 320)],
  fields: {},
  accepts: acceptsDatagram(
    4,
    (bytes, at, length) =>
      (bytes[at + 1] & 15) === VERSION && Math.abs(length - readUint16(bytes, at + 2)) <= 2,
  ),
  span: messageBytes,
  parts: [headerStart, headerEnd, ...bodies.flatMap((body) => body.fixed ?? [])],
  values: [...Object.values(f), ...bodies.flatMap((body) => Object.values(body.time ?? {}))],
  ...oneMessage(readPtp),
  length: (h, packet) => Math.min(h.limit - h.start, messageBytes(h, packet)),
});
