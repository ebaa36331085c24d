import { CHUNK_BYTES, type Bytes } from '../bytes/read.ts';

/** Gathers bytes into blobs of a few megabytes, which a browser may keep on disk. Each blob costs it about a millisecond. */
export class BlobSink {
  size = 0;
  readonly #parts: BlobPart[] = [];
  #pending: Bytes[] = [];
  #pendingBytes = 0;

  add(piece: Bytes | Blob): void {
    this.size += piece instanceof Blob ? piece.size : piece.length;
    if (piece instanceof Blob) return void this.#parts.push(...this.#takePending(), piece);
    this.#pending.push(piece);
    this.#pendingBytes += piece.length;
    if (this.#pendingBytes >= CHUNK_BYTES) this.#parts.push(new Blob(this.#takePending()));
  }

  finish(type?: string): Blob {
    return new Blob([...this.#parts, ...this.#takePending()], { type });
  }

  #takePending(): Bytes[] {
    const pending = this.#pending;
    [this.#pending, this.#pendingBytes] = [[], 0];
    return pending;
  }
}
