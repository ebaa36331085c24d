import { withRadius } from '../../engine/bvh/geometry.ts';
import { SceneBvh, type BvhInstance } from '../../engine/bvh/scene-bvh.ts';
import { meshInstancesOf, splatInstancesOf } from '../../engine/frame/object-bvh.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { checkPackedRays } from '../../geometry/rays/packed-rays.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { drawListOf } from '../draw-list.ts';
import { visibleNodes } from '../node-bounds.ts';
import type { SceneRuntime } from '../scene-runtime.ts';
import { loadWhole } from '../streaming/whole.ts';

export interface RaycastOptions extends Pick<WorkControl, 'onProgress'> {
  /** The radius, in world units, of points and lines that have no size. By default no ray meets them. */
  readonly radius?: number;
}

/** A ray that starts on a surface does not hit it. */
const JUST_AFTER_ZERO = 1e-30;
/** From here on, a better tree saves more than it costs. */
const MANY_RAYS = 2 ** 18;

/** Under an uneven scale, the spheres keep their volume. */
function sized(instance: BvhInstance, radius: number): BvhInstance {
  const { geometry, worldFromGeometry } = instance;
  if (geometry.kind === 'splats' || radius === 0) return instance;
  const scale = Math.cbrt(Math.abs(mat4.determinant(worldFromGeometry))) || 1;
  return { ...instance, geometry: withRadius(geometry, Number((radius / scale).toPrecision(6))) };
}

/** For each ray of six numbers, the t of its nearest hit among the visible objects as they are posed now, or Infinity. */
export async function raycast(
  runtime: SceneRuntime,
  given: ArrayLike<number>,
  { radius = 0, onProgress }: RaycastOptions = {},
): Promise<Float32Array<ArrayBuffer>> {
  if (!(radius >= 0 && radius < 1e30)) throw new RangeError(`radius must be finite and not negative, but is ${radius}`);
  if (!Number.isInteger(given?.length)) throw new TypeError('rays must be an array, with six numbers for each ray');
  const rays = given instanceof Float32Array ? given.slice() : Float64Array.from(given);
  checkPackedRays(rays);
  return runtime.jobs.run('Casting rays', async (job) => {
    const engine = await runtime.engine();
    await runtime.settled();
    await loadWhole(runtime, visibleNodes(runtime), 'casting rays');
    const bvh = new SceneBvh(engine.gpu, { quality: rays.length / 6 < MANY_RAYS ? 'fast' : 'high' });
    job.signal.addEventListener('abort', () => bvh.release());
    try {
      await engine.inTurn(() => {
        const absent = engine.residency.firstAbsent();
        if (absent) throw new Error(`${absent.name}: it could not be loaded, so the rays would miss it.`);
        const objects = drawListOf(engine).objects.map(({ model, worldFromModel }, object) => ({
          model,
          worldFromModel,
          object,
        }));
        const meshes = objects.flatMap(meshInstancesOf).map((each) => sized(each, radius));
        return bvh.update([...meshes, ...objects.flatMap(splatInstancesOf)]);
      });
      const report = (fraction: number): void => {
        job.onProgress(fraction);
        onProgress?.(fraction);
      };
      const distances = await bvh.distances(rays, { tMin: JUST_AFTER_ZERO, onProgress: report });
      job.signal.throwIfAborted();
      return distances;
    } finally {
      bvh.release();
    }
  });
}
