/**
 * Tells when a trace is a further sight of a packet: at another capture point, in an acknowledgement's echo or
 * in a report. Sights of one packet begin with the same record. So can those of different packets, under a coarse
 * clock, but these are seen at the same place; the nth at one place is thus paired with the nth at another.
 */

/** With four entries each, they lose fewer than one in a thousand of the last 10,000 packets. */
const BUCKETS = 1 << 15;
const WAYS = 4;
const WORDS = 5;
const CHECK = 0;
const TRACE = 1;
const PLACE = 2;
const SEEN = 3;
const LAST_USE = 4;

export function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export class Sightings {
  private readonly entries = new Int32Array(BUCKETS * WAYS * WORDS);
  private last = 0;

  /** The row of the same packet's fullest trace so far, or 0. `who` and `record` are hashes. */
  match(who: number, record: number, place: number, trace: number): number {
    const { entries } = this;
    let at = this.find(who, record, place, trace);
    const counter = entries[at + PLACE] === place ? at : this.find(mix(who, place), ~record, place, trace);
    const ordinal = entries[counter + SEEN]++;
    if (ordinal > 0) at = this.find(mix(who, ordinal), record + ordinal, place, trace);
    this.last = at;
    if (entries[at + PLACE] !== place) return entries[at + TRACE];
    entries[at + TRACE] = trace;
    return 0;
  }

  /** Later sights of the packet that was matched last will be given this row. */
  replace(trace: number): void {
    this.entries[this.last + TRACE] = trace;
  }

  /** An absent key takes the place of its bucket's least recently used. */
  private find(who: number, record: number, place: number, trace: number): number {
    const { entries } = this;
    const check = mix(record, who) | 1;
    const first = (mix(mix(who, 0x51ed270b), record) & (BUCKETS - 1)) * WAYS * WORDS;
    let oldest = first;
    for (let at = first; at < first + WAYS * WORDS; at += WORDS) {
      if (entries[at + CHECK] === check) {
        entries[at + LAST_USE] = trace;
        return at;
      }
      if (entries[at + LAST_USE] < entries[oldest + LAST_USE]) oldest = at;
    }
    entries[oldest + CHECK] = check;
    entries[oldest + TRACE] = entries[oldest + LAST_USE] = trace;
    entries[oldest + PLACE] = place;
    entries[oldest + SEEN] = 0;
    return oldest;
  }
}
