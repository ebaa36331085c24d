import type { BufferHandle } from '../gpu/handle.ts';
import type { GpuMemory } from '../gpu/memory.ts';

export const OWNER = 'bvh';

/** Larger buffers are not worth keeping idle: the build that needs them dwarfs the cost of allocating them. */
const KEPT_BYTES = 2 ** 20;

/** Working buffers, grown and reused from build to build. Unlike a recorder's scratch, they outlive a submission. */
export class BuildScratch {
  readonly #memory: GpuMemory;
  readonly #buffers = new Map<string, BufferHandle>();

  constructor(memory: GpuMemory) {
    this.#memory = memory;
  }

  /** At least `size` bytes of arbitrary content, until the next request with this label. */
  get(label: string, size: number): BufferHandle {
    const held = this.#buffers.get(label);
    if (held && held.size >= size) return held;
    this.#free(label);
    const buffer = this.#memory.createBuffer({ label, owner: OWNER, size });
    this.#buffers.set(label, buffer);
    return buffer;
  }

  trim(): void {
    for (const [label, { size }] of this.#buffers) if (size > KEPT_BYTES) this.#free(label);
  }

  release(): void {
    for (const label of this.#buffers.keys()) this.#free(label);
  }

  #free(label: string): void {
    this.#buffers.get(label)?.release();
    this.#buffers.delete(label);
  }
}
