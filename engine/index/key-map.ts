const SLOT_WORDS = 5;
const VALUE = 4;
const INITIAL_SLOTS = 256;

/**
 * Maps four 32-bit words to a non-zero 32-bit value. Unlike `Map`, it needs no key object or string,
 * and does not stop at 16 million entries.
 */
export class KeyMap {
  size = 0;
  private slots = new Int32Array(INITIAL_SLOTS * SLOT_WORDS);
  private mask = INITIAL_SLOTS - 1;
  // Random, so that a capture cannot be built to make every key collide. Results do not depend on it.
  private readonly seed = (Math.random() * 2 ** 30) | 0;

  /** 0 when the key is absent. */
  get(a: number, b: number, c: number, d: number): number {
    return this.slots[this.find(a, b, c, d) + VALUE];
  }

  set(a: number, b: number, c: number, d: number, value: number): void {
    const { slots } = this;
    const at = this.find(a, b, c, d);
    const isNew = slots[at + VALUE] === 0;
    slots[at] = a;
    slots[at + 1] = b;
    slots[at + 2] = c;
    slots[at + 3] = d;
    slots[at + VALUE] = value;
    if (isNew && ++this.size * 8 > this.mask * 5) this.grow();
  }

  private find(a: number, b: number, c: number, d: number): number {
    const { slots, mask } = this;
    let hash = Math.imul(a ^ this.seed, 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 15) ^ b, 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 15) ^ c, 0xc2b2ae35);
    hash = Math.imul(hash ^ (hash >>> 15) ^ d, 0x27d4eb2f);
    for (let slot = (hash ^ (hash >>> 16)) & mask; ; slot = (slot + 1) & mask) {
      const at = slot * SLOT_WORDS;
      if (slots[at + VALUE] === 0) return at;
      if (slots[at] === a && slots[at + 1] === b && slots[at + 2] === c && slots[at + 3] === d) return at;
    }
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2);
    this.mask = this.mask * 2 + 1;
    this.size = 0;
    for (let at = 0; at < old.length; at += SLOT_WORDS) {
      if (old[at + VALUE] !== 0) this.set(old[at], old[at + 1], old[at + 2], old[at + 3], old[at + VALUE]);
    }
  }
}
