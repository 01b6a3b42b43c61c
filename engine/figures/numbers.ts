export const finiteOrNull = (value: number): number | null => (Number.isFinite(value) ? value : null);

/** Timestamps can step backwards; an interval that ends before it starts is then unknown. */
export const elapsedOrNull = (fromNs: number, toNs: number): number | null =>
  toNs >= fromNs ? finiteOrNull(toNs - fromNs) : null;

/** Nearest rank: always one of the values, which are in rising order. */
export const percentile = (sorted: ArrayLike<number>, fraction: number): number | null =>
  sorted.length === 0 ? null : sorted[Math.max(0, Math.ceil(fraction * sorted.length) - 1)];

export const ascending = (values: Iterable<number>): Float64Array => Float64Array.from(values).sort();
