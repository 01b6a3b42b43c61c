import { expect, test } from 'vitest';
import { printedValue } from '../../dissectors/core/node';
import { fileParts, pcapOf } from '../../testing/capture-files';
import { frameNumbers, select } from '../../testing/filters';
import { indexed } from '../../testing/in-process';
import { bytesOf } from '../../testing/literal-frames';
import { FieldReader } from './field-reader';
import { epochNsOf } from './frame-times';

const ARP = bytesOf(
  'ffffffffffff 020000000001 0806 0001 0800 06 04 0001 020000000001 0a000001 000000000000 0a000002',
);
const fourFrames = () => indexed(pcapOf([ARP, ARP, ARP, ARP.subarray(0, 20)]));

function column(figures, name, previousDisplayed?) {
  const reader = new FieldReader(figures, [name]);
  return frameNumbers(figures).map((frame) =>
    reader.read(frame, previousDisplayed)[0].map(printedValue).join(),
  );
}

test('relative times start again at a time reference', () => {
  const figures = fourFrames();
  figures.capture.annotations.timeReferences.add(3);
  expect(column(figures, 'frame.time_relative')).toEqual([
    '0.000000000',
    '0.000001000',
    '0.000000000',
    '0.000001000',
  ]);
  expect(column(figures, '_ws.col.Time')).toEqual(['0.000000', '0.000001', '*REF*', '0.000001']);
  expect(select(figures, 'frame.ref_time')).toEqual([3]);
});

test('marks and comments are filtered as soon as they are made', () => {
  const figures = fourFrames();
  figures.capture.annotations.marked.add(2);
  figures.capture.annotations.comments.set(3, ['first', 'Look here']);
  expect(select(figures, 'frame.marked == 1')).toEqual([2]);
  expect(select(figures, 'frame.comment matches "look"')).toEqual([3]);
  expect(select(figures, '_ws.expert.severity == "Comment"')).toEqual([3]);
});

test('the displayed delta counts from the frame that the caller names', () => {
  const figures = fourFrames();
  expect(column(figures, 'frame.time_delta_displayed').at(-1)).toBe('0.000001000');
  expect(column(figures, 'frame.time_delta_displayed', 1).at(-1)).toBe('0.000003000');
  expect(column(figures, 'frame.time_delta_displayed', 0).at(-1)).toBe('0.000000000');
});

test('columns and expert information are fields', () => {
  const figures = fourFrames();
  expect(column(figures, '_ws.col.Info')[0]).toBe('Who has 10.0.0.2? Tell 10.0.0.1');
  expect(select(figures, '_ws.col.def_src == "02:00:00:00:00:01" && _ws.col.protocol == ARP')).toEqual([
    1, 2, 3, 4,
  ]);
  expect(
    select(figures, '_ws.expert.severity >= warning && _ws.expert.message contains "Malformed"'),
  ).toEqual([4]);
});

test('times stay exact where a double would round them', () => {
  const { pcapHeader, pcapRecord } = fileParts(true);
  const records = [1, 2_000_000_000].map((seconds) =>
    pcapRecord(ARP, { seconds, fraction: seconds === 1 ? 0 : 1 }),
  );
  const figures = indexed(bytesOf(pcapHeader({ magic: 0xa1b23c4d }), ...records));
  expect(epochNsOf(figures.capture, 2)).toBe(2_000_000_000_000_000_001n);
  expect(select(figures, 'frame.time_relative == 1999999999.000000001')).toEqual([2]);
  expect(select(figures, 'frame.time == "2033-05-18 05:33:20.000000001+02:00"')).toEqual([2]);
  expect(select(figures, 'frame.time_epoch == 2000000000')).toEqual([]);
});

test('a length on the wire is the file’s, even where that is below the captured length', () => {
  const figures = indexed(
    pcapOf([
      { bytes: ARP, wireBytes: 30 },
      { bytes: ARP, wireBytes: 900 },
    ]),
  );
  expect(column(figures, 'frame.len')).toEqual(['30', '900']);
});

test('an unknown name or frame is refused', () => {
  const figures = fourFrames();
  expect(() => new FieldReader(figures, ['ip.nothing'])).toThrow('There is no field called ip.nothing.');
  expect(() => new FieldReader(figures, ['frame.number']).read(5)).toThrow('There is no frame 5.');
});
