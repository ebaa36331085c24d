/** A set of triples of 32-bit words. A Set would need a string for each. */
export class TripleSet {
  readonly #words: Int32Array;
  /** Open addressing: where a member's words end, or 0. */
  readonly #slots: Uint32Array;
  #length = 0;

  constructor(capacity: number) {
    this.#words = new Int32Array(3 * capacity);
    this.#slots = new Uint32Array(2 ** Math.ceil(Math.log2(1.5 * capacity + 2)));
  }

  /** Whether it was not a member before. */
  addNew(a: number, b: number, c: number): boolean {
    const words = this.#words;
    const slots = this.#slots;
    let hash = Math.imul(a ^ (a >>> 15), 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 13) ^ b, 0xc2b2ae35);
    hash = Math.imul(hash ^ (hash >>> 16) ^ c, 0x9e3779b1);
    let slot = (hash ^ (hash >>> 15)) & (slots.length - 1);
    for (; slots[slot] > 0; slot = (slot + 1) & (slots.length - 1)) {
      const end = slots[slot];
      if (words[end - 3] === a && words[end - 2] === b && words[end - 1] === c) return false;
    }
    words[this.#length++] = a;
    words[this.#length++] = b;
    words[this.#length++] = c;
    slots[slot] = this.#length;
    return true;
  }
}
