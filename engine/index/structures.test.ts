import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHUNK_ROWS, Table } from './column';
import { KeyMap } from './key-map';
import { heapPop, heapPush } from './min-heap';

test('a table keeps its rows across chunks, and new rows are zero', () => {
  class Rows extends Table {
    readonly word = this.ints();
    readonly offset = this.doubles();
  }
  const rows = new Rows();
  for (let count = 0; count < 2 * CHUNK_ROWS; count++) rows.offset.set(rows.addRow(), 2 ** 40 + rows.count);
  for (const row of [1, CHUNK_ROWS - 1, CHUNK_ROWS, 2 * CHUNK_ROWS]) {
    expect([rows.word.get(row), rows.offset.get(row)]).toEqual([0, 2 ** 40 + row]);
  }
});

test('a key map answers as a Map does, however it has grown', () => {
  const word = fc.oneof(fc.integer({ min: -2, max: 2 }), fc.integer());
  const entries = fc.array(fc.tuple(fc.tuple(word, word, word, word), fc.integer({ min: 1 })), {
    maxLength: 800,
    size: 'max',
  });
  const property = fc.property(entries, (all) => {
    const map = new KeyMap();
    for (const [key, value] of all) map.set(...key, value);
    const model = new Map(all.map(([key, value]) => [key.join(), value]));
    expect(all.map(([key]) => map.get(...key))).toEqual(all.map(([key]) => model.get(key.join())));
    expect([map.size, map.get(3, 3, 3, 3)]).toEqual([model.size, 0]);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('a heap gives its values in rising order', () => {
  const property = fc.property(fc.array(fc.integer(), { maxLength: 60, size: 'max' }), (values) => {
    const heap = [];
    for (const value of values) heapPush(heap, value);
    for (const value of values.toSorted((a, b) => a - b)) {
      expect(heap[0]).toBe(value);
      heapPop(heap);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
