/** Percentiles without sorting, in time proportional to the number of values. */

/** Moves the value of that rank, from 0, to that index; nothing before it is larger, and nothing after it smaller. */
export function select(values: Float64Array, rank: number, count: number): number {
  for (let low = 0, high = count - 1; low < high;) {
    // Random, so that no capture can be built to be slow. The result does not depend on it.
    const pivot = values[low + Math.floor(Math.random() * (high - low + 1))];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const value = values[left];
      values[left++] = values[right];
      values[right--] = value;
    }
    if (rank <= right) high = right;
    else if (rank >= left) low = left;
    else break;
  }
  return values[rank];
}

export const nearestRank = (fraction: number, count: number): number =>
  Math.max(0, Math.ceil(fraction * count) - 1);

/** Collects numbers, leaving NaN out. Each figure is one of them, or NaN if there are none. */
export class Spread {
  count = 0;
  private least = Infinity;
  private most = -Infinity;
  private values = new Float64Array(16);

  get min(): number {
    return this.count === 0 ? NaN : this.least;
  }

  get max(): number {
    return this.count === 0 ? NaN : this.most;
  }

  clear(): this {
    this.count = 0;
    this.least = Infinity;
    this.most = -Infinity;
    return this;
  }

  add(value: number): void {
    if (Number.isNaN(value)) return;
    if (this.count === this.values.length) {
      const larger = new Float64Array(this.count * 2);
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.count++] = value;
    if (value < this.least) this.least = value;
    if (value > this.most) this.most = value;
  }

  percentile(fraction: number): number {
    if (this.count === 0 || this.least === this.most) return this.max;
    return select(this.values, nearestRank(fraction, this.count), this.count);
  }
}
