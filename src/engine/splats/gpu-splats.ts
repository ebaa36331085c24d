import type { Bounds } from '../../geometry/bounds.ts';
import type { ShDegree, Splats } from '../../geometry/splats.ts';
import type { Vec3 } from '../../geometry/vec3.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { PacedUploads } from '../gpu/paced-uploads.ts';

export interface GpuSplatPage {
  readonly count: number;
  readonly storedCenters: BufferHandle;
  readonly storedShapes: BufferHandle;
  readonly storedSh: BufferHandle;
}

/** One set of splats at rest on the GPU. */
export class GpuSplats {
  readonly pages: readonly GpuSplatPage[];
  readonly shDegree: ShDegree;
  readonly hasPalette: boolean;
  readonly antialiased: boolean;
  readonly origin: Vec3;
  readonly coreBounds: Bounds;
  readonly #buffers = new HandleGroup();

  /** It can be drawn once `uploads` have finished. */
  constructor(uploads: PacedUploads, splats: Splats) {
    this.shDegree = splats.shDegree;
    this.hasPalette = splats.hasPalette;
    this.antialiased = splats.antialiased ?? false;
    this.origin = splats.origin;
    this.coreBounds = splats.coreBounds;
    const upload = (label: string, data: ArrayBufferView<ArrayBuffer>): BufferHandle =>
      this.#buffers.add(uploads.add({ label, owner: 'splats' }, data));
    try {
      let palette: BufferHandle | undefined;
      this.pages = splats.pages.map(({ count, centers, shapes, sh }) => ({
        count,
        storedCenters: upload('splat centres', centers),
        storedShapes: upload('splat shapes', shapes),
        storedSh: splats.hasPalette ? (palette ??= upload('SH palette', sh)) : upload('splat SH', sh),
      }));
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
