import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { checkPackedRays, directionLength, type PackedRays } from '../../geometry/rays/packed-rays.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { nextSliceSize } from '../gpu/slices.ts';
import { withScratch } from './build-scratch.ts';
import { bvhKernels, WORKGROUP_SIZE } from './build-steps.ts';
import { sceneBindings, variantFor, type BuiltScene } from './built-scene.ts';
import { ALL_RAYS } from './instance.ts';

export interface RayOptions extends Pick<WorkControl, 'onProgress'> {
  /** Points and segments are also hit when within `radiusPerDepth * t` of the ray, in world units. By default 0. */
  readonly radiusPerDepth?: number;
  /** Hits count from `tMin` to `tMax`, both included. By default from 0 on. */
  readonly tMin?: number;
  readonly tMax?: number;
  /** From 0 to 1, for what moves. By default 0. */
  readonly time?: number;
  /** The rays see the instances that share a bit with it. By default `ALL_RAYS`. */
  readonly mask?: number;
  /** They see all of this object instead, and nothing else. */
  readonly object?: number;
}

export interface Hit {
  readonly object: number;
  readonly part: number;
  /** Index into the list given to `update`. */
  readonly instance: number;
  /** Which triangle, segment, point or splat of the geometry. */
  readonly element: number;
  /** In lengths of the ray's direction. */
  readonly t: number;
  /** On a triangle, the hit is at (1 - u - v) a + u b + v c. On a segment, u runs along it. Of a splat, u is its alpha. */
  readonly uv: readonly [number, number];
}

/** The entry points of `shaders/bvh/cast_rays.wesl`, and how many answers each gives a ray. */
const ANSWERS = { findClosest: 1, findTransmittance: 1, findHalfOpaque: 1, findLocal: 4 } as const;
export type Query = keyof typeof ANSWERS;

/** The shader's `Answer`s: t or the transmittance, u, v, the instance and the element. */
export const ANSWER_WORDS = 5;
const RAY_FLOATS = 12;
const LAYERS = 16;
const ANY_OBJECT = 0xffffffff;
/** Below the shaders' `MISS`. */
const FARTHEST = 1e38;
/** Keeps every buffer below the smallest binding, however fast the GPU. */
const MAX_AT_ONCE = 2 ** 18;
const FIRST_SLICE = 1024;

export function checkRays(rays: PackedRays, options: RayOptions): void {
  const { radiusPerDepth = 0, tMin = 0, tMax = Infinity, time = 0 } = options;
  if (!(radiusPerDepth >= 0 && radiusPerDepth < Infinity)) {
    throw new RangeError(`radiusPerDepth must be finite and not negative, but is ${radiusPerDepth}`);
  }
  if (!(tMin >= 0 && tMin <= tMax)) throw new RangeError(`A ray cannot run from t = ${tMin} to t = ${tMax}`);
  if (!(time >= 0 && time <= 1)) throw new RangeError(`time must be from 0 to 1, but is ${time}`);
  checkPackedRays(rays);
}

export async function prepareQuery(gpu: Gpu, scene: BuiltScene, query: Query, cones: boolean): Promise<Kernel> {
  const { conditions, constants } = variantFor(scene);
  const BVH_CONES = cones && (conditions.BVH_CURVES || conditions.BVH_POINTS);
  return (await bvhKernels(gpu, 'cast_rays', [query], { constants, conditions: { ...conditions, BVH_CONES } }))[0];
}

/** The shader's `GivenRay`s. They get unit directions, so that no length of theirs can overflow a float when squared. */
function givenRays(rays: PackedRays, origin: Vec3, options: RayOptions): Float32Array<ArrayBuffer> {
  const { radiusPerDepth = 0, tMin = 0, tMax = Infinity } = options;
  const given = new Float32Array((RAY_FLOATS * rays.length) / 6);
  for (let from = 0, to = 0; from < rays.length; from += 6, to += RAY_FLOATS) {
    const length = directionLength(rays, from / 6);
    for (let axis = 0; axis < 3; axis++) {
      const position = rays[from + axis] - origin[axis];
      given[to + axis] = position;
      given[to + 4 + axis] = position - Math.fround(position);
      given[to + 8 + axis] = rays[from + 3 + axis] / length;
    }
    given[to + 3] = Math.min(FARTHEST, tMin * length);
    given[to + 7] = Math.min(FARTHEST, tMax * length);
    given[to + 11] = radiusPerDepth / length;
  }
  return given;
}

