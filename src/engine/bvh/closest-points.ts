import { PROBE_FLOATS, type Probes } from '../../geometry/looks/appearance.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { submitSliced } from '../gpu/slices.ts';
import { bvhKernels, WORKGROUP_SIZE } from './build-steps.ts';
import { sceneBindings, variantFor, variantOf, type BuiltScene } from './built-scene.ts';
import { farPosition } from './placement.ts';

export interface PointOptions extends Pick<WorkControl, 'onProgress'> {
  /** A triangle that faces away from a probe's direction counts as this much farther, in world units. By default 0. */
  readonly backPenalty?: number;
  /** From 0 to 1, for what moves. By default 0. */
  readonly time?: number;
}

export interface ClosestPoints {
  /** For each probe, the instance and its element, as in a `Hit`. */
  readonly ids: Uint32Array<ArrayBuffer>;
  /** For each probe, u and v as in a `Hit`, the distance, and the distance with its penalty. */
  readonly places: Float32Array<ArrayBuffer>;
}

/** Keeps every buffer far below the smallest binding, however fast the GPU. */
const MAX_PER_DISPATCH = 2 ** 20;

/** The buffers of `shaders/bvh/find_points.wesl`, and what they are searched with. */
export interface PointBatch extends Omit<PointOptions, 'onProgress'> {
  readonly probes: BufferHandle;
  readonly foundIds: BufferHandle;
  readonly foundPlaces: BufferHandle;
  readonly probeCount: number;
  /** What the probes' positions are relative to. */
  readonly origin: Vec3;
}

export type PointSearch = (recorder: Recorder, batch: PointBatch) => void;

/** Compiles the search ahead, for a mesh whose tree is of the usual depth. */
export const warmPointSearch = (gpu: Gpu): Promise<unknown> => bvhKernels(gpu, 'find_points', ['main'], variantOf({}));

export async function preparePointSearch(gpu: Gpu, scene: BuiltScene): Promise<PointSearch> {
  const [kernel] = await bvhKernels(gpu, 'find_points', ['main'], variantFor(scene));
  return (recorder, { origin, probeCount, backPenalty = 0, time = 0, ...buffers }) => {
    const search = { origin: farPosition(origin, scene.top.origin), probeCount, backPenalty, time };
    for (const page of sceneBindings(scene))
      recorder.dispatch(kernel, { ...page, ...buffers, search }, Math.ceil(probeCount / WORKGROUP_SIZE));
  };
}

export async function closestPoints(
  gpu: Gpu,
  scene: BuiltScene,
  { points, origin }: Probes,
  { backPenalty, time, onProgress }: PointOptions,
  signal: AbortSignal,
): Promise<ClosestPoints> {
  const search = await preparePointSearch(gpu, scene);
  const total = points.length / PROBE_FLOATS;
  const found = { ids: new Uint32Array(2 * total), places: new Float32Array(4 * total) };
  const reads: Promise<unknown>[] = [];
  const work = { label: 'bvh points', total, firstSlice: 4096, signal, onProgress };
  await submitSliced(gpu, work, (recorder, start, count) => {
    for (let first = start; first < start + count; first += MAX_PER_DISPATCH) {
      const probeCount = Math.min(MAX_PER_DISPATCH, start + count - first);
      const own = points.subarray(PROBE_FLOATS * first, PROBE_FLOATS * (first + probeCount));
      const bindings = {
        probes: recorder.scratch('probes', own.byteLength),
        foundIds: recorder.scratch('closest elements', 8 * probeCount),
        foundPlaces: recorder.scratch('closest points', 16 * probeCount),
      };
      gpu.device.queue.writeBuffer(bindings.probes.raw, 0, own);
      search(recorder, { ...bindings, origin, probeCount, backPenalty, time });
      const read = Promise.all([
        recorder.read(bindings.foundIds, 8 * probeCount),
        recorder.read(bindings.foundPlaces, 16 * probeCount),
      ]).then(([ids, places]) => {
        found.ids.set(new Uint32Array(ids), 2 * first);
        found.places.set(new Float32Array(places), 4 * first);
      });
      // Its failure is reported below, unless a later slice fails first.
      read.catch(() => undefined);
      reads.push(read);
    }
  });
  await Promise.all(reads);
  return found;
}
