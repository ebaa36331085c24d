import type { Gpu } from '../gpu/gpu.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { FilmPass } from './develop.ts';
import type { Film } from './film.ts';

const MAX_GROWTH = 4;

/** Remembers how many blocks of some work fit one submission, from one picture to the next. */
export class Pace {
  readonly #gpu: Gpu;
  readonly #label: string;
  readonly #first: number;
  readonly #targetMs: number;
  #blocks: number;

  /** `first` is a number of blocks that a software GPU finishes within a second. */
  constructor(gpu: Gpu, label: string, first: number, targetMs: number) {
    this.#targetMs = targetMs;
    this.#label = label;
    this.#gpu = gpu;
    this.#first = gpu.adapter.software ? first : 32 * first;
    this.#blocks = this.#first;
  }

  get blocks(): number {
    return this.#blocks;
  }

  /** For work that may have become much heavier. */
  forget(): void {
    this.#blocks = Math.min(this.#blocks, this.#first);
  }

  /** Runs the passes in turn, in as many submissions as they need. Throws the signal's reason on cancel. */
  async run(film: Film, passes: readonly FilmPass[], signal?: AbortSignal): Promise<void> {
    for (let done = 0, total = passes.length * film.blockCount; done < total;) {
      signal?.throwIfAborted();
      const [from, to] = [done, Math.min(total, done + this.#blocks)];
      await this.submit(to - from, (recorder) => {
        passes.forEach(({ kernel, bindings }, pass) => {
          film.dispatch(recorder, kernel, bindings, from - pass * film.blockCount, to - pass * film.blockCount);
        });
      });
      done = to;
    }
    signal?.throwIfAborted();
  }

  /** Submits `blocks` of the work, and resolves when the GPU has finished them. */
  async submit(blocks: number, record: (recorder: Recorder) => void): Promise<void> {
    const startMs = performance.now();
    this.#gpu.submit(this.#label, record);
    await this.#gpu.finished();
    const fitting = (blocks * this.#targetMs) / (performance.now() - startMs);
    // A short submission is mostly waiting, so one that was on time never lowers the estimate. The floor keeps a busy
    // GPU, where even an empty submission is late, from shrinking them to nothing.
    const next = fitting > blocks ? Math.max(this.#blocks, Math.min(fitting, MAX_GROWTH * blocks)) : fitting;
    this.#blocks = Math.floor(Math.max(next, this.#first / 2));
  }
}
