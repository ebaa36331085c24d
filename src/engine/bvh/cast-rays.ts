import type { Ray } from '../../geometry/camera.ts';
import * as vec3 from '../../geometry/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { submitSliced } from '../gpu/slices.ts';
import { packArray, type StructValue } from '../gpu/struct-layout.ts';
import { bvhKernels, WORKGROUP_SIZE } from './build-steps.ts';
import { bottomDepth, sceneBindings, type BuiltScene } from './built-scene.ts';
import { farPosition } from './placement.ts';

export interface RayOptions {
  /** Points and segments are hit when within `radiusPerDepth * t` of the ray, in world units. By default 0. */
  readonly radiusPerDepth?: number;
  /** Hits count from `tMin` to `tMax`, both included. By default from 0 on. */
  readonly tMin?: number;
  readonly tMax?: number;
}

export interface Hit {
  readonly object: number;
  /** Index into the list given to `update`. */
  readonly instance: number;
  /** Which triangle, segment or point of the geometry. */
  readonly element: number;
  /** In lengths of the ray's direction. */
  readonly t: number;
  /** The hit is at (1 - u - v) a + u b + v c of the element's corners. */
  readonly uv: readonly [number, number];
}

/** Below the shaders' `MISS`. */
const FARTHEST = 1e38;
const STACK_STEP = 64;

/** A walk holds one branch for each node on its path, and one more. Sizes go in steps, to keep variants few. */
export const stackSizeFor = (depth: number): string => `${STACK_STEP * Math.ceil((depth + 2) / STACK_STEP)}u`;

export async function prepareCastRays(gpu: Gpu, depth = 0): Promise<Kernel> {
  return (await bvhKernels(gpu, 'cast_rays', ['main'], { STACK_SIZE: stackSizeFor(depth) }))[0];
}

export function checkRays(rays: readonly Ray[], { radiusPerDepth = 0, tMin = 0, tMax = Infinity }: RayOptions): void {
  if (!(radiusPerDepth >= 0 && radiusPerDepth < Infinity)) {
    throw new RangeError(`radiusPerDepth must be finite and not negative, but is ${radiusPerDepth}`);
  }
  if (!(tMin >= 0 && tMin <= tMax)) throw new RangeError(`A ray cannot run from t = ${tMin} to t = ${tMax}`);
  const bad = rays.findIndex(
    ({ origin, direction }) =>
      !Number.isFinite(vec3.length(origin) + vec3.length(direction)) || !vec3.length(direction),
  );
  if (bad >= 0) throw new RangeError(`Ray ${bad} needs a finite origin, and a finite direction that is not zero`);
}

/** The closest hit of each ray, which `checkRays` has passed. */
export async function castRays(
  gpu: Gpu,
  scene: BuiltScene,
  rays: readonly Ray[],
  { radiusPerDepth = 0, tMin = 0, tMax = Infinity }: RayOptions,
  signal: AbortSignal,
): Promise<(Hit | undefined)[]> {
  const kernel = await prepareCastRays(gpu, scene.top.depth + bottomDepth(scene.pages));
  const [rayLayout, hitLayout] = [kernel.struct('Ray'), kernel.struct('Hit')];
  // The GPU gets unit directions, so that no length of theirs can overflow a float when squared.
  const rayValue = ({ origin, direction }: Ray): StructValue => ({
    origin: farPosition(origin, scene.top.origin),
    direction: vec3.normalize(direction),
    radiusPerT: radiusPerDepth / vec3.length(direction),
    tMin: Math.min(FARTHEST, tMin * vec3.length(direction)),
    tMax: Math.min(FARTHEST, tMax * vec3.length(direction)),
  });
  const decode = (bytes: ArrayBuffer, slice: readonly Ray[]): (Hit | undefined)[] => {
    const view = new DataView(bytes);
    return slice.map(({ direction }, i) => {
      const hit = hitLayout.read(view, i * hitLayout.size) as Omit<Hit, 'object'>;
      const instance = scene.instances.at(hit.instance);
      return instance && { ...hit, object: instance.object, t: hit.t / vec3.length(direction) };
    });
  };

  const reads: Promise<(Hit | undefined)[]>[] = [];
  const work = { label: 'bvh rays', total: rays.length, firstSlice: 1024, signal };
  await submitSliced(gpu, work, (recorder, first, rayCount) => {
    const slice = rays.slice(first, first + rayCount);
    const buffers = {
      rays: recorder.scratch('rays', rayCount * rayLayout.size),
      hits: recorder.scratch('hits', rayCount * hitLayout.size),
    };
    gpu.device.queue.writeBuffer(buffers.rays.raw, 0, packArray(rayLayout, slice.map(rayValue)));
    for (const page of sceneBindings(scene)) {
      recorder.dispatch(kernel, { ...page, ...buffers, rayCount }, Math.ceil(rayCount / WORKGROUP_SIZE));
    }
    const read = recorder.read(buffers.hits, rayCount * hitLayout.size).then((bytes) => decode(bytes, slice));
    // Its failure is reported below, unless a later slice fails first.
    read.catch(() => undefined);
    reads.push(read);
  });
  return (await Promise.all(reads)).flat();
}
