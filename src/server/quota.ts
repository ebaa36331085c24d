import { HttpError } from './http-error.ts';
import { MIN_CHARGE_BYTES, type StoreBackend } from './store-backend.ts';

/** Other servers may write to the same back end, so it is measured again this often while uploads come. */
const MEASURE_EVERY_MS = 60_000;

/** The cap on a store's total size. Uploads count from their first byte, so that several cannot pass it together. */
export class Quota {
  readonly #backend: StoreBackend;
  readonly #maxBytes: number;
  #measured: { readonly atMs: number; readonly bytes: Promise<number> } | undefined;
  #storedSinceBytes = 0;
  #arrivingBytes = 0;

  constructor(backend: StoreBackend, maxBytes: number) {
    this.#backend = backend;
    this.#maxBytes = maxBytes;
  }

  /** Runs `write`, which calls `charge` for the bytes it is about to store. That throws a 507 if they do not fit. */
  async spending(write: (charge: (bytes: number) => void) => Promise<void>): Promise<void> {
    const measuredBytes = await this.#measure();
    const storedBefore = this.#storedSinceBytes;
    let charged = 0;
    try {
      await write((bytes) => {
        const storedBytes = measuredBytes + Math.max(storedBefore, this.#storedSinceBytes);
        if (storedBytes + this.#arrivingBytes + bytes > this.#maxBytes) {
          throw new HttpError(507, `The store is full: it may hold ${this.#maxBytes} bytes. Withdraw some links.`);
        }
        charged += bytes;
        this.#arrivingBytes += bytes;
      });
      this.#storedSinceBytes += Math.max(charged, MIN_CHARGE_BYTES);
    } finally {
      this.#arrivingBytes -= charged;
    }
  }

  /** After objects were removed. */
  outdate(): void {
    this.#measured = undefined;
  }

  #measure(): Promise<number> {
    if (!this.#measured || Date.now() - this.#measured.atMs > MEASURE_EVERY_MS) {
      this.#measured = { atMs: Date.now(), bytes: this.#backend.totalBytes() };
      this.#measured.bytes.catch(() => this.outdate());
      this.#storedSinceBytes = 0;
    }
    return this.#measured.bytes;
  }
}
