/** A set of triples of 32-bit words, numbered in the order of their coming. A Map would need a string for each. */
export class TripleSet {
  /** Three words per member. */
  readonly words: Int32Array<ArrayBuffer>;
  size = 0;
  /** Open addressing: a member's number plus one. */
  readonly #slots: Uint32Array;

  constructor(capacity: number) {
    this.words = new Int32Array(3 * capacity);
    this.#slots = new Uint32Array(2 ** Math.ceil(Math.log2(1.5 * capacity + 2)));
  }

  /** The triple's number. It is new if that equals the size before the call. */
  add(a: number, b: number, c: number): number {
    const { words } = this;
    const slots = this.#slots;
    let hash = Math.imul(a ^ (a >>> 15), 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 13) ^ b ^ (b >>> 15), 0xc2b2ae35);
    hash = Math.imul(hash ^ (hash >>> 16) ^ c ^ (c >>> 15), 0x9e3779b1);
    for (let slot = hash ^ (hash >>> 15); ; slot++) {
      slot &= slots.length - 1;
      const member = slots[slot] - 1;
      if (member >= 0 && words[3 * member] === a && words[3 * member + 1] === b && words[3 * member + 2] === c)
        return member;
      if (member >= 0) continue;
      words[3 * this.size] = a;
      words[3 * this.size + 1] = b;
      words[3 * this.size + 2] = c;
      slots[slot] = ++this.size;
      return this.size - 1;
    }
  }

  /** Whether it was not a member before. */
  addNew(a: number, b: number, c: number): boolean {
    const before = this.size;
    return this.add(a, b, c) === before;
  }
}
