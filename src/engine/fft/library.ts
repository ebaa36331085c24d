/** The package export `tessera/fft`: the FFT on a caller's own device and buffers. */
import { summarizeAdapter } from '../gpu/device.ts';
import { Gpu } from '../gpu/gpu.ts';
import { FftCache } from './cache.ts';
import { Fft } from './fft.ts';
import { libraryPlan } from './library-plan.ts';
import type { FftPlan } from './library-types.ts';
import type { FftProblem } from './problem.ts';
import { tuneFft } from './tune.ts';

export { FftError, type FftFault } from './errors.ts';
export type { FftPlan, FftRunArguments } from './library-types.ts';
export type { FftLayout, FftProblem } from './problem.ts';

/** Makes plans for one device, which share their compiled kernels. */
export class FftPlanner {
  readonly #gpu: Gpu;
  readonly #cache: FftCache;

  /** `cache` is what `serializeCache` returned on an earlier visit. Whatever is stale or damaged in it is ignored. */
  constructor(device: GPUDevice, { cache }: { readonly cache?: string | null } = {}) {
    this.#cache = new FftCache(summarizeAdapter(device).name, cache);
    this.#gpu = new Gpu(device, { budget: Infinity, tuningStore: this.#cache });
  }

  /** How many entries of the given cache were taken, and how many were not. */
  get cacheCounts(): { readonly restored: number; readonly ignored: number } {
    return { ...this.#cache.counts };
  }

  /**
   * Generates and compiles a transform, or rejects with an `FftError`. With `tune`, it first times several radices and
   * workgroup shapes, unless the cache knows the fastest.
   */
  async plan(problem: FftProblem, { tune = false }: { readonly tune?: boolean } = {}): Promise<FftPlan> {
    if (tune) await tuneFft(this.#gpu, problem).finally(() => this.#gpu.memory.trim());
    let cached = true;
    const fft = await Fft.prepare(this.#gpu, problem, {
      sourceOf: (pass) => {
        const source = this.#cache.sourceOf(pass);
        cached &&= source.cached;
        return source;
      },
    });
    return libraryPlan(this.#gpu, fft, cached);
  }

  /** The generated source and the tuner's choices so far, as text to keep. */
  serializeCache(): string {
    return this.#cache.serialize();
  }
}
