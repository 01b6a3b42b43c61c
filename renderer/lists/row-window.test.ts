import { expect, test } from 'vitest';
import { rowsShown, thumbOf, topAtThumb, topRevealing } from './row-window';

const huge = { top: 0, visible: 20.5, total: 2_000_000_000 };

test('the thumb reaches the last of two billion rows', () => {
  const top = topAtThumb(huge, 451, 451);
  expect(rowsShown({ ...huge, top }).at(-1)).toBe(huge.total - 1);
  expect(thumbOf({ ...huge, top }, 451)).toEqual({ size: 24, offset: 427 });
});

test('the next row scrolls just into view, and a distant one to the middle', () => {
  expect([5, 20, 1000].map((row) => topRevealing(huge, row))).toEqual([0, 0.5, 990]);
});

test('a short list shows only its rows', () => {
  expect(rowsShown({ ...huge, total: 3 })).toEqual([0, 1, 2]);
});
