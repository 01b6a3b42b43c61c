/** Real streams have a few thousand holes at most. The bound keeps a crafted one from taking quadratic time. */
const MAX_RANGES = 16_384;

/** A set of positions in a byte stream, as ranges that include their start but not their end. */
export class RangeSet {
  /** The start and end of each range, rising. */
  private readonly edges: number[] = [];

  /** -Infinity when the set is empty. */
  get highest(): number {
    const { edges } = this;
    return edges.length === 0 ? -Infinity : edges[edges.length - 1];
  }

  /** Returns how many of the positions are new. */
  add(start: number, end: number): number {
    const { edges } = this;
    if (end <= start) return 0;
    if (start === this.highest) {
      edges[edges.length - 1] = end;
      return end - start;
    }
    const added = end - start - this.count(start, end);
    if (added === 0) return 0;
    const first = this.rangeEndingAtOrAfter(start);
    let after = first;
    while (after < edges.length && edges[after] <= end) after += 2;
    const from = after > first ? Math.min(start, edges[first]) : start;
    const to = after > first ? Math.max(end, edges[after - 1]) : end;
    if (after === first + 2) {
      edges[first] = from;
      edges[first + 1] = to;
    } else edges.splice(first, after - first, from, to);
    // The oldest holes are taken as filled.
    if (edges.length > 2 * MAX_RANGES) edges.splice(1, MAX_RANGES);
    return added;
  }

  /** How many of these positions the set has. */
  count(start: number, end: number): number {
    const { edges } = this;
    let count = 0;
    for (let at = this.rangeEndingAtOrAfter(start); at < edges.length && edges[at] < end; at += 2)
      count += Math.min(end, edges[at + 1]) - Math.max(start, edges[at]);
    return count;
  }

  /** The first position from `start` on that the set lacks. */
  firstMissing(start: number): number {
    const at = this.rangeEndingAtOrAfter(start);
    return at < this.edges.length && this.edges[at] <= start ? this.edges[at + 1] : start;
  }

  private rangeEndingAtOrAfter(position: number): number {
    const { edges } = this;
    let low = 0;
    for (let high = edges.length >> 1; low < high;) {
      const middle = (low + high) >>> 1;
      if (edges[2 * middle + 1] < position) low = middle + 1;
      else high = middle;
    }
    return 2 * low;
  }
}
