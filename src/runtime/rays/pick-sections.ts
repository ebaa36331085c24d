import type { Hit, RayOptions } from '../../engine/bvh/scene-bvh.ts';
import type { Ray } from '../../geometry/cameras/camera.ts';
import type { SectionPlane } from '../../geometry/meshes/section.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';

export type Cast = (ray: Ray, options: RayOptions) => Promise<Hit | undefined>;

const MAX_CROSSINGS = 64;
/** A share of the distance: enough to pass the surface just met, in single precision. */
const STEP_PAST = 1e-5;

/** Whether the ray crosses an object's surface an odd number of times between two depths. */
async function crossesOddly(cast: Cast, ray: Ray, object: number, from: number, to: number): Promise<boolean> {
  let crossings = 0;
  for (let tMin = from; crossings < MAX_CROSSINGS && tMin < to; crossings++) {
    const hit = await cast(ray, { object, tMin });
    if (!hit || hit.t > to) break;
    tMin = hit.t * (1 + STEP_PAST);
  }
  return crossings % 2 === 1;
}

/** The nearest hit that the planes leave. Where the ray enters a solid through a capped cut, the hit is on the cap. */
export async function castThroughSections(
  cast: Cast,
  ray: Ray,
  options: RayOptions & { readonly tMin: number },
  planes: readonly SectionPlane[],
): Promise<Hit | undefined> {
  let [enter, leave, entersCap] = [options.tMin, Infinity, false];
  for (const { point, normal, capped } of planes) {
    const [height, rise] = [vec3.dot(vec3.subtract(ray.origin, point), normal), vec3.dot(ray.direction, normal)];
    if (rise === 0 && height > 0) return undefined;
    if (rise > 0) leave = Math.min(leave, -height / rise);
    if (rise < 0 && -height / rise > enter) [enter, entersCap] = [-height / rise, capped];
  }
  const hit = enter < leave ? await cast(ray, { ...options, tMin: enter }) : undefined;
  if (hit && entersCap) {
    // Both ways, since an open sheet has no inside.
    const sides = [crossesOddly(cast, ray, hit.object, 0, enter), crossesOddly(cast, ray, hit.object, enter, Infinity)];
    if ((await Promise.all(sides)).every(Boolean)) return { ...hit, t: enter };
  }
  return hit && hit.t <= leave ? hit : undefined;
}
