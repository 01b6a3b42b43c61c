/** Wireshark stops noting segments at this many, as when the ACKs take another path. */
const MAX_SEGMENTS = 10_000;
const MAX_SEARCHED = 1024;
const [START, END, FRAME, WORDS] = [0, 1, 2, 3];

/** The segments of one side that no cumulative ACK has passed, by their start. Numbers wrap at 32 bits. */
export class UnackedSegments {
  private words = [0, 0, 0];
  private head = 0;
  private tail = 0;
  private highestEnd = 0;

  get isEmpty(): boolean {
    return this.head === this.tail;
  }

  /** From the lowest start to the highest end. */
  get extent(): number {
    return this.isEmpty ? 0 : (this.highestEnd - this.words[this.head + START]) | 0;
  }

  add(start: number, end: number, frame: number): void {
    const { words } = this;
    if (this.tail - this.head >= MAX_SEGMENTS * WORDS) return;
    if (this.isEmpty || ((end - this.highestEnd) | 0) > 0) this.highestEnd = end;
    if (this.head * 2 >= this.tail) {
      for (let from = this.head; from < this.tail; from++) words[from - this.head] = words[from];
      this.tail -= this.head;
      this.head = 0;
    }
    if (this.tail === words.length) words.push(0, 0, 0);
    let at = this.tail;
    for (; at > this.head && ((words[at - WORDS + START] - start) | 0) > 0; at -= WORDS)
      this.move(at - WORDS, at);
    words[at + START] = start;
    words[at + END] = end;
    words[at + FRAME] = frame;
    this.tail += WORDS;
  }

  /** Drops what the ACK covers. Returns the first frame that ends exactly there, or 0. */
  acknowledge(ack: number): number {
    const { words } = this;
    let after = this.head;
    while (after < this.tail && ((words[after + START] - ack) | 0) < 0) after += WORDS;
    let answered = 0;
    let kept = after;
    for (let at = after - WORDS; at >= this.head; at -= WORDS) {
      const beyond = (words[at + END] - ack) | 0;
      if (beyond === 0 && (answered === 0 || words[at + FRAME] < answered)) answered = words[at + FRAME];
      if (beyond <= 0) continue;
      words[at + START] = ack;
      this.move(at, (kept -= WORDS));
    }
    this.head = kept;
    return answered;
  }

  /** The earliest frame among the lowest segments, where the oldest of all lies unless thousands were overtaken; or 0. */
  oldestFrame(): number {
    const { words } = this;
    let oldest = 0;
    for (let at = this.head; at < this.tail && at < this.head + MAX_SEARCHED * WORDS; at += WORDS) {
      if (oldest === 0 || words[at + FRAME] < oldest) oldest = words[at + FRAME];
    }
    return oldest;
  }

  private move(from: number, to: number): void {
    for (let word = 0; word < WORDS; word++) this.words[to + word] = this.words[from + word];
  }
}
