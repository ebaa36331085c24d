import type { Matcher } from '../../geometry/compare/icp.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { pointRadius } from '../../geometry/points/point-radius.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { nextSliceSize, submitSliced } from '../gpu/slices.ts';
import { SurfaceSearch } from './surface-search.ts';

/** Normals that point outwards: one for each point of the reference, or for each of `positions`, of which the nearest counts. */
export interface Outsides {
  readonly normals: Float32Array<ArrayBuffer>;
  readonly positions?: Float32Array<ArrayBuffer>;
}

/** As in `shaders/compare/stored.wesl`. */
const THREADS = 64;
const FIRST_SLICE = 8192;
/** Keeps every buffer below the smallest binding. */
const MOST_AT_ONCE = 2 ** 22;
/** In radii of the discs that would close the cloud up. It holds about 16 points. */
const NEIGHBOURHOOD = 3.2;
const FARTHEST = 3e38;

function dispatchSlice(recorder: Recorder, kernel: Kernel, bindings: Bindings, first: number, count: number): void {
  recorder.dispatch(kernel, { ...bindings, workSlice: { first, count } }, Math.ceil(count / THREADS));
}

/** The surface that others are aligned to and measured against: triangles, or points if it has no indices. */
export class Reference {
  readonly #gpu: Gpu;
  readonly #search: SurfaceSearch;
  readonly #handles: HandleGroup;
  readonly #bindings: Bindings;
  readonly #pointCount: number;
  /** Kept from one call to the next, since ICP makes dozens. */
  #sliceSize = FIRST_SLICE;

  private constructor(gpu: Gpu, search: SurfaceSearch, handles: HandleGroup, pointCount: number) {
    const planes = { label: 'planes of points', owner: 'compare', size: 16 * Math.max(1, pointCount) };
    this.#gpu = gpu;
    this.#search = search;
    this.#handles = handles;
    this.#bindings = { ...search.bindings, surfacePlanes: handles.add(gpu.memory.createBuffer(planes)) };
    this.#pointCount = pointCount;
  }

  static async build(gpu: Gpu, surface: TriangleMesh, control: WorkControl = {}): Promise<Reference> {
    const handles = new HandleGroup();
    try {
      const search = handles.add(await SurfaceSearch.build(gpu, surface));
      const pointCount = surface.indices.length > 0 ? 0 : surface.positions.length / 3;
      const reference = new Reference(gpu, search, handles, pointCount);
      if (pointCount > 0) {
        const usualRadius = Math.min(1e15, NEIGHBOURHOOD * pointRadius([surface]));
        await reference.#forEachPoint(await search.compile('planes', 'fit'), { usualRadius }, control);
      }
      return reference;
    } catch (error) {
      handles.release();
      throw error;
    }
  }

  /** Tells a reference of points which side is its outside. Until then, the signs of its deviations mean nothing. */
  async orient({ normals, positions }: Outsides, control: WorkControl = {}): Promise<void> {
    if (normals.length === 0) return;
    const handles = new HandleGroup();
    try {
      const guide =
        positions && handles.add(await SurfaceSearch.build(this.#gpu, { positions, indices: new Uint32Array(0) }));
      const outwardNormals = handles.add(this.#gpu.memory.upload({ label: 'outsides', owner: 'compare' }, normals));
      const kernel = await (guide ?? this.#search).compile('planes', 'orient', { GUIDED: !!guide });
      const { surfacePositions } = this.#bindings;
      await this.#forEachPoint(kernel, { ...guide?.bindings, surfacePositions, outwardNormals }, control);
    } finally {
      handles.release();
    }
  }

  readonly match: Matcher = (samples, poses, reach) => this.#query('findMatches', 4, samples, poses, reach);

  /** The distance from each point, once it is put through `pose`, to the nearest place of the reference. Inside, it is negative. */
  async deviations(
    points: Float32Array<ArrayBuffer>,
    pose: Mat4,
    { signal, onProgress }: WorkControl = {},
  ): Promise<Float32Array<ArrayBuffer>> {
    const all = new Float32Array(points.length / 3);
    // Without a reach, each search takes longer than those of ICP.
    this.#sliceSize = FIRST_SLICE;
    for (let first = 0; first < all.length; first += MOST_AT_ONCE) {
      const some = points.subarray(3 * first, 3 * (first + MOST_AT_ONCE));
      const control = {
        signal,
        onProgress: (share: number) => onProgress?.((first + (share * some.length) / 3) / all.length),
      };
      all.set(await this.#query('findDeviations', 1, some, [pose], FARTHEST, control), first);
    }
    return all;
  }

  release(): void {
    this.#handles.release();
  }

  #forEachPoint(kernel: Kernel, bindings: Bindings, control: WorkControl): Promise<void> {
    const work = { ...control, label: 'planes of points', total: this.#pointCount, firstSlice: FIRST_SLICE };
    return submitSliced(this.#gpu, work, (recorder, first, count) =>
      dispatchSlice(recorder, kernel, { ...this.#bindings, ...bindings }, first, count),
    );
  }

  /** Runs an entry of `shaders/compare/nearest.wesl`, which gives `width` numbers for each sample in each pose. */
  async #query(
    entry: string,
    width: number,
    samples: Float32Array<ArrayBuffer>,
    poses: readonly Mat4[],
    reach: number,
    { signal, onProgress }: WorkControl = {},
  ): Promise<Float32Array<ArrayBuffer>> {
    const [gpu, handles] = [this.#gpu, new HandleGroup()];
    const kernel = await this.#search.compile('nearest', entry);
    const sampleCount = samples.length / 3;
    const total = sampleCount * poses.length;
    const answers = new Float32Array(width * total);
    try {
      const owner = 'compare';
      const output = handles.add(gpu.memory.createBuffer({ label: 'nearest places', owner, size: answers.byteLength }));
      const bindings = {
        ...this.#bindings,
        search: { sampleCount, reach },
        samples: handles.add(gpu.memory.upload({ label: 'samples', owner }, samples)),
        poses: handles.add(gpu.memory.upload({ label: 'poses', owner }, Float32Array.from(poses.flat()))),
        matches: output,
        deviations: output,
      };
      for (let first = 0; first < total;) {
        signal?.throwIfAborted();
        const [count, start] = [Math.min(this.#sliceSize, total - first), performance.now()];
        const bytes = await gpu.submit('nearest places', (recorder) => {
          dispatchSlice(recorder, kernel, bindings, first, count);
          return recorder.read(output, 4 * width * count, 4 * width * first);
        });
        answers.set(new Float32Array(bytes), width * first);
        if (count === this.#sliceSize)
          this.#sliceSize = Math.max(FIRST_SLICE / 4, nextSliceSize(count, performance.now() - start));
        first += count;
        onProgress?.(first / total);
      }
      return answers;
    } finally {
      handles.release();
    }
  }
}
