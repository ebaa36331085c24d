/** Matches the descriptors of pairs of photos: mutual nearest neighbours that pass Lowe's ratio test both ways. */
import { DESCRIPTOR_BYTES, type PairMatches, type PhotoPair } from '../../geometry/captures/features.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { nextSliceSize } from '../gpu/slices.ts';
import { DESCRIPTOR_LENGTH } from './sift.ts';

export const MAX_RATIO = 0.8;
const MAX_PAIRS = 64;
const POOL_BYTES = 128 * 2 ** 20;
const REJECTED = 0xffffffff;

export type MatchKernels = Readonly<Record<'propose' | 'confirm', Kernel>>;

export async function prepareMatching(gpu: Gpu): Promise<MatchKernels> {
  const constants = { MAX_PAIRS, MAX_RATIO, DESCRIPTOR_LENGTH: `${DESCRIPTOR_LENGTH}f` };
  const [propose, confirm] = await Promise.all(
    ['propose', 'confirm'].map((entry) => gpu.kernels.compute({ name: 'poses/match', entry, constants })),
  );
  return { propose, confirm };
}

/** The GPU holds the descriptors of the photos that were used last, so its memory does not grow with the capture. */
export class Matcher {
  readonly #gpu: Gpu;
  readonly #kernels: MatchKernels;
  readonly #descriptors: readonly Uint8Array<ArrayBuffer>[];
  /** The descriptors that a slot of the pool has room for. */
  readonly #stride: number;
  readonly #slots: number;
  readonly #pool: BufferHandle;
  /** In the order of their last use. */
  readonly #slotFromPhoto = new Map<number, number>();
  #batchSize = 1;

  constructor(
    gpu: Gpu,
    kernels: MatchKernels,
    descriptors: readonly Uint8Array<ArrayBuffer>[],
    poolBytes: number = POOL_BYTES,
  ) {
    const slotBytes = Math.max(DESCRIPTOR_BYTES, ...descriptors.map(({ length }) => length));
    this.#gpu = gpu;
    this.#kernels = kernels;
    this.#descriptors = descriptors;
    this.#stride = slotBytes / DESCRIPTOR_BYTES;
    this.#slots = Math.min(2 * descriptors.length, Math.floor(poolBytes / slotBytes));
    this.#pool = gpu.memory.createBuffer({ label: 'descriptors', owner: 'poses', size: this.#slots * slotBytes });
  }

  /** Yields the pairs' matches in order, a submission's worth at a time. */
  async *match(pairs: readonly PhotoPair[], signal?: AbortSignal): AsyncGenerator<PairMatches[]> {
    for (let first = 0; first < pairs.length;) {
      signal?.throwIfAborted();
      const batch = pairs.slice(first, first + Math.min(this.#batchSize, MAX_PAIRS, this.#slots >> 1));
      const startMs = performance.now();
      const matched = await this.#matchBatch(batch);
      this.#batchSize = nextSliceSize(batch.length, performance.now() - startMs);
      first += batch.length;
      yield matched;
    }
  }

  release(): void {
    this.#pool.release();
  }

  /** The photo's first descriptor in the pool, and their count. */
  #load(photo: number): [first: number, count: number] {
    const descriptors = this.#descriptors[photo];
    let slot = this.#slotFromPhoto.get(photo);
    if (slot === undefined) {
      slot = this.#slotFromPhoto.size;
      if (slot === this.#slots) {
        const [[stalest, freed]] = this.#slotFromPhoto;
        this.#slotFromPhoto.delete(stalest);
        slot = freed;
      }
      this.#gpu.device.queue.writeBuffer(this.#pool.raw, slot * this.#stride * DESCRIPTOR_BYTES, descriptors);
    }
    this.#slotFromPhoto.delete(photo);
    this.#slotFromPhoto.set(photo, slot);
    return [slot * this.#stride, descriptors.length / DESCRIPTOR_BYTES];
  }

  async #matchBatch(pairs: readonly PhotoPair[]): Promise<PairMatches[]> {
    const stride = this.#stride;
    const batch = { stride, pairs: pairs.map((pair) => pair.flatMap((photo) => this.#load(photo))) };
    const [countBytes, matchBytes] = await Promise.all(
      this.#gpu.submit('match', (recorder) => {
        const counts = recorder.scratch('match counts', 4 * pairs.length);
        const matches = recorder.scratch('matches', 4 * stride * pairs.length);
        const bindings = { descriptorPool: this.#pool, batch, counts, matches };
        recorder.clear(counts);
        recorder.dispatch(this.#kernels.propose, bindings, [Math.ceil(stride / 64), pairs.length]);
        recorder.dispatch(this.#kernels.confirm, bindings, [Math.ceil(stride / 64), pairs.length]);
        return [recorder.read(counts, 4 * pairs.length), recorder.read(matches, 4 * stride * pairs.length)];
      }),
    );
    const counts = new Uint32Array(countBytes);
    return pairs.map((pair, i) => {
      const proposed = new Uint32Array(matchBytes, 4 * stride * i, counts[i]).sort();
      return { pair, matches: proposed.slice(0, proposed.findLastIndex((match) => match !== REJECTED) + 1) };
    });
  }
}
