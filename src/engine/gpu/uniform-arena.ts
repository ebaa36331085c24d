import { BufferRange } from './bind-groups.ts';
import type { BufferHandle } from './handle.ts';
import type { ScratchPool } from './scratch-pool.ts';
import type { Layout, StructValue } from './struct-layout.ts';

const CHUNK_BYTES = 65536;
const ALIGNMENT = 256;

/** The uniforms of one submission, packed side by side and sent in one write. */
export class UniformArena {
  readonly #pool: ScratchPool;
  readonly #chunks: { buffer: BufferHandle; view: DataView<ArrayBuffer>; used: number }[] = [];

  constructor(pool: ScratchPool) {
    this.#pool = pool;
  }

  add(layout: Layout, value: StructValue): BufferRange {
    const size = Math.ceil(layout.size / ALIGNMENT) * ALIGNMENT;
    let chunk = this.#chunks.at(-1);
    if (!chunk || chunk.used + size > CHUNK_BYTES) {
      chunk = {
        buffer: this.#pool.take('uniforms', CHUNK_BYTES),
        view: new DataView(new ArrayBuffer(CHUNK_BYTES)),
        used: 0,
      };
      this.#chunks.push(chunk);
    }
    layout.write(chunk.view, chunk.used, value);
    chunk.used += size;
    return new BufferRange(chunk.buffer, chunk.used - size, size);
  }

  upload(queue: GPUQueue): void {
    for (const { buffer, view, used } of this.#chunks) queue.writeBuffer(buffer.raw, 0, view.buffer, 0, used);
  }

  release(): void {
    for (const { buffer } of this.#chunks) this.#pool.giveBack(buffer);
  }
}
