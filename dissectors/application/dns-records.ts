import { bytes, flag, ipv4Address, ipv6Address, layout, rest, uint, type ValueNames } from '../core';
import { asciiOf, group, namedFields, preview, text, type Cursor, type SizedField } from './cursor';

// prettier-ignore
const TYPE_NAMES: ValueNames = {
  1: 'A', 2: 'NS', 5: 'CNAME', 6: 'SOA', 10: 'NULL', 12: 'PTR', 13: 'HINFO', 15: 'MX', 16: 'TXT', 28: 'AAAA',
  29: 'LOC', 33: 'SRV', 35: 'NAPTR', 39: 'DNAME', 41: 'OPT', 43: 'DS', 44: 'SSHFP', 46: 'RRSIG', 47: 'NSEC',
  48: 'DNSKEY', 50: 'NSEC3', 51: 'NSEC3PARAM', 52: 'TLSA', 64: 'SVCB', 65: 'HTTPS', 99: 'SPF', 249: 'TKEY',
  250: 'TSIG', 251: 'IXFR', 252: 'AXFR', 255: 'ANY', 257: 'CAA',
};
const CLASS_NAMES: ValueNames = { 1: 'IN', 3: 'CH', 4: 'HS', 254: 'NONE', 255: 'ANY' };
const OPTION_NAMES: ValueNames = {
  3: 'Name server id',
  8: 'Client subnet',
  10: 'Cookie',
  11: 'TCP keep-alive',
  12: 'Padding',
  15: 'Extended error',
};
const [OPT, SRV, COOKIE] = [41, 33, 10];
/** In multicast DNS the top bit of a class is a flag. */
const CLASS_MASK = 0x7fff;

const f = namedFields('dns', {
  question: group('Question'),
  record: group('Record'),
  'qry.name': text('Name'),
  'qry.name.len': uint(16, 'Name length'),
  'count.labels': uint(16, 'Labels'),
  'qry.type': uint(16, 'Type', { names: TYPE_NAMES }),
  'qry.class': uint(16, 'Class', { names: CLASS_NAMES, hex: 4 }),
  'qry.qu': flag('Asks for a unicast answer'),
  'resp.name': text('Name'),
  'resp.type': uint(16, 'Type', { names: TYPE_NAMES }),
  'resp.class': uint(16, 'Class', { names: CLASS_NAMES, hex: 4 }),
  'resp.cache_flush': flag('Cache flush'),
  'resp.ttl': uint(32, 'Time to live', { unit: 'seconds' }),
  'resp.len': uint(16, 'Data length', { unit: 'bytes' }),
  'rr.udp_payload_size': uint(16, 'UDP payload size', { unit: 'bytes' }),
  a: ipv4Address('Address'),
  aaaa: ipv6Address('Address'),
  ns: text('Name server'),
  cname: text('Canonical name'),
  dname: text('Target name'),
  'ptr.domain_name': text('Domain name'),
  'mx.preference': uint(16, 'Preference'),
  'mx.mail_exchange': text('Mail exchange'),
  'soa.mname': text('Primary name server'),
  'soa.rname': text('Responsible mailbox'),
  'soa.serial_number': uint(32, 'Serial number'),
  'soa.refresh_interval': uint(32, 'Refresh interval', { unit: 'seconds' }),
  'soa.retry_interval': uint(32, 'Retry interval', { unit: 'seconds' }),
  'soa.expire_limit': uint(32, 'Expires after', { unit: 'seconds' }),
  'soa.minimum_ttl': uint(32, 'Minimum time to live', { unit: 'seconds' }),
  'txt.length': uint(8, 'Text length'),
  txt: text('Text'),
  'srv.service': text('Service'),
  'srv.proto': text('Protocol'),
  'srv.name': text('Name'),
  'srv.priority': uint(16, 'Priority'),
  'srv.weight': uint(16, 'Weight'),
  'srv.port': uint(16, 'Port'),
  'srv.target': text('Target'),
  'svcb.svcpriority': uint(16, 'Priority'),
  'svcb.targetname': text('Target'),
  'svcb.svcparam.key': uint(16, 'Parameter'),
  'svcb.svcparam.value.length': uint(16, 'Parameter length'),
  opt: group('Option'),
  'opt.code': uint(16, 'Code', { names: OPTION_NAMES }),
  'opt.len': uint(16, 'Length', { unit: 'bytes' }),
  'opt.data': rest('Data'),
  'opt.cookie.client': bytes(8, 'Client cookie'),
  'opt.cookie.server': rest('Server cookie'),
  rdata: rest('Data'),
});

