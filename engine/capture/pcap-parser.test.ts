import { readFileSync } from 'node:fs';
import pcapParser from 'pcap-parser';
import { expect, test } from 'vitest';
import { capturePath, capturesIn, describeWith } from '../../testing/outside';
import { FileSet } from './file-set';
import { memorySource } from './source';

function theirRecords(path) {
  const records = [];
  return new Promise((resolve, reject) => {
    pcapParser
      .parse(path)
      .on('packet', ({ header, data }) =>
        records.push([
          header.timestampSeconds,
          header.timestampMicroseconds * 1000,
          header.originalLength,
          data.toString('hex'),
        ]),
      )
      .on('error', reject)
      .on('end', () => resolve(records));
  });
}

function ourRecords(path) {
  const { reader } = new FileSet([{ source: memorySource(readFileSync(path)), name: path }]);
  const records = [];
  while (reader.next()) {
    const { seconds, nanoseconds, wireBytes, bytes, start, capturedBytes } = reader.record;
    records.push([
      seconds,
      nanoseconds,
      wireBytes,
      Buffer.from(bytes.buffer, start, capturedBytes).toString('hex'),
    ]);
  }
  return records;
}

describeWith(['captures'], 'pcap-parser, an independent reader', () => {
  const paths = ['formats/pcap', 'formats/linktypes', 'formats/made', 'formats/protocols', 'uet']
    .flatMap((folder) => capturesIn(folder).map((name) => capturePath(folder, name)))
    // pcap-parser does not look inside ERF records.
    .filter((path) => !path.includes('/erf-'))
    .filter((path) => ['a1b2c3d4', 'd4c3b2a1'].includes(readFileSync(path).toString('hex', 0, 4)));

  test(`finds the same times, lengths and bytes in ${paths.length} microsecond pcap files`, async () => {
    expect(paths.length).toBeGreaterThan(0);
    for (const path of paths) expect(ourRecords(path), path).toEqual(await theirRecords(path));
  });
});
