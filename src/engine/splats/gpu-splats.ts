import type { Bounds } from '../../geometry/maths/bounds.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import { halvesPerRow } from '../../geometry/splats/pack-splats.ts';
import type { ShDegree, SplatPage, Splats } from '../../geometry/splats/splats.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { PacedUploads } from '../gpu/paced-uploads.ts';

/** Consecutive splats of a page. */
export type SplatRange = {
  readonly first: number;
  readonly count: number;
  /** A factor of their opacity. */
  readonly weight: number;
};

export interface GpuSplatPage {
  readonly count: number;
  /** Only these are drawn, and `count` is their sum. Nothing but the rasteriser can read such a page. */
  readonly ranges?: readonly SplatRange[];
  readonly storedCenters: BufferHandle;
  readonly storedShapes: BufferHandle;
  /** Where the page's SH is coded, these half floats are uploaded when first asked for, and take the code's place. */
  readonly storedSh: BufferHandle;
}

interface CodedSh {
  readonly buffer: BufferHandle;
  readonly rows: number;
}

/** One array of SH on the GPU, in one form at a time. */
class ShStore {
  coded: CodedSh | undefined;
  readonly #uploadHalves: () => BufferHandle;
  #halves: BufferHandle | undefined;

  constructor(gpu: Gpu, uploads: PacedUploads, { sh, codedSh }: SplatPage, degree: ShDegree) {
    const request = { label: 'splat SH', owner: 'splats' };
    this.#uploadHalves = () => gpu.memory.upload(request, sh);
    if (codedSh) this.coded = { buffer: uploads.add(request, codedSh), rows: sh.length / halvesPerRow(degree) };
    else this.#halves = uploads.add(request, sh);
  }

  get halves(): BufferHandle {
    if (this.coded) {
      this.#halves = this.#uploadHalves();
      this.coded.buffer.release();
      this.coded = undefined;
    }
    return this.#halves!;
  }

  release(): void {
    // From here on, `halves` is a released handle, whose use is an error.
    this.#halves ??= this.coded!.buffer;
    this.coded = undefined;
    this.#halves.release();
  }
}

/** Not a field of the page, since an edit copies those and may then change the SH. */
const shStores = new WeakMap<GpuSplatPage, ShStore>();

/** The smaller form that viewing reads, for as long as nothing else has needed the page's `storedSh`. */
export const codedShOf = (page: GpuSplatPage): CodedSh | undefined => shStores.get(page)?.coded;

/** One set of splats at rest on the GPU. */
export class GpuSplats {
  readonly pages: readonly GpuSplatPage[];
  readonly shDegree: ShDegree;
  readonly hasPalette: boolean;
  readonly antialiased: boolean;
  readonly hasCores: boolean;
  readonly origin: Vec3;
  readonly coreBounds: Bounds;
  readonly part: PartId | undefined;
  readonly #buffers = new HandleGroup();

  /** It can be drawn once `uploads` have finished. */
  constructor(gpu: Gpu, uploads: PacedUploads, splats: Splats) {
    this.shDegree = splats.shDegree;
    this.hasPalette = splats.hasPalette;
    this.antialiased = splats.antialiased ?? false;
    this.hasCores = splats.hasCores ?? false;
    this.part = splats.part;
    this.origin = splats.origin;
    this.coreBounds = splats.coreBounds;
    const upload = (label: string, data: ArrayBufferView<ArrayBuffer>): BufferHandle =>
      this.#buffers.add(uploads.add({ label, owner: 'splats' }, data));
    try {
      let palette: ShStore | undefined;
      this.pages = splats.pages.map((source) => {
        const sh = palette ?? this.#buffers.add(new ShStore(gpu, uploads, source, splats.shDegree));
        if (splats.hasPalette) palette = sh;
        const page = {
          count: source.count,
          storedCenters: upload('splat centres', source.centers),
          storedShapes: upload('splat shapes', source.shapes),
          get storedSh(): BufferHandle {
            return sh.halves;
          },
        };
        shStores.set(page, sh);
        return page;
      });
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** Places in the pages, those of dropped splats included. */
  get slotCount(): number {
    return this.pages.reduce((sum, page) => sum + page.count, 0);
  }

  /** The same set in other pages, as an edit leaves it. The result owns nothing, and is never released. */
  withPages(pages: readonly GpuSplatPage[], hasPalette: boolean = this.hasPalette): GpuSplats {
    return Object.create(this, { pages: { value: pages }, hasPalette: { value: hasPalette } }) as GpuSplats;
  }

  release(): void {
    this.#buffers.release();
  }
}
