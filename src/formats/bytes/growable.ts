type NumberArray = Float64Array<ArrayBuffer> | Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;

/** A typed array for an unknown number of values. Memory follows what was really read, never what a header claims. */
export class Growable<T extends NumberArray> {
  length = 0;
  #array: T;
  readonly #type: new (length: number) => T;

  constructor(type: new (length: number) => T) {
    this.#type = type;
    this.#array = new type(0);
  }

  push(value: number): void {
    if (this.length === this.#array.length) this.reserve(this.length + 1);
    this.#array[this.length++] = value;
  }

  append(values: ArrayLike<number>): void {
    this.reserve(this.length + values.length);
    this.#array.set(values, this.length);
    this.length += values.length;
  }

  /** Lengthens it with `value`, where it is shorter. */
  padTo(length: number, value = 0): void {
    while (this.length < length) this.push(value);
  }

  /** A view, good until the next change. */
  get values(): T {
    return this.#array.subarray(0, this.length) as T;
  }

  /** Makes room for this many values in all. */
  reserve(length: number): void {
    if (length <= this.#array.length) return;
    const larger = new this.#type(Math.max(length, 16, Math.ceil(1.5 * this.#array.length)));
    larger.set(this.#array);
    this.#array = larger;
  }
}
