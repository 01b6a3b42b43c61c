import { expect, test } from 'vitest';
import { TimeScale } from './scale';
import { formatInstant, formatPercent, formatUtc, formatValue } from './units';

test.each([
  [999, 'nanoseconds', '999 ns'],
  [4200, 'nanoseconds', '4.20 µs'],
  [999_700, 'nanoseconds', '1.00 ms'],
  [388e9, 'bitsPerSecond', '388 Gb/s'],
  [1_234_567, 'count', '1,234,567'],
  [null, 'bytes', 'unknown'],
])('%s %s reads as %s', (value, unit, text) => expect(formatValue(value, unit)).toBe(text));

test('a few are never shown as none, nor nearly all as all', () => {
  expect([0, 0.001, 99.9, 100].map(formatPercent)).toEqual(['0%', '<0.1%', '>99%', '100%']);
});

test('instants keep their nanoseconds', () => {
  expect(formatInstant(61_000_000_001)).toBe('61.000000001 s');
  expect(formatUtc(1_700_000_000_000_000_001n)).toBe('2023-11-14 22:13:20.000000001 UTC');
});

test('ticks stay distinct when ten nanoseconds are shown an hour into a capture', () => {
  const labels = new TimeScale({ startNs: 3.6e12, endNs: 3.6e12 + 10 }, 1200)
    .ticks()
    .map(({ label }) => label);
  expect(labels.length).toBeGreaterThan(2);
  expect(new Set(labels).size).toBe(labels.length);
});
