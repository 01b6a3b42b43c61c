import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UsageError } from '../support/errors';
import { MAX_NAMES_BYTES, MAX_NAMES_LINES, namesFromJson, namesToJson, parseNames } from './import';

const parse = (file, name = 'names.csv') => parseNames(Buffer.from(file), name);
const read = (...given) => namesToJson(parse(...given));

const ROWS = [
  ['address', 'node', 'port', 'name', 'node name'],
  ['10.1.0.1', '', '', 'café’s gpu', ''],
  ['', '100', '', 'leaf-1', ''],
  ['', '100', '49', 'Ethernet1/49', ''],
  ['', '655361', '1201', 'uplink', 'spine-1'],
  ['', '', '4001', 'Hu0/0/0/1', 'core-1'],
];
const NAMES = {
  hosts: { '10.1.0.1': 'café’s gpu' },
  nodes: { 100: 'leaf-1', 655361: 'spine-1' },
  interfaces: {
    '100:49': { name: 'Ethernet1/49' },
    '655361:1201': { name: 'uplink' },
    ':4001': { name: 'Hu0/0/0/1', node: 'core-1' },
  },
};
const saved = (separator = ',', rows = ROWS) => rows.map((row) => `${row.join(separator)}\n`).join('');
const eachRow = (change) => saved(',', ROWS.map(change));
const eachNumber = (change, separator) =>
  saved(
    separator,
    ROWS.map((row) => row.map((cell) => (/^\d+$/.test(cell) ? change(Number(cell)) : cell))),
  );

describe('a sheet reads the same', () => {
  test.each(
    Object.entries({
      plain: saved(),
      'UTF-8 with a mark': `\ufeff${saved()}`,
      'UTF-16 with tabs': Buffer.from(`\ufeff${saved('\t')}`, 'utf16le'),
      'UTF-16 without a mark': Buffer.from(saved(), 'utf16le'),
      'big-endian UTF-16': Buffer.from(`\ufeff${saved()}`, 'utf16le').swap16(),
      'Windows-1252': Buffer.from(saved().replace('’', '\x92'), 'latin1'),
      'decomposed accents': saved().normalize('NFD'),
      semicolons: saved(';'),
      'a sep line': `sep=^\r\n${saved('^')}`,
      CRLF: saved().replaceAll('\n', '\r\n'),
      CR: saved().replaceAll('\n', '\r'),
      quotes: eachRow((row) => row.map((cell) => `"${cell}"`)),
      spaces: saved(' , '),
      'title rows': `Lab fabric; rev. 3\nExported,2024\n\n${saved()}\nKept by the network team\n`,
      comments: `# a 19" rack\n${saved()}# 10.1.0.9,,,old\n`,
      'blank rows and columns': `,,,\n${eachRow((row) => ['', ...row, ''])},,,\n`,
      'reordered columns': eachRow((row) => row.toReversed()),
      'an extra column': eachRow((row, index) => [index ? index * 1.5 : 'Rack', ...row]),
      'other headings': saved(',', [
        ['IP Address', 'Switch_ID', 'ifIndex', 'Label', 'sysName'],
        ...ROWS.slice(1),
      ]),
      'a repeated header and rows': saved() + saved(),
      decimals: eachNumber((number) => `${number}.0`),
      'decimal commas': eachNumber((number) => `${number},00`, ';'),
      'thousands commas': eachNumber((number) => `"${number.toLocaleString('en-US')}"`),
      'thousands dots': eachNumber((number) => number.toLocaleString('de-DE'), ';'),
      'thousands spaces': eachNumber((number) => number.toLocaleString('fr-FR'), ';'),
      hexadecimal: eachNumber((number) => `0x${number.toString(16).toUpperCase()}`),
      'dotted ids': saved().replace('655361', '0.10.0.1'),
      'numbers kept as text': eachNumber((number) => `="00${number}"`),
    }),
  )('%s', (_, file) => expect(read(file)).toEqual(NAMES));
});

test('the names answer by address, node and port, and survive JSON', () => {
  const names = namesFromJson(JSON.parse(JSON.stringify(read(saved()))));
  expect(namesToJson(names)).toEqual(NAMES);
  expect([names.node('100', 49), names.port('100', 49), names.node(null, 4001)]).toEqual([
    'leaf-1',
    'Ethernet1/49',
    'core-1',
  ]);
  expect(() => namesFromJson({ hosts: { a: 1 } })).toThrow(UsageError);
});

test.each([
  ['FD00:0:0::0001', 'fd00::1'],
  ['[fe80::1%eth0]', 'fe80::1'],
  ['010.001.000.020', '10.1.0.20'],
  ['10.1.0.1/31', '10.1.0.1'],
  ['::FFFF:a01:1', '::ffff:10.1.0.1'],
  ['02-00-00-00-00-0A', '02:00:00:00:00:0a'],
  ['0200.0000.000a', '02:00:00:00:00:0a'],
])('%s is the address %s', (written, printed) => {
  expect(read(`ip,name\n${written},a`).hosts).toEqual({ [printed]: 'a' });
});

