import * as masks from '../../geometry/splats/mask.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { SELECT_MODES, type SelectMode } from '../../geometry/splats/select-mode.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { GpuSplats } from '../splats/gpu-splats.ts';
import { PageCopies } from './page-copies.ts';
import { countOf, maskBytes, pagesOf, workgroupsFor } from './pages.ts';

/** How selected splats show. */
export type Paint = {
  /** In display space. The last is how much of it covers a splat's own colour. */
  readonly tint: readonly [number, number, number, number];
  /** Their opacity is kept between these. */
  readonly opacities: readonly [number, number];
};

export interface Marks {
  readonly selection?: masks.Mask;
  readonly locked?: masks.Mask;
  /** How the bits in `draft` join the selection. */
  readonly mode: SelectMode;
}

export const preparePaint = (gpu: Gpu): Promise<Kernel> => gpu.kernels.compute({ name: 'select/paint' });

/** A copy of a node's splats in which the selection and the locks show, so that drawing needs to know of neither. */
export class PaintedSplats {
  readonly sets: readonly GpuSplats[];
  /** A mask of the splats that a stroke in progress has met. It starts empty. */
  readonly draft: BufferHandle;
  readonly #gpu: Gpu;
  readonly #sources: readonly GpuSplats[];
  readonly #paint: Paint;
  readonly #copies: PageCopies;
  readonly #buffers: Readonly<Record<'selection' | 'locks' | 'looks', BufferHandle>>;
  readonly #uploaded = new Map<BufferHandle, masks.Mask>();
  readonly #nothing: masks.Mask;

  /** It takes over what it can of the memory of `spare`, which is then only fit to be released. */
  constructor(gpu: Gpu, recorder: Recorder, sources: readonly GpuSplats[], paint: Paint, spare?: PaintedSplats) {
    const copies = new PageCopies(gpu, 'splat editing', spare && spare.#copies);
    [this.#gpu, this.#sources, this.#paint, this.#copies] = [gpu, sources, paint, copies];
    this.#nothing = masks.empty(countOf(sources));
    try {
      const size = maskBytes(countOf(sources));
      this.draft = copies.blank(size);
      this.#buffers = { selection: copies.blank(size), locks: copies.blank(size), looks: copies.blank(2 * size) };
      for (const buffer of [this.draft, this.#buffers.looks]) recorder.clear(buffer);
      this.sets = sources.map((set) =>
        set.withPages(
          set.pages.map((page) => ({
            ...copies.keep(page),
            storedCenters: copies.own(recorder, page.storedCenters),
            storedShapes: copies.own(recorder, page.storedShapes),
          })),
        ),
      );
    } catch (error) {
      copies.release();
      throw error;
    }
  }

  /** At most once in a submission. */
  update(recorder: Recorder, kernel: Kernel, { selection, locked, mode }: Marks): void {
    this.#upload(this.#buffers.selection, selection);
    this.#upload(this.#buffers.locks, locked);
    const painted = this.sets.flatMap((set) => set.pages);
    pagesOf({ sets: this.#sources, worldFromModel: mat4.IDENTITY }).forEach(({ stored, page }, index) => {
      const bindings = {
        ...stored,
        ...this.#buffers,
        draft: this.draft,
        painting: { ...this.#paint, page, mode: SELECT_MODES.indexOf(mode) },
        paintedCenters: painted[index].storedCenters,
        paintedShapes: painted[index].storedShapes,
      };
      recorder.dispatch(kernel, bindings, workgroupsFor(page.count));
    });
  }

  release(): void {
    this.#copies.release();
  }

  #upload(buffer: BufferHandle, mask: masks.Mask = this.#nothing): void {
    if (this.#uploaded.get(buffer) !== mask) this.#gpu.device.queue.writeBuffer(buffer.raw, 0, mask.words);
    this.#uploaded.set(buffer, mask);
  }
}