const extensionHeader = layout({
  name: 'dns.resp',
  fields: {
    ext_rcode: uint(8, 'High bits of the reply code', { hex: 2 }),
    edns0_version: uint(8, 'EDNS version'),
    z: uint(16, 'Flags', { hex: 4 }),
    dnssec: flag('Accepts DNSSEC records', { as: 'z.do', at: 'z' }),
    reserved: uint(15, 'Reserved', { as: 'z.reserved', hex: 4 }),
  },
});

export const recordFields = Object.values(f);
export const recordLayouts = [extensionHeader];

const MAX_NAME_BYTES = 255;
/** A name has at most this many labels, so more pointers than this are a loop. */
const MAX_POINTERS = 127;
const POINTER = 0xc0;
const ROOT = '<Root>';
const UTF8 = new TextDecoder();

/** Reads the questions and records of one message, whose names may point to earlier ones. */
export class RecordReader {
  private readonly start: number;

  constructor(
    private readonly message: Cursor,
    private readonly isMulticast: boolean,
  ) {
    this.start = message.at;
  }

  /** Returns words for the Info line. */
  question(section: Cursor): string {
    const { labels, length } = this.labelsAt(section);
    const name = labels.join('.') || ROOT;
    const type = typeName(section.peek(2, length));
    const cursor = section.take(length + 4, f.question, `${name}: type ${type}`);
    cursor.put(f['qry.name'], name, length);
    cursor.sink.generated(f['qry.name.len'], labels.join('.').length);
    cursor.sink.generated(f['count.labels'], labels.length);
    cursor.number(f['qry.type']);
    const asksUnicast = this.readClass(cursor, f['qry.class'], f['qry.qu']);
    return `${type} ${name}${this.isMulticast ? `, "${asksUnicast ? 'QU' : 'QM'}" question` : ''}`;
  }

  /** Returns words for the Info line. */
  record(section: Cursor): string {
    const { labels, length } = this.labelsAt(section);
    const name = labels.join('.') || ROOT;
    const type = section.peek(2, length);
    const total = length + 10 + section.peek(2, length + 8);
    const describe = (data: string | undefined): string => `${typeName(type)}${data ? ` ${data}` : ''}`;
    const data = preview(section, (ahead) => {
      ahead.skip(length + 10);
      return this.readData(ahead.take(total - length - 10), type);
    });
    const cursor = section.take(total, f.record, `${name}: type ${describe(data)}`);
    if (type === SRV && labels.length >= 3) {
      cursor.sink.value(f['srv.service'], labels[0], cursor.at, length);
      cursor.sink.value(f['srv.proto'], labels[1], cursor.at, length);
      cursor.put(f['srv.name'], labels.slice(2).join('.'), length);
    } else cursor.put(f['resp.name'], name, length);
    cursor.number(f['resp.type']);
    if (type === OPT) {
      cursor.number(f['rr.udp_payload_size']);
      cursor.part(extensionHeader);
    } else {
      this.readClass(cursor, f['resp.class'], f['resp.cache_flush']);
      cursor.number(f['resp.ttl']);
    }
    cursor.number(f['resp.len']);
    return describe(this.readData(cursor, type));
  }