test.each([
  ['10.0.0.1,a\n10.0.0.2,b', { hosts: { '10.0.0.1': 'a', '10.0.0.2': 'b' } }],
  ['Hosts\ngpu one;10.0.0.1', { hosts: { '10.0.0.1': 'gpu one' } }],
  ['Adresse;Rechner\n10.0.0.1;a', { hosts: { '10.0.0.1': 'a' } }],
  ['10.0.0.1\tgpu one', { hosts: { '10.0.0.1': 'gpu one' } }],
  ['100,leaf\n0xffffffffffffffff,wide', { nodes: { 100: 'leaf', '18446744073709551615': 'wide' } }],
  ['100,49,up', { interfaces: { '100:49': { name: 'up' } } }],
  ['host,ipv4,ipv6\na,10.0.0.1,fd00::1', { hosts: { '10.0.0.1': 'a', 'fd00::1': 'a' } }],
  ['ip,name\n10.0.0.1,a\n\nnode,name\n7,b', { hosts: { '10.0.0.1': 'a' }, nodes: { 7: 'b' } }],
  ['node,name\n"1,000",a', { nodes: { 1000: 'a' } }],
  ['node;name\n1.000;a\n2.500;b', { nodes: { 1000: 'a', 2500: 'b' } }],
  ['ip,port,port name\n0.0.1.0,3,up', { interfaces: { '256:3': { name: 'up' } } }],
  [
    'switch id,switch,ifindex,interface\n,leaf,2,down\n7,leaf,1,up',
    { nodes: { 7: 'leaf' }, interfaces: { '7:1': { name: 'up' }, '7:2': { name: 'down' } } },
  ],
])('%j is read', (file, names) => {
  expect(read(file)).toEqual({ hosts: {}, nodes: {}, interfaces: {}, ...names });
});

test('a hosts file gives each address its first name', () => {
  const file =
    '# IP\tname\n127.0.0.1\tlocalhost\n\n 10.0.0.1  a a.lab # rack 1, top\n10.0.0.1 alias\nfd00:0::1\tb\tb.lab\n';
  expect(read(file, 'hosts').hosts).toEqual({ '127.0.0.1': 'localhost', '10.0.0.1': 'a', 'fd00::1': 'b' });
});

test.each([
  ['ip,name\n10.0.0.1,a\n\n10.0.0.01,b', /line 4: 10.0.0.1 is "b" here and "a" on line 2. Keep one/],
  ['node,name\r\n100,a\r\n0x64,b', /line 3: Node 100 is "b" here and "a" on line 2/],
  ['switch,port,name\na,1,up\nb,1,up', /line 3: The node of port 1 is "b" here.*node’s id/],
  ['node,name\n1.0E+05,a', /line 2: "1.0E\+05" is in scientific notation.*as text/],
  ['node,name\n72057594037927900,a', /line 2: "72057594037927900" looks rounded.*hexadecimal/],
  ['node;name\n1.000;a', /line 2: "1.000" may be 1 or 1000/],
  ['node,name\n1.5,a', /line 2: "1.5" is not a node id/],
  ['ip;name\n10100200101;a', /line 2: "10100200101" is a number, not an address.*as text/],
  ['ip,name\n10.0.0.256,a', /line 2: "10.0.0.256" is not an IPv4/],
  ['node,port id,name\n1,1-Jan,a', /line 2: "1-Jan" is not a port id/],
  ['node,port,name\n1,1,a\n,2,b', /line 3: Port 2 has no node/],
  ['node,name\n1,#REF!', /line 2: "#REF!" is a spreadsheet’s error/],
  ['node,name\n1,a\n#N/A,b', /line 3: "#N\/A" is not a node id/],
  ['node,name\n1,200,a', /line 2: "a" lies beyond the last column/],
  ['node,name\n1,a\n2,"b\n3,c', /line 3: A quotation mark is not closed/],
  ['node,name,label\n1,a,b', /line 1: The columns "name" and "label" mean the same/],
  ['ip,name,port\n10.0.0.1,a,3', /line 2: "a" may name the address or the port/],
  ['1,a\n2,b\nnode,name\n3,c', /line 1: "1, a" stands above the header on line 3/],
  ['vlan,purpose\n10,storage', /line 1: The headings "vlan, purpose" are not known/],
  ['1,a,b', /line 1: It is not clear.*header/],
  ['10.0.0.1 a\n10.0.0 b', /line 2: "10.0.0" is not an IPv4/],
  ['ip,name\n\x1b[2J,a', /"\\x1b\[2J" is not/],
  [`node,name\n1,${'a'.repeat(256)}`, /longer than 255/],
  ['PK\x03\x04', /Save the sheet as CSV/],
  ['', /holds no names/],
])('%j is refused', (file, message) => {
  expect(() => parse(file)).toThrow(UsageError);
  expect(() => parse(file)).toThrow(message);
});

test('a file past a limit is refused', () => {
  expect(() => parse(new Uint8Array(MAX_NAMES_BYTES + 1))).toThrow('larger than 16 MiB');
  expect(() => parse('\n'.repeat(MAX_NAMES_LINES + 1))).toThrow('at most 250000 lines');
  expect(() => parse(','.repeat(30_000))).toThrow('line 1: A line has at most');
});

test('any text gives names or a message', () => {
  const piece = fc.constantFrom(
    ...ROWS.flat(),
    ...',,,;\t\n\n\r" #.0'.split(''),
    'sep=',
    '0x',
    'fd00::1',
    '\0',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
      try {
        return parse(pieces.join('')).size > 0;
      } catch (error) {
        return error instanceof UsageError;
      }
    }),
    { seed: 1, numRuns: 1500 },
  );
});
