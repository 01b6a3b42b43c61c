import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { fileParts } from '../../testing/capture-files';
import { scratchFolder } from '../../testing/command';
import { inspect } from '../../testing/in-process';
import { bytesOf } from '../../testing/literal-frames';
import { hexOf } from '../../testing/reading';
import { trimChain } from '../../testing/uet-literals';
import { Capture } from '../index/capture';
import { Inspector } from '../packets/inspector';
import { FileError } from '../support/errors';
import { MAX_RECORD_BYTES } from './limits';
import { openReader } from './open';
import { PcapWriter } from './pcap-writer';
import { contentOf } from './record';
import { memorySource } from './source';
import { STREAMING_BYTES } from './window';

const [little, big] = [fileParts(true), fileParts(false)];
const frames = Object.values(trimChain);
const [frame] = frames;
const packetOf = (record) => hexOf(contentOf(record));

function readAll(file, source = memorySource(file)) {
  const reader = openReader({ source, file: { index: 0, name: 'test' }, readAheadBytes: STREAMING_BYTES });
  const packets = [];
  while (reader.next()) {
    packets.push(packetOf(reader.record));
    if (packetOf(reader.readAt(reader.record.offset).record) !== packets.at(-1))
      throw new Error('reread differs');
  }
  return { packets, notices: reader.notices, interfaces: reader.interfaces };
}

/** Each format's start, and its record for some bytes. */
const formats = {
  'little-endian pcap': [[little.pcapHeader()], little.pcapRecord],
  'big-endian pcap': [[big.pcapHeader()], big.pcapRecord],
  'little-endian pcapng': [[little.section(), little.interfaceBlock()], little.packetBlock],
  'big-endian pcapng': [[big.section(), big.interfaceBlock()], big.packetBlock],
};

describe.each(Object.entries(formats))('%s', (_, [start, recordOf]) => {
  const pieces = [...start, ...frames.map((bytes) => recordOf(bytes))];
  const file = bytesOf(...pieces);

  test('cut at any byte keeps every whole packet, with one notice', () => {
    const ends = pieces.map((_, i) => bytesOf(...pieces.slice(0, i + 1)).length);
    for (let length = 0; length < ends[0]; length++)
      expect(() => readAll(file.subarray(0, length))).toThrow(FileError);
    for (let length = ends[0]; length <= file.length; length++) {
      const { packets, notices } = readAll(file.subarray(0, length));
      const whole = ends.filter((end) => end <= length);
      expect(packets).toEqual(frames.slice(0, Math.max(0, whole.length - start.length)).map(hexOf));
      const notice = {
        severity: 'damage',
        message: expect.stringMatching(`cut short.* byte ${whole.at(-1)}\\.`),
      };
      expect(notices).toEqual(ends.includes(length) ? [] : [notice]);
    }
  });

  test('is read across refills of the buffer, from a source that gives a little at a time', () => {
    const packets = Array.from({ length: 40 }, (_, i) => new Uint8Array((i * 7919) % 70_000).fill(i + 1));
    const source = memorySource(bytesOf(...start, ...packets.map((bytes) => recordOf(bytes))));
    const read = (target, at, length, position) => source.read(target, at, Math.min(length, 9973), position);
    expect(source.size).toBeGreaterThan(2 * STREAMING_BYTES);
    expect(readAll(undefined, { ...source, read }).packets).toEqual(packets.map(hexOf));
  });

  test('with any bytes changed is read or refused, and never fails otherwise', () => {
    const changes = fc.array(fc.tuple(fc.nat(file.length - 1), fc.nat(255)), {
      minLength: 1,
      maxLength: 30,
      size: 'max',
    });
    const property = fc.property(changes, (list) => {
      const changed = file.slice();
      for (const [at, value] of list) changed[at] = value;
      try {
        inspect(changed);
      } catch (error) {
        if (!(error instanceof FileError) || error.message.includes('has changed')) throw error;
      }
    });
    fc.assert(property, { seed: 4793, numRuns: 50 });
  });
});

describe.each([
  ['little-endian', little],
  ['big-endian', big],
])('%s times', (_, parts) => {
  const timesOf = (...pieces) =>
    inspect(bytesOf(...pieces))
      .fields('frame.time_epoch')
      .flat();

  test.each([
    [0xa1b2c3d4, '4294967295.000123000'],
    [0xa1b23c4d, '4294967295.000000123'],
  ])('the pcap magic %d sets the unit, and seconds are unsigned', (magic, time) => {
    const record = parts.pcapRecord(frame, { seconds: 2 ** 32 - 1, fraction: 123 });
    expect(timesOf(parts.pcapHeader({ magic }), record)).toEqual([time]);
  });

  test('each pcapng interface has its own resolution and offset', () => {
    const { section, interfaceBlock, option, packetBlock, u64 } = parts;
    const times = timesOf(
      section(),
      interfaceBlock(1, option(9, bytesOf('09'))),
      packetBlock(frame, { ticks: 1760000000_123456789n }),
      interfaceBlock(1, option(9, bytesOf('8a')), option(14, u64(-37))),
      interfaceBlock(),
      packetBlock(frame, { id: 1, ticks: 102_400n + 512n }),
      packetBlock(frame, { id: 2, ticks: 1_000_001n }),
    );
    expect(times).toEqual(['1760000000.123456789', '63.500000000', '1.000001000']);
  });
});

