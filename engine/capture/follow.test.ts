import { appendFileSync, existsSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { PassThrough, Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { erfRecord, fileParts } from '../../testing/capture-files';
import { bytesOf } from '../../testing/literal-frames';
import { pcapOf } from '../../testing/packets';
import { hexOf, messagesOf, openCapture, packetsOf, scratchFiles } from '../../testing/reading';
import { trimChain } from '../../testing/uet-literals';
import { request, stub } from '../../testing/uet-packets';
import { spool } from './spool';

const { pcapHeader, pcapRecord, section, interfaceBlock, packetBlock, block, option, u16, u32, u64 } =
  fileParts(true);
const save = scratchFiles();
const frames = Object.values(trimChain).slice(0, 3);
const pcap = bytesOf(pcapHeader(), ...frames.map((frame) => pcapRecord(frame)));
const follow = (paths) => openCapture(paths, { follow: true }).indexAll();

function finish(capture) {
  capture.stopFollowing();
  return capture.indexAll();
}

const longSection = block(
  0x0a0d0d0a,
  u32(0x1a2b3c4d),
  u16(1),
  u16(0),
  u64(-1),
  option(1, Buffer.from('live')),
);

test.each([
  ['pcap', pcap, 0],
  ['pcapng', bytesOf(longSection, interfaceBlock(), ...frames.map((frame) => packetBlock(frame))), 1],
  ['erf', bytesOf(...frames.map((frame) => erfRecord(frame))), 0],
])('%s that grows a byte at a time is never taken for damaged', (format, file, sections) => {
  const path = save(format, '');
  const capture = follow(path);
  const revisions = new Set();
  for (const byte of file) {
    appendFileSync(path, Uint8Array.of(byte));
    expect([capture.indexAll().phase, capture.notices]).toEqual(['following', []]);
    revisions.add(capture.revision);
  }
  expect([revisions.size, packetsOf(capture), capture.fileBytes]).toEqual([
    4,
    frames.map(hexOf),
    file.length,
  ]);
  expect(finish(capture)).toMatchObject({ phase: 'done', notices: [], reader: { format } });
  expect(capture.reader.sections).toHaveLength(sections);
});

test('stopping reads what is there, and nothing that comes later', () => {
  const path = save('stopped', pcapHeader());
  const capture = follow(path);
  appendFileSync(path, bytesOf(pcapRecord(frames[0]), '0102'));
  capture.stopFollowing();
  appendFileSync(path, pcapRecord(frames[1]));
  expect([capture.indexAll().phase, capture.frames.count]).toEqual(['done', 1]);
  expect(messagesOf(capture)).toEqual([expect.stringContaining('cut short')]);
});

test('room that the writer has reserved is looked at again', () => {
  const path = save('reserved', bytesOf(section(), interfaceBlock(), new Uint8Array(4096)));
  const capture = follow(path);
  writeFileSync(path, bytesOf(section(), interfaceBlock(), packetBlock(frames[0])), { flag: 'r+' });
  expect(capture.indexAll()).toMatchObject({ phase: 'following', frames: { count: 1 }, notices: [] });
});

test('a file that shrinks ends the following, with a notice', () => {
  const path = save('overwritten', pcap);
  const capture = follow(path);
  truncateSync(path, 24);
  expect([capture.indexAll().phase, messagesOf(capture)]).toEqual([
    'done',
    [expect.stringContaining('has shrunk')],
  ]);
});

test('what turns out to be no capture is named', () => {
  const capture = follow(save('page', '<html>'));
  expect(capture.phase).toBe('following');
  expect(finish(capture).notices).toEqual([
    { severity: 'damage', message: expect.stringContaining('web page') },
  ]);
});

test('trimming is learned while following, and earlier packets are judged again at the end', () => {
  const path = save('trimmed', pcapOf([request(1, { dscp: 11 }), request(2), stub(3)]));
  const capture = follow(path);
  expect(capture.trimRules.codepoints).toMatchObject([{ dscp: 11, learned: true }]);
  expect(finish(capture).model.flows).toMatchObject([{ packets: 3, trims: 2 }]);
});

test('an idle file does not hold up another, and a second pass keeps the order of arrival', () => {
  const early = pcapOf([request(1, { dscp: 11 })]);
  const idle = save('idle', early.subarray(0, 24));
  const capture = follow([idle, save('busy', pcapOf([request(2), request(4), stub(3)]))]);
  expect(capture.frames.count).toBe(3);
  appendFileSync(idle, early.subarray(24));
  const { events, flows } = finish(capture).model;
  const alone = openCapture(pcapOf([request(2), request(4), stub(3), request(1, { dscp: 11 })])).indexAll();
  const flagsOf = (table) => [1, 2, 3, 4].map((frame) => table.flags.get(frame));
  expect([flows[0].trims, flagsOf(events)]).toEqual([2, flagsOf(alone.model.events)]);
});

test('a pipe shows its packets before it ends, from a file that only the user can read', async () => {
  const pipe = new PassThrough();
  const { path, finished, remove } = spool(pipe);
  const capture = follow(path);
  pipe.write(pcap);
  await setImmediate();
  expect([capture.indexAll().frames.count, statSync(path).mode & 0o077]).toEqual([3, 0]);
  remove();
  await finished;
  expect([existsSync(path), pipe.destroyed, packetsOf(finish(capture))]).toEqual([
    false,
    true,
    frames.map(hexOf),
  ]);
});

test('a pipe may be compressed', async () => {
  const { path, finished, remove } = spool(Readable.from([gzipSync(pcap)]));
  onTestFinished(remove);
  const capture = follow(path);
  await finished;
  expect([packetsOf(finish(capture)), capture.notices]).toEqual([frames.map(hexOf), []]);
});

test('a pipe that fails says why', async () => {
  const pipe = new PassThrough();
  const { finished, remove } = spool(pipe);
  onTestFinished(remove);
  pipe.destroy(new Error('connection reset'));
  await expect(finished).rejects.toThrow('Cannot read the pipe: connection reset.');
});
