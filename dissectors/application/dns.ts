import { fact, flag, layout, protocol, readUint16, uint, type ValueNames } from '../core';
import { tcpPort, udpPort } from '../tables';
import { Cursor, group, namedFields, unsized } from './cursor';
import { acceptsDatagram, oneMessage } from './datagram';
import { recordFields, recordLayouts, RecordReader } from './dns-records';
import { NEED_MORE, NO_MESSAGE, streamProtocol } from './stream';

const OPCODE_NAMES: ValueNames = {
  0: 'Standard query',
  1: 'Inverse query',
  2: 'Server status request',
  4: 'Zone change notification',
  5: 'Dynamic update',
  6: 'DNS Stateful operations (DSO)',
};

const REPLY_CODE_NAMES: ValueNames = {
  0: 'No error',
  1: 'Format error',
  2: 'Server failure',
  3: 'No such name',
  4: 'Not implemented',
  5: 'Refused',
  6: 'Name exists',
  7: 'RRset exists',
  8: 'RRset does not exist',
  9: 'Not authoritative',
  10: 'Name out of zone',
};

const inResponse = { response: 1 };

const header = layout({
  name: 'dns',
  fields: {
    id: uint(16, 'Transaction id', { hex: 4 }),
    flags: uint(16, 'Flags', { hex: 4 }),
    response: flag('Response', { as: 'flags.response', at: 'flags' }),
    opcode: uint(4, 'Opcode', { as: 'flags.opcode', names: OPCODE_NAMES }),
    authoritative: flag('Authoritative', { as: 'flags.authoritative', when: inResponse }),
    truncated: flag('Truncated', { as: 'flags.truncated' }),
    recdesired: flag('Recursion desired', { as: 'flags.recdesired' }),
    recavail: flag('Recursion available', { as: 'flags.recavail', when: inResponse }),
    z: flag('Reserved', { as: 'flags.z' }),
    authenticated: flag('Authenticated', { as: 'flags.authenticated', when: inResponse }),
    wantsAuthenticated: flag('Wants to know of authentication', {
      as: 'flags.authenticated',
      at: 'authenticated',
      unless: inResponse,
      shownIf: (value) => value === 1,
    }),
    checkdisable: flag('Checking disabled', { as: 'flags.checkdisable' }),
    rcode: uint(4, 'Reply code', { as: 'flags.rcode', names: REPLY_CODE_NAMES, when: inResponse }),
    queries: uint(16, 'Questions', { as: 'count.queries' }),
    answers: uint(16, 'Answers', { as: 'count.answers' }),
    auth_rr: uint(16, 'Authority records', { as: 'count.auth_rr' }),
    add_rr: uint(16, 'Additional records', { as: 'count.add_rr' }),
  },
});

const f = namedFields('dns', {
  length: uint(16, 'Length', { unit: 'bytes' }),
  section: group('Section'),
  response_in: unsized('framenum', 'Response in frame'),
  response_to: unsized('framenum', 'Query in frame'),
  time: unsized('time', 'Since the query'),
});

/** The other half of a query and its response, and the time since it. */
export const dnsExchange = fact<{ otherFrame: number; delayNs: number } | undefined>(
  'dns.exchange',
  undefined,
);

const HEADER_BYTES = header.fixedBytes;
const SECTIONS = ['Queries', 'Answers', 'Authoritative name servers', 'Additional records'];
/** The root's name with a type and a class; a record takes more. */
const MIN_ENTRY_BYTES = 5;

function readDns(message: Cursor, info: string[], isMulticast: boolean): void {
  const records = new RecordReader(message.silent(), isMulticast);
  const h = message.part(header);
  info.push(OPCODE_NAMES[h.opcode] ?? `Unknown operation (${h.opcode})`);
  if (h.response) info.push('response');
  info.push(`0x${h.id.toString(16).padStart(4, '0')}`);
  if (h.response && h.rcode !== 0) info.push(REPLY_CODE_NAMES[h.rcode] ?? `Unknown error (${h.rcode})`);
  const exchange = message.packet.context.get(dnsExchange);
  if (exchange) message.sink.generated(h.response ? f.response_to : f.response_in, exchange.otherFrame);
  if (exchange && h.response && !Number.isNaN(exchange.delayNs))
    message.sink.generated(f.time, exchange.delayNs);
  [h.queries, h.answers, h.auth_rr, h.add_rr].forEach((count, index) => {
    if (count === 0) return;
    const start = Math.min(message.at, message.limit);
    const sink = message.sink.branch(f.section, undefined, start, 0, SECTIONS[index]);
    const section = new Cursor(message.packet, message.at, message.end, message.limit, sink);
    for (let entry = 0; entry < count; entry++)
      info.push(index === 0 ? records.question(section) : records.record(section));
    message.at = section.at;
  });
}

/** A known opcode, one question at most, and no more records than would fit. */
export function looksLikeDns(bytes: Uint8Array, at: number, length: number): boolean {
  const questions = readUint16(bytes, at + 4);
  const entries =
    questions + readUint16(bytes, at + 6) + readUint16(bytes, at + 8) + readUint16(bytes, at + 10);
  const isKnownOpcode = ((bytes[at + 2] >> 3) & 15) in OPCODE_NAMES;
  return isKnownOpcode && questions <= 1 && HEADER_BYTES + entries * MIN_ENTRY_BYTES <= length;
}

const common = {
  name: 'dns',
  title: 'Domain Name System',
  column: 'DNS',
  spec: 'RFC 1035',
  parts: [header, ...recordLayouts],
  values: [...Object.values(f), ...recordFields],
};

const overUdp = { ...common, fields: {}, accepts: acceptsDatagram(HEADER_BYTES, looksLikeDns) };

export const dns = protocol({
  ...overUdp,
  on: [udpPort.claim(53)],
  ...oneMessage((cursor, info) => readDns(cursor, info, false)),
});

export const multicastDns = protocol({
  ...overUdp,
  name: 'mdns',
  title: 'Multicast Domain Name System',
  column: 'MDNS',
  spec: 'RFC 6762',
  on: [udpPort.claim(5353)],
  ...oneMessage((cursor, info) => readDns(cursor, info, true)),
});

export const dnsOverTcp = streamProtocol({
  ...common,
  on: [tcpPort.claim(53)],
  measure(bytes, at, limit) {
    if (limit - at < 2 + HEADER_BYTES) return NEED_MORE;
    const length = readUint16(bytes, at);
    return looksLikeDns(bytes, at + 2, length) ? 2 + length : NO_MESSAGE;
  },
  read(cursor, info) {
    cursor.number(f.length);
    readDns(cursor, info, false);
  },
});
