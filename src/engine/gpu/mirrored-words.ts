import type { Gpu } from './gpu.ts';
import type { BufferHandle } from './handle.ts';
import type { Ownership } from './memory.ts';

/** A storage buffer with a copy on the CPU. The copy is edited in place, and only the stretch that changed is uploaded. */
export class MirroredWords {
  words: Uint32Array<ArrayBuffer> = new Uint32Array();
  /** The same memory as `words`. */
  floats: Float32Array<ArrayBuffer> = new Float32Array();
  readonly #gpu: Gpu;
  readonly #ownership: Ownership;
  #buffer: BufferHandle | undefined;
  #first = Infinity;
  #end = 0;

  constructor(gpu: Gpu, ownership: Ownership) {
    this.#gpu = gpu;
    this.#ownership = ownership;
  }

  /** To one word or more. It returns whether the content was kept, which it is if the length stays. */
  resize(wordCount: number): boolean {
    if (this.#buffer && !this.#buffer.refusal && wordCount === this.words.length) return true;
    this.release();
    this.#buffer = this.#gpu.memory.createBuffer({ ...this.#ownership, size: 4 * wordCount });
    this.words = new Uint32Array(wordCount);
    this.floats = new Float32Array(this.words.buffer);
    return false;
  }

  /** Notes that the words from `first` up to `end` have changed. */
  touch(first: number, end: number): void {
    this.#first = Math.min(this.#first, first);
    this.#end = Math.max(this.#end, end);
  }

  flush(): BufferHandle {
    const [buffer, first, end] = [this.#buffer!, this.#first, this.#end];
    if (first < end) this.#gpu.device.queue.writeBuffer(buffer.raw, 4 * first, this.words, first, end - first);
    [this.#first, this.#end] = [Infinity, 0];
    return buffer;
  }

  release(): void {
    this.#buffer?.release();
    this.#buffer = undefined;
    [this.words, this.floats, this.#first, this.#end] = [new Uint32Array(), new Float32Array(), Infinity, 0];
  }
}
