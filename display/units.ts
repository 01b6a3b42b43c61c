export type Unit = 'count' | 'bytes' | 'bitsPerSecond' | 'nanoseconds' | 'percent';

export const UNKNOWN = 'unknown';
/** Short enough for a table, and never to be taken for zero. */
export const NOT_KNOWN = '–';

const SUFFIXES = {
  bytes: ['B', 'kB', 'MB', 'GB', 'TB', 'PB'],
  bitsPerSecond: ['b/s', 'kb/s', 'Mb/s', 'Gb/s', 'Tb/s', 'Pb/s'],
  nanoseconds: ['ns', 'µs', 'ms', 's'],
} as const;
type ScaledUnit = keyof typeof SUFFIXES;

/** Which power of 1000 shows `value` with at most three digits before the point. */
function magnitudeOf(value: number, unit: ScaledUnit): number {
  let magnitude = 0;
  while (magnitude < SUFFIXES[unit].length - 1 && Math.abs(value) >= 999.5 * 1000 ** magnitude) magnitude++;
  return magnitude;
}

function scaled(value: number, unit: ScaledUnit): string {
  const magnitude = magnitudeOf(value, unit);
  const shown = value / 1000 ** magnitude;
  const decimals = magnitude === 0 || Math.abs(shown) >= 99.95 ? 0 : Math.abs(shown) >= 9.995 ? 1 : 2;
  return `${shown.toFixed(decimals)} ${SUFFIXES[unit][magnitude]}`;
}

export const formatCount = (count: number): string =>
  String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
export const formatBytes = (bytes: number): string => scaled(bytes, 'bytes');
export const formatRate = (bitsPerSecond: number): string => scaled(bitsPerSecond, 'bitsPerSecond');
export const formatDuration = (ns: number): string => scaled(ns, 'nanoseconds');

/** A few never read as none, nor nearly all as all. */
export function formatPercent(percent: number): string {
  if (percent > 0 && percent < 0.1) return '<0.1%';
  if (percent > 99 && percent < 100) return '>99%';
  return `${percent > 0 && percent < 9.95 ? percent.toFixed(1) : Math.round(percent)}%`;
}

export const formatShare = (part: number, whole: number): string =>
  formatPercent(whole === 0 ? 0 : (100 * part) / whole);

export function formatValue(value: number | null, unit: Unit): string {
  if (value === null) return UNKNOWN;
  if (unit === 'count') return formatCount(value);
  return unit === 'percent' ? formatPercent(value) : scaled(value, unit);
}

export const formatCell = (value: number | null, unit: Unit = 'count'): string =>
  value === null ? NOT_KNOWN : formatValue(value, unit);

/** A tick label: in the unit that suits `largest`, with just enough decimals to tell steps apart. */
export function formatTick(value: number, step: number, largest: number, unit: Unit): string {
  if (unit === 'count' || unit === 'percent') return formatCount(value) + (unit === 'percent' ? '%' : '');
  const magnitude = magnitudeOf(largest, unit);
  const decimals = Math.max(0, 3 * magnitude - Math.floor(Math.log10(step) + 1e-9));
  return `${(value / 1000 ** magnitude).toFixed(decimals)} ${SUFFIXES[unit][magnitude]}`;
}

/** A time since the start of the capture, to the nanosecond. */
export const formatInstant = (ns: number): string => formatTick(Math.round(ns), 1, ns, 'nanoseconds');

export const plural = (count: number, noun: string, nouns = `${noun}s`): string =>
  `${formatCount(count)} ${count === 1 ? noun : nouns}`;

/** Nanoseconds since 1970, as `2026-09-21 14:13:20.000039832 UTC`. */
export function formatUtc(epochNs: bigint): string {
  const fraction = ((epochNs % 1_000_000_000n) + 1_000_000_000n) % 1_000_000_000n;
  const date = new Date(Number((epochNs - fraction) / 1_000_000n));
  if (Number.isNaN(date.getTime())) return `${epochNs} ns after 1970`;
  return `${date.toISOString().slice(0, -5).replace('T', ' ')}.${fraction.toString().padStart(9, '0')} UTC`;
}