describe('pcapng', () => {
  const { section, interfaceBlock, option, packetBlock, simpleBlock, block, u16, u32, u64 } = little;
  const start = bytesOf(section(), interfaceBlock());

  test('a section starts afresh: byte order, interface numbers and clocks', () => {
    const second = [
      big.section(),
      big.interfaceBlock(1, big.option(9, bytesOf('03')), big.option(2, Buffer.from('swp1'))),
    ];
    const { fields } = inspect(
      bytesOf(start, packetBlock(frame, { ticks: 5n }), ...second, big.packetBlock(frame, { ticks: 5n })),
    );
    expect(
      fields('frame.section_number', 'frame.interface_id', 'frame.interface_name', 'frame.time_epoch'),
    ).toEqual([
      ['1', '0', '', '0.000005000'],
      ['2', '0', 'swp1', '0.005000000'],
    ]);
  });

  test('a section of an unknown version is skipped, and the next is read', () => {
    const { packets, notices } = readAll(
      bytesOf(section(2), packetBlock(frame), start, packetBlock(frames[1])),
    );
    expect([packets, notices.length]).toEqual([[hexOf(frames[1])], 1]);
  });

  test('a file with no timestamp at all is shown without times', () => {
    const { fields } = inspect(bytesOf(start, simpleBlock(frame)));
    expect(fields('frame.time_epoch', 'uet.pds.psn')).toEqual([['', '65538']]);
  });

  test('the time since the previous frame passes over frames that have none', () => {
    const timed = (ticks) => packetBlock(frame, { ticks });
    const { fields } = inspect(bytesOf(start, simpleBlock(frame), timed(5n), simpleBlock(frame), timed(7n)));
    expect(fields('frame.time_delta').flat()).toEqual(['', '0.000000000', '', '0.000002000']);
  });

  test('an option that runs past its block is dropped, and the packet kept', () => {
    const options = [option(1, Buffer.from('kept')), u16(1), u16(400)];
    const { fields, notices } = inspect(bytesOf(start, packetBlock(frame, { options })));
    expect([fields('frame.comment'), notices]).toEqual([[['kept']], []]);
  });

  test('the last statistics give the packets that the capture dropped', () => {
    const statistics = (count) => block(5, u32(0), u64(0), option(5, u64(count)), option(7, u64(1)));
    expect(readAll(bytesOf(start, statistics(2), statistics(9))).interfaces[0].dropped).toBe(10);
  });
});

test('the writer makes a nanosecond pcap file, cut to its snapshot length', () => {
  const writer = new PcapWriter(64);
  writer.add(10, 1_000_000_007, frame);
  expect(bytesOf(...writer.take())).toEqual(
    bytesOf(
      little.pcapHeader({ magic: 0xa1b23c4d, snapLength: 64 }),
      little.pcapRecord(frame.subarray(0, 64), { seconds: 11, fraction: 7, wireBytes: frame.length }),
    ),
  );
});

describe('a file past 4 GiB', () => {
  const { pcapHeader, pcapRecord, section, interfaceBlock, packetBlock, u32, u64 } = little;
  const FILLERS = 2 ** 32 / MAX_RECORD_BYTES + 1;
  const size = u32(MAX_RECORD_BYTES);
  const contentBytes = u32(MAX_RECORD_BYTES - 16);

  /** Where each piece goes. A filler is only its two ends, with a hole between them. */
  function extentsOf(start, fillerHead, fillerTail, last) {
    const fillerAt = (index) => start.length + index * MAX_RECORD_BYTES;
    const fillers = Array.from({ length: FILLERS }, (_, i) => [
      [fillerAt(i), fillerHead],
      [fillerAt(i + 1) - fillerTail.length, fillerTail],
    ]);
    return [[0, start], ...fillers.flat(), [fillerAt(FILLERS), last]];
  }

  function expectLastPacket(capture, extents) {
    const { count, offset } = capture.indexAll().frames;
    const { info } = new Inspector(capture).row(count);
    capture.close();
    expect([offset.get(count), capture.notices]).toEqual([extents.at(-1)[0], []]);
    expect(info).toContain('PSN=65538');
  }

  test('is indexed and read again at its end: a sparse pcap file', () => {
    const start = pcapHeader({ snapLength: MAX_RECORD_BYTES });
    const extents = extentsOf(start, bytesOf(u64(1), contentBytes, contentBytes), u32(0), pcapRecord(frame));
    const folder = scratchFolder();
    onTestFinished(folder.remove);
    const path = join(folder.path, 'sparse.pcap');
    const descriptor = openSync(path, 'w');
    for (const [at, bytes] of extents) writeSync(descriptor, bytes, 0, bytes.length, at);
    closeSync(descriptor);
    expectLastPacket(Capture.open(path), extents);
  });

  // Reading holes through the kernel takes seconds, and the file source is the same for both formats.
  test('is indexed and read again at its end: pcapng from a computed source', () => {
    const start = bytesOf(section(), interfaceBlock());
    const extents = extentsOf(start, bytesOf(u32(0x7777), size), size, packetBlock(frame));
    const fileBytes = extents.at(-1)[0] + extents.at(-1)[1].length;
    function read(target, targetStart, wanted, position) {
      const end = Math.min(position + wanted, fileBytes);
      target.fill(0, targetStart, targetStart + end - position);
      for (const [at, bytes] of extents) {
        const from = Math.max(at, position);
        if (from < Math.min(end, at + bytes.length))
          target.set(bytes.subarray(from - at, end - at), targetStart + from - position);
      }
      return end - position;
    }
    expectLastPacket(new Capture({ size: fileBytes, read, close() {} }, 'test'), extents);
  });
});
