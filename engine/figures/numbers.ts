export const finiteOrNull = (value: number): number | null => (Number.isFinite(value) ? value : null);

/** Nearest rank: always one of the values, which are in rising order. */
export const percentile = (sorted: ArrayLike<number>, fraction: number): number | null =>
  sorted.length === 0 ? null : sorted[Math.max(0, Math.ceil(fraction * sorted.length) - 1)];

export const ascending = (values: Iterable<number>): Float64Array => Float64Array.from(values).sort();
