import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { GpuSplatPage, GpuSplats } from '../splats/gpu-splats.ts';

/** The buffers behind a changed version of some splats: copies of what changes, and references to the rest. */
export class PageCopies {
  readonly #gpu: Gpu;
  readonly #owner: string;
  readonly #held = new HandleGroup();
  readonly #own = new Set<BufferHandle>();
  readonly #spare: BufferHandle[];

  /** The copies of `spare` are written over where their sizes suit. It must be released before this is used again. */
  constructor(gpu: Gpu, owner: string, spare?: PageCopies) {
    this.#gpu = gpu;
    this.#owner = owner;
    this.#spare = spare ? [...spare.#own] : [];
  }

  /** Of arbitrary content. */
  blank(size: number): BufferHandle {
    const at = this.#spare.findIndex((buffer) => buffer.size === size);
    const buffer =
      at >= 0
        ? this.#spare.splice(at, 1)[0].retain()
        : this.#gpu.memory.createBuffer({ label: 'changed splats', owner: this.#owner, size });
    this.#own.add(buffer);
    return this.#held.add(buffer);
  }

  /** A buffer with this content that may be written: itself if it is a copy already. */
  own(recorder: Recorder, buffer: BufferHandle): BufferHandle {
    if (this.#own.has(buffer)) return buffer;
    const copy = this.blank(buffer.size);
    recorder.copy(buffer, copy, buffer.size);
    return copy;
  }

  /** Keeps all of a page's buffers alive, whatever becomes of the originals. */
  keep(page: GpuSplatPage): GpuSplatPage {
    for (const buffer of [page.storedCenters, page.storedShapes, page.storedSh]) this.#held.add(buffer.retain());
    return page;
  }

  release(): void {
    this.#held.release();
  }
}

/** Keeps these splats alive for work that waits between its steps, while edits replace them. */
export function holdSplats(gpu: Gpu, sets: readonly GpuSplats[]): PageCopies {
  const held = new PageCopies(gpu, 'splat editing');
  for (const page of sets.flatMap((set) => set.pages)) held.keep(page);
  return held;
}
