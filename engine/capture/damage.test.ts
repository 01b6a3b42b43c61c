import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fileParts, pcapOf } from '../../testing/capture-files';
import { scratchFolder, spindrift } from '../../testing/command';
import { fieldFlags, inspect, tabulate } from '../../testing/in-process';
import { capturePath, describeWith } from '../../testing/outside';
import { bytesOf } from '../../testing/literal-frames';
import { trimChain } from '../../testing/uet-literals';
import { Capture } from '../index/capture';
import { Inspector } from '../packets/inspector';

const run = (file) => spindrift('-r', capturePath('formats', file), ...fieldFlags(['frame.number']));
const linesOf = (text) => tabulate(text).flat();

describeWith(['captures'], 'damaged and foreign files', () => {
  test.each([
    ['cut-in-packet.pcap', 2, /cut short.* byte 236/],
    ['cut-in-record-header.pcap', 2, /cut short.* byte 236/],
    ['cut-in-block.pcapng', 2, /cut short.* byte 296/],
    ['zero-tail.pcap', 3, /byte 342.* zeros/],
    ['zero-tail.pcapng', 3, /byte 420.* zeros/],
    ['caplen-absurd.pcap', 1, /byte 130.* 262144/],
    ['trailer-mismatch.pcapng', 1, /byte 172/],
    ['unknown-interface.pcapng', 3, /byte 172.* never declared/],
    ['future-section.pcapng', 3, /byte 420.* version 2/],
    ['crlf.pcap', 1, /text mode/],
    ['cut.pcap.gz', 92, /gzip data is cut short at byte 1207/],
  ])('%s gives %i frames, one notice and exit status 2', (name, frames, notice) => {
    const { status, stdout, stderr } = run(`damaged/${name}`);
    expect([status, linesOf(stdout).length]).toEqual([2, frames]);
    expect(linesOf(stderr)).toEqual([expect.stringMatching(notice)]);
  });

  test('joined pcap files are read whole, with a notice and exit status 0', () => {
    const { status, stdout, stderr } = run('damaged/concatenated.pcap');
    expect([status, linesOf(stdout).length]).toEqual([0, 6]);
    expect(linesOf(stderr)).toEqual([expect.stringContaining('byte 342')]);
  });

  test.each([
    ['caplen-above-origlen.pcap', { 'frame.len': '60', 'frame.len_lt_caplen': '1', 'udp.dstport': '4791' }],
    ['origlen-zero.pcap', { 'frame.len': '0', 'frame.len_lt_caplen': '1', 'udp.dstport': '4791' }],
    ['time-backwards.pcap', { 'frame.time_delta': '-0.000004000' }],
    ['fraction-too-big.pcap', { 'frame.time_epoch': '1760000001.500000000', 'frame.time_invalid': '1' }],
  ])('%s is read whole, and its odd frame is shown as it is', (name, values) => {
    const { fields, notices } = inspect(capturePath('formats/damaged', name));
    const rows = fields(...Object.keys(values));
    expect(rows).toHaveLength(3);
    expect(rows).toContainEqual(Object.values(values));
    expect(notices.filter(({ severity }) => severity === 'damage')).toEqual([]);
  });

  test.each([
    ['refuse/archive.zip', 'zip archive'],
    ['refuse/bluetooth.btsnoop', 'Bluetooth'],
    ['refuse/hex-dump.txt', 'text2pcap'],
    ['refuse/lfs-pointer.pcap', 'git lfs pull'],
    ['refuse/netmon.cap', 'Network Monitor'],
    ['refuse/short-header.pcap', 'cut short'],
    ['refuse/utf16-redirect.pcap', 'UTF-16'],
    ['refuse/web-page.pcap', 'web page'],
    ['refuse/zero-bytes.pcap', 'is empty'],
    ['damaged/crlf.pcapng', 'text-mode'],
    ['other-formats/solaris.snoop', 'Solaris snoop'],
  ])('%s is refused by name', (file, words) => {
    expect(() => inspect(capturePath('formats', file))).toThrow(words);
  });

  test('a refusal is one line and exit status 2', () => {
    const { status, stdout, stderr } = run('refuse/archive.zip');
    expect([status, stdout, linesOf(stderr).length]).toEqual([2, '', 1]);
  });
});

test.each([
  ['bzip2', Buffer.from('BZh91AY&SY')],
  ['xz', bytesOf('fd377a585a000004')],
  ['tar archive', bytesOf(new Uint8Array(257), Buffer.from('ustar'))],
  ['text-mode', bytesOf('0a0d0a1c0000004d3c2b1a')],
  ['not a pcap or pcapng', Buffer.from('Dear colleague,')],
])('a foreign file is called "%s"', (words, bytes) => {
  expect(() => inspect(bytes)).toThrow(words);
});

test('nanoseconds under a microsecond header are suspected only if most fractions are too large', () => {
  const { pcapHeader, pcapRecord } = fileParts(true);
  const lastNotice = (...fractions) =>
    inspect(
      bytesOf(pcapHeader(), ...fractions.map((fraction) => pcapRecord(trimChain.original, { fraction }))),
    ).notices.at(-1).message;
  expect(lastNotice(5, 6, 400_000_000)).toMatch(/carried over\.$/);
  expect(lastNotice(5, 300_000_000, 400_000_000)).toContain('probably holds nanoseconds');
});

test('a missing file and a folder are each said to be so', () => {
  expect(() => inspect(join(import.meta.dirname, 'missing.pcap'))).toThrow('no such file');
  expect(() => inspect(import.meta.dirname)).toThrow('it is a folder');
});

test('a file that shrinks after it was indexed is said to have changed', () => {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const path = join(folder.path, 'shrinking.pcap');
  writeFileSync(path, pcapOf([trimChain.original]));
  const capture = Capture.open(path).indexAll();
  writeFileSync(path, '');
  expect(() => new Inspector(capture).row(1)).toThrow('has changed since it was opened');
  capture.close();
});
