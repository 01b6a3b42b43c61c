import { expect, test } from 'vitest';
import { confine, zoomed } from './viewport';

const extent = { startNs: 0, endNs: 1000 };

test('the anchor keeps its place in a zoom', () => {
  expect(zoomed(extent, 0.5, 200)).toEqual({ startNs: 100, endNs: 600 });
});

test('zooming stops at ten nanoseconds without drifting', () => {
  expect(zoomed({ startNs: 40, endNs: 50 }, 0.5, 41)).toEqual({ startNs: 40, endNs: 50 });
});

test('a window is pushed back inside the extent, and one that covers it is no window', () => {
  expect(confine({ startNs: 950, endNs: 1150 }, extent)).toEqual({ startNs: 800, endNs: 1000 });
  expect(confine({ startNs: -5, endNs: 2000 }, extent)).toBeNull();
});
