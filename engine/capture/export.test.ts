import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fileParts } from '../../testing/capture-files';
import { fieldFlags, inspect, tabulate } from '../../testing/in-process';
import { bytesOf } from '../../testing/literal-frames';
import { capturePath, capturesIn, describeWith, tshark } from '../../testing/outside';
import { framesOf, openCapture, packetsOf, scratchFiles } from '../../testing/reading';
import { trimChain } from '../../testing/uet-literals';
import { reread } from '../packets/reread';
import { UserError } from '../support/errors';
import { capturePieces } from './export';

const [little, big] = [fileParts(true), fileParts(false)];
const { pcapHeader, pcapRecord, section, interfaceBlock, packetBlock, simpleBlock, option, u32 } = little;
const frame = trimChain.original;
const save = scratchFiles();
const read = (file) => openCapture(file).indexAll();
const written = (capture, format, frames = framesOf(capture)) =>
  bytesOf(...capturePieces(capture, frames, format));

test('a selection from a pcap file is the same header and the same records', () => {
  const header = pcapHeader({ magic: 0xa1b23c4d, linkType: 0x24000001 });
  const records = [1, 2, 3].map((fraction) => pcapRecord(frame, { fraction, wireBytes: 4000 + fraction }));
  expect(written(read(bytesOf(header, ...records)), 'pcap', [1, 3])).toEqual(
    bytesOf(header, records[0], records[2]),
  );
});

test('a big-endian pcapng file keeps its picoseconds and its packet options', () => {
  const fileOf = (parts) => {
    const options = [
      parts.option(1, Buffer.from('µ')),
      parts.option(2, parts.u32(0x81)),
      parts.option(4, parts.u64(7)),
      parts.option(5, parts.u64(2n ** 60n + 1n)),
      parts.option(6, parts.u32(3)),
      u32(0),
    ];
    const clock = [parts.option(9, bytesOf('0c')), parts.option(14, parts.u64(-37)), u32(0)];
    return bytesOf(
      parts.section(),
      parts.interfaceBlock(1, ...clock),
      parts.packetBlock(frame, { ticks: 99_123456789012n, options }),
    );
  };
  const capture = read(fileOf(big));
  expect(reread(capture, 1)).toMatchObject({
    flags: 0x81,
    dropCount: 7n,
    packetId: 2n ** 60n + 1n,
    queue: 3,
    record: { fcsBytes: 4 },
  });
  expect(written(capture, 'pcapng')).toEqual(fileOf(little));
});

test("the user's comments replace the file's", () => {
  const commented = packetBlock(frame, { options: [option(1, Buffer.from('old'))] });
  const capture = read(bytesOf(section(), interfaceBlock(), commented, commented, commented));
  capture.annotations.comments.set(1, ['new', 'and more']).set(2, []);
  expect(inspect(written(capture, 'pcapng')).fields('frame.comment').flat()).toEqual([
    'new,and more',
    '',
    'old',
  ]);
  capture.annotations.comments.set(3, ['x'.repeat(65536)]);
  expect(() => written(capture, 'pcapng')).toThrow('comment on frame 3');
});

test('merged files keep an interface each', () => {
  const fileOf = (linkType, fraction) =>
    save(`link${linkType}`, bytesOf(pcapHeader({ linkType }), pcapRecord(frame, { fraction })));
  const { fields } = inspect(written(read([fileOf(1, 2), fileOf(101, 1)]), 'pcapng'));
  expect(fields('frame.interface_id', 'frame.link_type', 'frame.time_epoch')).toEqual([
    ['1', '101', '1760000000.000001000'],
    ['0', '1', '1760000000.000002000'],
  ]);
});

describe.each(['pcap', 'pcapng'])('%s', (format) => {
  test('of no frames is a valid empty file of the same link type', () => {
    const copy = read(written(read(bytesOf(pcapHeader({ linkType: 113 }), pcapRecord(frame))), format, []));
    expect(copy).toMatchObject({
      frames: { count: 0 },
      notices: [],
      reader: { format, interfaces: [{ linkType: 113 }] },
    });
  });

  test('comes in a few pieces, which stay as they were', () => {
    const records = Array.from({ length: 50 }, (_, i) => pcapRecord(new Uint8Array(50_001).fill(i + 1)));
    const capture = read(bytesOf(pcapHeader(), ...records));
    const pieces = [...capturePieces(capture, framesOf(capture), format)];
    expect([pieces.length, packetsOf(read(bytesOf(...pieces)))]).toEqual([3, packetsOf(capture)]);
  });
});

