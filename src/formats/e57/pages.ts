/** An E57 file is a row of pages, each of which ends in a checksum. Its content runs on across them. */
import { createCRC32, type IHasher } from 'hash-wasm';
import { CHUNK_BYTES, concatenate, readBytes, viewOf, type Bytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { formatCount } from '../limits.ts';

export const PAGE_BYTES = 1024;
export const CONTENT_BYTES = PAGE_BYTES - 4;
const CASTAGNOLI = 0x82f63b78;

export const createPageHasher = (): Promise<IHasher> => createCRC32(CASTAGNOLI);

/** Reads the content forwards from a byte of the file, without the checksums. */
export class PageReader {
  readonly #blob: Blob;
  readonly #hasher: IHasher;
  #content: Bytes = new Uint8Array(0);
  #nextPage: number;
  /** In `#content`, or beyond it before the first read. */
  #at: number;
  #pagesAtOnce = 1;

  constructor(blob: Blob, hasher: IHasher, start: number) {
    this.#blob = blob;
    this.#hasher = hasher;
    this.#nextPage = Math.floor(start / PAGE_BYTES);
    this.#at = start % PAGE_BYTES;
  }

  async take(length: number): Promise<Bytes> {
    const missing = this.#at + length - this.#content.length;
    if (missing > 0) {
      const used = Math.min(this.#at, this.#content.length);
      this.#content = concatenate(this.#content.subarray(used), await this.#readPages(missing));
      this.#at -= used;
    }
    return this.#content.subarray(this.#at, (this.#at += length));
  }

  /** Reads further ahead each time, so that a small scan costs a small read. */
  async #readPages(neededBytes: number): Promise<Bytes> {
    const needed = Math.ceil(neededBytes / CONTENT_BYTES);
    const left = Math.floor(this.#blob.size / PAGE_BYTES) - this.#nextPage;
    if (needed > left) refuse('it is cut off, or points past its own end');
    const count = Math.min(left, Math.max(needed, this.#pagesAtOnce));
    this.#pagesAtOnce = Math.min(4 * count, CHUNK_BYTES / PAGE_BYTES);
    const pages = await readBytes(this.#blob, this.#nextPage * PAGE_BYTES, count * PAGE_BYTES);
    const view = viewOf(pages);
    for (let page = 0; page < count; page++, this.#nextPage++) {
      const [start, end] = [page * PAGE_BYTES, page * PAGE_BYTES + CONTENT_BYTES];
      const checksum = this.#hasher.init().update(pages.subarray(start, end)).digest('binary');
      if (viewOf(checksum).getUint32(0) !== view.getUint32(end))
        refuse(`it is damaged: the checksum of page ${formatCount(this.#nextPage + 1)} is wrong`);
      pages.copyWithin(page * CONTENT_BYTES, start, end);
    }
    return pages.subarray(0, count * CONTENT_BYTES);
  }
}
