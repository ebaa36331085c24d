import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { ScratchPool } from '../gpu/scratch-pool.ts';

export const OWNER = 'bvh';

const pools = new WeakMap<Gpu, ScratchPool>();

/**
 * The working buffers of one build or refit, on loan from a pool that all of a device's trees share. Unlike a recorder's
 * scratch, they outlive a submission.
 */
export class BuildScratch {
  readonly #gpu: Gpu;
  readonly #pool: ScratchPool;
  readonly #taken: BufferHandle[] = [];

  constructor(gpu: Gpu) {
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    this.#gpu = gpu;
    this.#pool = pools.get(gpu) ?? new ScratchPool(gpu.memory, OWNER, STORAGE | COPY_SRC | COPY_DST);
    pools.set(gpu, this.#pool);
  }

  /** At least `size` bytes of arbitrary content. */
  take(label: string, size: number): BufferHandle {
    const buffer = this.#pool.take(label, size);
    this.#taken.push(buffer);
    return buffer;
  }

  filled(label: string, data: ArrayBufferView<ArrayBuffer>): BufferHandle {
    const buffer = this.take(label, data.byteLength);
    this.#gpu.device.queue.writeBuffer(buffer.raw, 0, data);
    return buffer;
  }

  /** Everything that uses them must have been submitted. */
  release(largestKept = Infinity): void {
    for (const buffer of this.#taken.splice(0)) {
      if (buffer.size <= largestKept) this.#pool.giveBack(buffer);
      else buffer.release();
    }
  }
}

export async function withScratch<Result>(
  gpu: Gpu,
  work: (scratch: BuildScratch) => Promise<Result>,
  largestKept?: number,
): Promise<Result> {
  const scratch = new BuildScratch(gpu);
  try {
    return await work(scratch);
  } finally {
    scratch.release(largestKept);
  }
}
