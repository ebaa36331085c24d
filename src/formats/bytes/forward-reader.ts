import { refuse } from '../format-error.ts';
import { CHUNK_BYTES, readBytes } from './read.ts';

/** Node streams a file in small pieces, more slowly than it reads slices. */
const PREFERS_STREAMS = !(globalThis.process as NodeJS.Process | undefined)?.versions?.node;

/** A stream's pieces are small, so that the browser fetches the next while one is parsed, still in the cache. */
export const PIECE_BYTES = PREFERS_STREAMS ? 512 << 10 : CHUNK_BYTES;

function streamFrom(blob: Blob, start: number): ReadableStreamBYOBReader | undefined {
  if (!PREFERS_STREAMS || blob.size - start <= PIECE_BYTES) return undefined;
  try {
    return blob.slice(start).stream().getReader({ mode: 'byob' });
  } catch {
    // Not every browser's blobs are byte streams.
    return undefined;
  }
}

/**
 * Reads a blob into a buffer that is used over and over. In a browser, one stream is several times faster than a slice
 * for each piece, which costs a trip to another process and fresh memory.
 */
export class ForwardReader {
  readonly #blob: Blob;
  #stream: ReadableStreamBYOBReader | undefined;
  /** The place in the blob that the stream has reached. */
  #reached = -1;

  constructor(blob: Blob) {
    this.#blob = blob;
  }

  /** Fills `target` from the blob's byte `start` on. Its buffer may be detached; the one returned takes its place. */
  async fill(target: Uint8Array<ArrayBuffer>, start: number): Promise<ArrayBuffer> {
    if (start !== this.#reached) {
      this.#stream?.cancel().catch(() => undefined);
      this.#stream = streamFrom(this.#blob, start);
    }
    this.#reached = start + target.length;
    if (!this.#stream) {
      target.set(await readBytes(this.#blob, start, target.length));
      return target.buffer;
    }
    let { buffer } = target;
    for (let at = target.byteOffset, end = at + target.length; at < end;) {
      const { value, done } = await this.#stream.read(new Uint8Array(buffer, at, end - at));
      if (done) refuse('it became shorter while it was read');
      buffer = value.buffer;
      at += value.length;
    }
    return buffer;
  }
}
