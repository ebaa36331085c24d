import type { BufferHandle } from './handle.ts';
import type { GpuMemory } from './memory.ts';

/** Four sizes per doubling, so that a request that drifts from frame to frame keeps finding its buffer. */
function sizeClass(size: number): number {
  const step = 2 ** Math.max(8, Math.floor(Math.log2(size)) - 2);
  return Math.ceil(size / step) * step;
}

/**
 * Short-lived buffers of one usage, reused. The queue runs in order, so a buffer may be lent again as soon as the
 * commands that use it have been recorded, without waiting for the GPU.
 */
export class ScratchPool {
  readonly #memory: GpuMemory;
  readonly #owner: string;
  readonly #usage: GPUBufferUsageFlags;
  /** By size, then by age: the same requests in the same order get the same buffers, so bind groups stay cached. */
  #idle: BufferHandle[] = [];

  constructor(memory: GpuMemory, owner: string, usage: GPUBufferUsageFlags) {
    this.#memory = memory;
    this.#owner = owner;
    this.#usage = usage;
    memory.addPool(this);
  }

  /** At least `size` bytes, holding whatever its last user left. */
  take(label: string, size: number): BufferHandle {
    if (this.#idle.some((buffer) => buffer.refusal)) this.trim();
    const rounded = size > 0 ? Math.max(size, Math.min(sizeClass(size), this.#memory.maxBindingSize)) : size;
    const index = this.#idle.findIndex(
      (buffer) => buffer.size >= rounded && buffer.size <= this.#memory.scratchSlack * rounded,
    );
    if (index >= 0) return this.#idle.splice(index, 1)[0];
    return this.#memory.createBuffer({ label, owner: this.#owner, size: rounded, usage: this.#usage });
  }

  giveBack(buffer: BufferHandle): void {
    this.#idle.push(buffer);
    this.#idle.sort((a, b) => a.size - b.size || a.id - b.id);
  }

  get idle(): readonly BufferHandle[] {
    return this.#idle;
  }

  trim(): void {
    for (const buffer of this.#idle) buffer.release();
    this.#idle = [];
  }
}