/** The answers to rays that `checkRays` has passed, in submissions sized by measuring them. A miss has an infinite t. */
export async function castRays(
  gpu: Gpu,
  scene: BuiltScene,
  query: Query,
  rays: PackedRays,
  options: RayOptions,
  signal: AbortSignal,
): Promise<Float32Array<ArrayBuffer>> {
  const { time = 0, mask = ALL_RAYS, object = ANY_OBJECT, radiusPerDepth = 0 } = options;
  const kernel = await prepareQuery(gpu, scene, query, radiusPerDepth > 0);
  const [total, wordsPerRay] = [rays.length / 6, ANSWER_WORDS * ANSWERS[query]];
  const takesTurns = query === 'findHalfOpaque';
  const results = new Float32Array(total * wordsPerRay);

  /** Returns how long its slowest submission took. */
  const castSlice = (first: number, rayCount: number): Promise<number> =>
    withScratch(gpu, async (scratch) => {
      const given = givenRays(rays.subarray(6 * first, 6 * (first + rayCount)), scene.top.origin, options);
      const bytes = 4 * rayCount * wordsPerRay;
      const buffers = {
        givenRays: scratch.filled('rays', given),
        answers: scratch.take('hits', bytes * (takesTurns ? 1 + LAYERS : 1)),
        lightLeft: scratch.take('light left', takesTurns ? 4 * rayCount : 4),
        unfinished: scratch.take('unfinished rays', 4),
      };
      let longestMs = 0;
      for (let turn = 0, going = true; going; turn++) {
        signal.throwIfAborted();
        const start = performance.now();
        const batch = { rayCount, pageCount: scene.pages.length, turn, time, mask, object };
        const read = await gpu.submit('bvh rays', (recorder) => {
          if (takesTurns) recorder.clear(buffers.unfinished);
          for (const page of sceneBindings(scene)) {
            recorder.dispatch(kernel, { ...page, ...buffers, batch }, Math.ceil(rayCount / WORKGROUP_SIZE));
          }
          return takesTurns ? recorder.read(buffers.unfinished, 4) : recorder.read(buffers.answers, bytes);
        });
        longestMs = Math.max(longestMs, performance.now() - start);
        going = takesTurns && new Uint32Array(read)[0] > 0;
        if (going) continue;
        const answers = takesTurns ? await gpu.read(buffers.answers, bytes) : read;
        new Uint8Array(results.buffer).set(new Uint8Array(answers), 4 * first * wordsPerRay);
      }
      return longestMs;
    });

  for (let first = 0, size = FIRST_SLICE; first < total;) {
    const count = Math.min(size, MAX_AT_ONCE, total - first);
    size = Math.max(FIRST_SLICE / 4, nextSliceSize(count, await castSlice(first, count)));
    first += count;
    options.onProgress?.(first / total);
  }
  if (query === 'findTransmittance') return results;
  for (let at = 0; at < results.length; at += ANSWER_WORDS) {
    const length = directionLength(rays, Math.floor(at / wordsPerRay));
    results[at] = results[at] > FARTHEST ? Infinity : results[at] / length;
  }
  return results;
}

export function hitsOf({ placements }: BuiltScene, answers: Float32Array<ArrayBuffer>): (Hit | undefined)[] {
  const words = new Uint32Array(answers.buffer);
  return Array.from({ length: answers.length / ANSWER_WORDS }, (_, i) => {
    const at = ANSWER_WORDS * i;
    const [t, instance, element] = [answers[at], words[at + 3], words[at + 4]];
    if (instance >= placements.geometries.length) return undefined;
    const [object, part] = [placements.objectOf(instance), placements.partOf(instance)];
    return { object, part, instance, element, t, uv: [answers[at + 1], answers[at + 2]] };
  });
}