  /** Returns the flag that multicast DNS keeps in the class. */
  private readClass(cursor: Cursor, classField: SizedField, flagField: SizedField): number {
    const word = cursor.peek(2);
    if (this.isMulticast) cursor.sink.value(flagField, word >> 15, cursor.at, 2);
    cursor.put(classField, this.isMulticast ? word & CLASS_MASK : word, 2);
    return word >> 15;
  }

  private readData(cursor: Cursor, type: number): string {
    // An update deletes a whole set with a record that has no data.
    if (cursor.left === 0) return '';
    const name = (field: SizedField): string => {
      const { labels, length } = this.labelsAt(cursor);
      return cursor.put(field, labels.join('.') || ROOT, length);
    };
    switch (TYPE_NAMES[type]) {
      case 'A':
        return cursor.read(f.a);
      case 'AAAA':
        return cursor.read(f.aaaa);
      case 'NS':
        return name(f.ns);
      case 'CNAME':
        return name(f.cname);
      case 'DNAME':
        return name(f.dname);
      case 'PTR':
        return name(f['ptr.domain_name']);
      case 'MX':
        return `${cursor.read(f['mx.preference'])} ${name(f['mx.mail_exchange'])}`;
      case 'SRV':
        return [
          ...(['priority', 'weight', 'port'] as const).map((key) => cursor.read(f[`srv.${key}`])),
          name(f['srv.target']),
        ].join(' ');
      case 'SOA': {
        const primary = name(f['soa.mname']);
        name(f['soa.rname']);
        for (const key of [
          'serial_number',
          'refresh_interval',
          'retry_interval',
          'expire_limit',
          'minimum_ttl',
        ] as const)
          cursor.read(f[`soa.${key}`]);
        return primary;
      }
      case 'TXT':
        while (cursor.left > 0) cursor.read(f.txt, cursor.number(f['txt.length']));
        return '';
      case 'SVCB':
      case 'HTTPS':
        cursor.read(f['svcb.svcpriority']);
        name(f['svcb.targetname']);
        while (cursor.left > 0) {
          cursor.read(f['svcb.svcparam.key']);
          cursor.read(f.rdata, cursor.number(f['svcb.svcparam.value.length']));
        }
        return '';
      case 'OPT':
        while (cursor.left > 0) readOption(cursor);
        return '';
      default:
        return cursor.read(f.rdata);
    }
  }

  /** The labels of the name at the cursor, and the bytes that it takes there. */
  private labelsAt(cursor: Cursor): { labels: string[]; length: number } {
    const labels: string[] = [];
    let reader = cursor.silent();
    let length = 0;
    for (let pointers = 0, nameBytes = 0; ;) {
      const size = reader.peek(1);
      if (size >= POINTER) {
        const target = this.start + (reader.peek(2) & 0x3fff);
        length ||= reader.at + 2 - cursor.at;
        if (++pointers > MAX_POINTERS) cursor.fail();
        reader = this.message.silent(target);
        continue;
      }
      if (size & POINTER || (nameBytes += size + 1) > MAX_NAME_BYTES) cursor.fail();
      const at = reader.skip(size + 1) + 1;
      if (size === 0) return { labels, length: length || reader.at - cursor.at };
      const label = cursor.bytes.subarray(at, at + size);
      labels.push(this.isMulticast ? UTF8.decode(label) : asciiOf(label));
    }
  }
}

const typeName = (type: number): string => TYPE_NAMES[type] ?? `Unknown (${type})`;

function readOption(options: Cursor): void {
  const code = options.peek(2);
  const cursor = options.take(4 + options.peek(2, 2), f.opt, `Option: ${OPTION_NAMES[code] ?? code}`);
  cursor.read(f['opt.code']);
  cursor.read(f['opt.len']);
  const valueAt = cursor.at;
  cursor.read(f['opt.data']);
  if (code !== COOKIE) return;
  cursor.at = valueAt;
  cursor.read(f['opt.cookie.client']);
  cursor.read(f['opt.cookie.server']);
}