test.each([
  ['both Ethernet and Raw IP', interfaceBlock(101), {}],
  ['frame check sequence', interfaceBlock(1, option(13, bytesOf('20'))), {}],
  ['1970 to 2106', interfaceBlock(), { ticks: 2n ** 32n * 1_000_000n }],
  ['link type is unknown', bytesOf(), {}],
])('pcap refuses a selection with "%s", but takes the rest', (words, second, rest) => {
  const capture = read(
    bytesOf(section(), interfaceBlock(), second, simpleBlock(frame), packetBlock(frame, { id: 1, ...rest })),
  );
  expect(() => written(capture, 'pcap')).toThrow(UserError);
  expect(() => written(capture, 'pcap')).toThrow(words);
  expect(read(written(capture, 'pcap', [1])).frames.count).toBe(1);
});

describeWith(['captures', 'tshark'], 'tshark reads written files as it reads the originals', () => {
  const FOLDERS = [
    'pcap',
    'pcapng',
    'pcapng-suite',
    'compressed',
    'linktypes',
    'made',
    'other-formats',
    'protocols',
  ];
  const paths = FOLDERS.flatMap((folder) =>
    capturesIn(`formats/${folder}`, /\.(pcap|pcapng|cap|ntar|erf|gz|zst|lz4)$/).map((name) =>
      capturePath('formats', folder, name),
    ),
  ).filter((path) => !path.includes('infiniband-247'));
  const PACKET = [
    'frame.time_epoch',
    'frame.len',
    'frame.cap_len',
    'frame.encap_type',
    'frame.md5_hash',
    'eth.fcs',
  ];
  const PCAPNG = [
    'comment',
    'interface_id',
    'interface_name',
    'interface_description',
    'packet_flags',
    'drop_count',
    'packet_id',
    'interface_queue',
    'verdict',
  ].map((name) => `frame.${name}`);

  /** A custom block is no packet, and one kind must not be copied. */
  function rowsOf(path, fields) {
    const flags = ['-o', 'frame.generate_md5_hash:TRUE', '--disable-protocol', 'tcp', '-Y', '!frame.cb_pen'];
    return tabulate(tshark('-r', path, ...flags, ...fieldFlags(fields)));
  }

  // tshark is slow to start, so it reads many files joined into one.
  function mergedRows(name, files) {
    const path = save(name, '');
    execFileSync('mergecap', ['-a', '-I', 'none', '-w', path, ...files]);
    return rowsOf(path, PACKET);
  }
  const copiesOf = (captures, format) =>
    captures.map((capture, i) => save(`${i}.${format}`, written(capture, format)));
  const pcapng = paths.filter((path) => readFileSync(path)[0] === 0x0a);
  // mergecap would change ERF records and drop a pcap file's FCS length, so those are compared alone.
  const others = paths.filter(
    (path) => !pcapng.includes(path) && !/(\/erf-.*|\.erf|fcs-in-linktype.*|pcapng\.zst)$/.test(path),
  );
  others.push(capturePath('formats/pcapng/short-snaplen.pcapng'));

  test(`${pcapng.length} pcapng files, with their interfaces and options`, () => {
    const joinedRows = (name, files) =>
      rowsOf(save(name, Buffer.concat(files.map((path) => readFileSync(path)))), [...PACKET, ...PCAPNG]);
    const originals = joinedRows('originals', pcapng);
    expect(originals.length).toBeGreaterThan(400);
    expect(joinedRows('copies', copiesOf(pcapng.map(read), 'pcapng'))).toEqual(originals);
  });

  test(`${others.length} other files, as pcap and as pcapng`, () => {
    const originals = mergedRows('originals', others);
    expect(originals.length).toBeGreaterThan(1000);
    const captures = others.map(read);
    for (const format of ['pcap', 'pcapng'])
      expect(mergedRows('copies', copiesOf(captures, format))).toEqual(originals);
  });

  test.each(['made/erf-infiniband.pcap', 'other-formats/native.erf', 'made/fcs-in-linktype.pcap'])(
    '%s, in both formats',
    (file) => {
      const path = capturePath('formats', file);
      const fields = [...PACKET, 'erf.ts', 'erf.flags', 'erf.rlen', 'data.len'];
      const original = rowsOf(path, fields);
      for (const format of ['pcap', 'pcapng'])
        expect(rowsOf(copiesOf([read(path)], format)[0], fields)).toEqual(original);
    },
  );
});
