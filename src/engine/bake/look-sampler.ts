import { brightestGlow, LOOK, materialsInUse, PROBE_FLOATS } from '../../geometry/looks/appearance.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { WORKGROUP_SIZE } from '../bvh/build-steps.ts';
import { linearPart } from '../bvh/placement.ts';
import { SceneBvh } from '../bvh/scene-bvh.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { nextSliceSize } from '../gpu/slices.ts';
import { entryKernels, forEach } from '../mesh/work.ts';
import { MeshChunks } from '../raster/mesh-chunks.ts';
import type { Workspace } from '../remesh/workspace.ts';

/** Some of the probes, from `first` on. */
export interface Batch {
  readonly first: number;
  readonly count: number;
}

/** Places at which to take the look of the nearest surface. Lengths are in the model's units. */
export interface Sampling {
  readonly total: number;
  /** What the probes' positions are relative to. */
  readonly origin: Vec3;
  /** Between neighbouring probes. Textures are filtered to it. */
  readonly spacing: number;
  /** How far probes may stray from the surface that they stand for. Within it, one that faces their way is preferred. */
  readonly slack: number;
  /** Records the filling of a buffer with `PROBE_FLOATS` for each of a batch. */
  readonly placeProbes: (recorder: Recorder, probes: BufferHandle, batch: Batch) => void;
  /** Records the use of a buffer that holds a `LOOK` for each of a batch. */
  readonly takeLooks: (recorder: Recorder, looks: BufferHandle, batch: Batch) => void;
}

export type LookSampler = (space: Workspace, sampling: Sampling, control: WorkControl) => Promise<void>;

/** Bounds the memory. */
const MAX_BATCH = 2 ** 20;
/** In slacks. Farther out a probe is on a patch over a hole, where the rim's normal would be wrong. */
const NORMAL_REACH = 2;

function lookKernel(gpu: Gpu, TEXTURED: boolean): Promise<Kernel> {
  const constants = { WORKGROUP_SIZE: `${WORKGROUP_SIZE}u` };
  return gpu.kernels.compute({ name: 'bake/look', conditions: { TEXTURED }, constants });
}

const sortKernels = (gpu: Gpu): Promise<Record<'countSamples' | 'placeSamples' | 'collectLooks', Kernel>> =>
  entryKernels(gpu, { name: 'bake/samples' }, ['countSamples', 'placeSamples', 'collectLooks']);

/** Uploads a model that holds only triangles, and builds its BVH. Both stay until `held` is released. */
export async function prepareLookSampler(
  gpu: Gpu,
  surfaces: Model,
  held: HandleGroup,
  signal?: AbortSignal,
): Promise<LookSampler> {
  void Promise.allSettled([sortKernels(gpu)]);
  const { placed } = held.add(await MeshChunks.upload(gpu, surfaces)).meshes;
  const shading = Promise.all(placed.map(({ material }) => lookKernel(gpu, material.textured)));
  shading.catch(() => undefined);
  const bvh = held.add(new SceneBvh(gpu));
  const stop = (): void => bvh.release();
  signal?.throwIfAborted();
  signal?.addEventListener('abort', stop);
  held.add({ release: () => signal?.removeEventListener('abort', stop) });
  await bvh.update(
    placed.map((each) => ({ geometry: each.geometry, worldFromGeometry: each.modelFromPrimitive, object: 0 })),
  );
  const [search, sorting, lookKernels] = await Promise.all([bvh.preparePointSearch(), sortKernels(gpu), shading]);
  signal?.throwIfAborted();
  if (!search) throw new Error('it has no surface to take colours from');
  const glow = brightestGlow(materialsInUse(surfaces));

  const shade = (recorder: Recorder, samples: BufferHandle, starts: Uint32Array, spacing: number): void =>
    placed.forEach(({ geometry, vertices, material, modelFromPrimitive }, instance) => {
      const [first, end] = [starts[instance], starts[instance + 1]];
      if (first === end) return;
      const run = {
        modelFromPart: linearPart(modelFromPrimitive),
        first,
        end,
        firstElement: geometry.firstElement ?? 0,
        spacing,
        brightestGlow: glow,
        blends: material.source.alphaMode === 'blend',
      };
      const bindings = { ...vertices.resources, ...material.bindings.resources, run, samples };
      recorder.dispatch(lookKernels[instance], bindings, Math.ceil((end - first) / WORKGROUP_SIZE));
    });

  return async (space, { total, origin, spacing, slack, placeProbes, takeLooks }, { onProgress }) => {
    const room = Math.min(total, MAX_BATCH);
    const found = {
      probes: space.buffer('probes', 4 * PROBE_FLOATS * room),
      foundIds: space.buffer('closest elements', 8 * room),
      foundPlaces: space.buffer('closest points', 16 * room),
    };
    const sorted = {
      groups: space.buffer('samples by instance', 4 * (placed.length + 1)),
      slots: space.buffer('slots of samples', 4 * room),
      samples: space.buffer('samples', 4 * LOOK.words * room),
      looks: space.buffer('looks', 4 * LOOK.words * room),
    };
    const bindings = { ...found, ...sorted, normalReach: NORMAL_REACH * slack };
    const smallest = gpu.adapter.software ? 2 ** 13 : 2 ** 17;
    for (let first = 0, size = smallest; first < total;) {
      const startMs = performance.now();
      const batch = { first, count: Math.min(size, room, total - first) };
      gpu.submit('bake', (recorder) => {
        placeProbes(recorder, found.probes, batch);
        recorder.stage('closest points');
        search(recorder, { ...found, origin, probeCount: batch.count, backPenalty: slack });
        recorder.clear(sorted.groups);
        forEach(recorder, sorting.countSamples, batch.count, bindings);
      });
      const counts = new Uint32Array(await space.read(sorted.groups, 4 * placed.length));
      const starts = new Uint32Array(placed.length + 1);
      counts.forEach((count, instance) => (starts[instance + 1] = starts[instance] + count));
      gpu.device.queue.writeBuffer(sorted.groups.raw, 0, starts);
      gpu.submit('bake', (recorder) => {
        forEach(recorder, sorting.placeSamples, batch.count, bindings);
        shade(recorder, sorted.samples, starts, spacing);
        forEach(recorder, sorting.collectLooks, batch.count, bindings);
        takeLooks(recorder, sorted.looks, batch);
      });
      size = Math.max(smallest, nextSliceSize(batch.count, performance.now() - startMs));
      first += batch.count;
      onProgress?.(first / total);
    }
    space.free(...Object.values(found), ...Object.values(sorted));
  };
}
