import { ForwardReader, PIECE_BYTES } from './forward-reader.ts';
import { checkOnePiece, type Bytes } from './read.ts';

/** The part of a file that is in memory. Parsers work through `bytes` without waiting, then ask for more. */
export class ByteWindow {
  bytes: Bytes = new Uint8Array(0);
  /** The next byte to parse. */
  at = 0;
  readonly #blob: Blob;
  readonly #reader: ForwardReader;
  /** The place in the file just past `bytes`. */
  #next: number;

  constructor(blob: Blob, start = 0) {
    this.#blob = blob;
    this.#reader = new ForwardReader(blob);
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

  /**
   * Keeps what lies from `at` on and at least doubles it, so that even a huge record is parsed in linear time. Views of
   * the old `bytes` are no longer valid.
   */
  async readMore(): Promise<boolean> {
    if (this.reachesEnd) return false;
    const kept = this.bytes.subarray(this.at);
    const keptLength = kept.length;
    const length = Math.min(Math.max(PIECE_BYTES, keptLength), this.#blob.size - this.#next);
    const needed = keptLength + length;
    checkOnePiece(needed);
    const buffer = needed <= kept.buffer.byteLength ? kept.buffer : new ArrayBuffer(needed + (length >> 3));
    new Uint8Array(buffer).set(kept);
    this.bytes = new Uint8Array(
      await this.#reader.fill(new Uint8Array(buffer, keptLength, length), this.#next),
      0,
      needed,
    );
    this.#next += length;
    this.at = 0;
    return true;
  }

  skip(count: number): void {
    const inMemory = Math.min(count, this.bytes.length - this.at);
    this.at += inMemory;
    this.#next += count - inMemory;
  }
}
