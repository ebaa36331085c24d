import { CHUNK_BYTES, concatenate, readBytes, type Bytes } from './read.ts';

/** The part of a file that is in memory. Parsers work through `bytes` without waiting, then ask for more. */
export class ByteWindow {
  bytes: Bytes = new Uint8Array(0);
  /** The next byte to parse. */
  at = 0;
  readonly #blob: Blob;
  /** The place in the file just past `bytes`. */
  #next: number;
  /** The chunk after `bytes`, which is read while those are parsed. */
  #ahead?: { readonly start: number; readonly reading: Promise<Bytes> };

  constructor(blob: Blob, start = 0) {
    this.#blob = blob;
    this.#next = start;
  }

  /** Not yet parsed, in memory or not. */
  get bytesLeft(): number {
    return this.#blob.size - this.#next + this.bytes.length - this.at;
  }

  get shareDone(): number {
    return 1 - this.bytesLeft / this.#blob.size;
  }

  get reachesEnd(): boolean {
    return this.#next >= this.#blob.size;
  }

  /** Keeps what lies from `at` on and at least doubles it, so that even a huge record is parsed in linear time. */
  async readMore(): Promise<boolean> {
    if (this.reachesEnd) return false;
    const kept = this.bytes.subarray(this.at);
    const length = Math.min(Math.max(CHUNK_BYTES, kept.length), this.#blob.size - this.#next);
    const isAhead = this.#ahead?.start === this.#next && length <= CHUNK_BYTES;
    const reading = isAhead ? this.#ahead!.reading : readBytes(this.#blob, this.#next, length);
    this.#next += length;
    this.#ahead = { start: this.#next, reading: readBytes(this.#blob, this.#next, CHUNK_BYTES) };
    // A failure is reported when the chunk is asked for, which it may never be.
    this.#ahead.reading.catch(() => undefined);
    this.bytes = concatenate(kept, await reading);
    this.at = 0;
    return true;
  }

  skip(count: number): void {
    const inMemory = Math.min(count, this.bytes.length - this.at);
    this.at += inMemory;
    this.#next += count - inMemory;
  }
}
