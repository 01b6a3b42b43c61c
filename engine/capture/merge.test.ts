import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { erfRecord, fileParts } from '../../testing/capture-files';
import { bytesOf } from '../../testing/literal-frames';
import { framesOf, messagesOf, openCapture, packetsOf, scratchFiles } from '../../testing/reading';
import { reread } from '../packets/reread';

const {
  pcapHeader,
  pcapRecord,
  section,
  interfaceBlock,
  packetBlock,
  simpleBlock,
  option,
  block,
  u16,
  u32,
  u64,
} = fileParts(true);
const save = scratchFiles();
const T = 1760000000;
/** Each packet is one byte, and that is its time in microseconds. */
const pcapAt = (...times) =>
  bytesOf(pcapHeader(), ...times.map((fraction) => pcapRecord(Uint8Array.of(fraction), { fraction })));
const read = (...paths) => openCapture(paths).indexAll();
const filesOf = (capture) =>
  framesOf(capture).map((frame) => reread(capture, frame).record.source.file.index);

test('formats, link types and compression mix, and each frame knows its file', () => {
  const ticks = (ns) => ({ ticks: BigInt(T) * 10n ** 9n + ns });
  const pcapng = bytesOf(
    section(),
    interfaceBlock(101, option(9, bytesOf('09'))),
    packetBlock(bytesOf('a1'), ticks(1001n)),
    simpleBlock(bytesOf('a2')),
    packetBlock(bytesOf('a3'), ticks(2999n)),
  );
  const paths = [
    save('a.pcap', pcapAt(1, 3)),
    save('b.pcapng.gz', gzipSync(pcapng)),
    save('c.erf', erfRecord(bytesOf('e1'), { fraction: 8590 })),
  ];
  const capture = read(...paths);
  expect(packetsOf(capture)).toEqual(['01', 'a1', 'a2', 'e1', 'a3', '03']);
  expect(filesOf(capture)).toEqual([0, 1, 1, 2, 1, 0]);
  expect(capture).toMatchObject({
    paths,
    name: 'a.pcap and 2 more',
    bytesRead: capture.fileBytes,
    notices: [],
  });
  expect(capture.reader.format).toBe('pcap, pcapng, erf');
});

test('a file keeps its own order, and at equal times the one that began earlier goes first', () => {
  const capture = read(save('later', pcapAt(5, 9, 7)), save('earlier', pcapAt(1, 5, 8)));
  expect([packetsOf(capture).join(' '), filesOf(capture)]).toEqual(['01 05 05 08 09 07', [1, 1, 0, 1, 0, 0]]);
});

test('hundreds of rotated files are put in order, whatever their names', () => {
  const fileOf = (i) =>
    bytesOf(pcapHeader(), ...[0, 1].map((half) => pcapRecord(u16(i), { fraction: 2 * i + half })));
  const paths = Array.from({ length: 300 }, (_, i) =>
    save(`ring${i}`, i % 2 ? gzipSync(fileOf(i)) : fileOf(i)),
  );
  const capture = read(...paths.toSorted());
  expect(framesOf(capture).map((frame) => capture.frames.timeNs.get(frame))).toEqual(
    Array.from({ length: 600 }, (_, i) => 1000 * i),
  );
});

test('a compressed file that had to wait for its turn is read to its end', () => {
  const records = Array.from({ length: 400 }, (_, i) =>
    pcapRecord(bytesOf(u32(i), new Uint8Array(996)), { fraction: 10 + i }),
  );
  const long = save('long.gz', gzipSync(bytesOf(pcapHeader(), ...records)));
  expect(packetsOf(read(long, save('first', pcapAt(1))))).toEqual(['01', ...packetsOf(read(long))]);
});

test('a damaged or foreign file is named, and the others are read', () => {
  const capture = read(
    save('cut', pcapAt(1, 4).subarray(0, -1)),
    save('unused', ''),
    save('whole', pcapAt(2, 6)),
  );
  expect(packetsOf(capture)).toEqual(['01', '02', '06']);
  expect(messagesOf(capture)).toEqual([
    expect.stringMatching(/^cut: .*byte 41/),
    expect.stringMatching(/^unused is empty/),
  ]);
});

test('a set is refused if a file is missing, or none is a capture', () => {
  expect(() => read(save('here', pcapAt(1)), save('here', pcapAt(1)) + '.not')).toThrow('no such file');
  expect(() => read(save('x.zip', 'PK\x03\x04'), save('y', ''))).toThrow('x.zip is a zip archive');
});

test('the description gives what each file says of itself', () => {
  const text = (code, value) => option(code, Buffer.from(value));
  const pcapng = bytesOf(
    block(
      0x0a0d0d0a,
      u32(0x1a2b3c4d),
      u16(1),
      u16(0),
      u64(-1),
      text(1, 'incast'),
      text(2, 'x86'),
      text(3, 'Linux'),
      text(4, 'dumpcap'),
    ),
    interfaceBlock(113, text(2, 'any'), text(3, 'all ports'), option(9, bytesOf('09')), text(11, '\0udp')),
    packetBlock(bytesOf('01')),
    block(5, u32(0), u64(0), option(5, u64(12))),
  );
  const zipped = gzipSync(pcapng);
  expect(read(save('one.gz', zipped), save('two', pcapAt(1, 2))).describe().files).toEqual([
    {
      name: 'one.gz',
      size: zipped.length,
      format: 'pcapng',
      compression: 'gzip',
      comments: ['incast'],
      hardware: 'x86',
      os: 'Linux',
      application: 'dumpcap',
      interfaces: [
        {
          name: 'any',
          description: 'all ports',
          linkType: 113,
          linkTypeName: 'Linux cooked-mode capture v1',
          snapLength: null,
          resolutionNs: 1,
          filter: 'udp',
          packets: 1,
          dropped: 12,
        },
      ],
    },
    expect.objectContaining({
      format: 'pcap',
      compression: null,
      os: null,
      interfaces: [
        expect.objectContaining({ snapLength: 65535, resolutionNs: 1000, packets: 2, dropped: null }),
      ],
    }),
  ]);
});
