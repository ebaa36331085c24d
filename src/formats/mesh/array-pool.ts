type Numbers = Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer> | Uint8Array<ArrayBuffer>;

interface NumbersType<Values extends Numbers> {
  new (length: number): Values;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Values;
  readonly BYTES_PER_ELEMENT: number;
}

const BUFFER_BYTES = 1 << 20;
const LARGEST_SHARED_BYTES = BUFFER_BYTES / 16;
/** Until a model has asked for this many arrays, each has a buffer of its own. */
const OWN_BUFFERS = 256;

/**
 * Cuts the small arrays of a model with many primitives from shared buffers. A buffer each would take most of the time to
 * read an assembly, and again to hand it over from a worker.
 */
export class ArrayPool {
  #asked = 0;
  #buffer = new ArrayBuffer(0);
  #used = 0;

  /** It holds zeros. */
  take<Values extends Numbers>(Type: NumbersType<Values>, length: number): Values {
    const bytes = Type.BYTES_PER_ELEMENT * length;
    if (this.#asked++ < OWN_BUFFERS || bytes > LARGEST_SHARED_BYTES) return new Type(length);
    if (this.#used + bytes > this.#buffer.byteLength) [this.#buffer, this.#used] = [new ArrayBuffer(BUFFER_BYTES), 0];
    const values = new Type(this.#buffer, this.#used, length);
    this.#used += bytes + (-bytes & 3);
    return values;
  }
}
