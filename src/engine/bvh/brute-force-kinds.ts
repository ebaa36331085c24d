import type { Ray } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { add, dot, length, scale, subtract, type Vec3 } from '../../geometry/maths/vec3.ts';
import { EDGE, meetTriangle } from './brute-force.ts';

/** An element in its geometry's space, at one moment. */
export interface Solid {
  /** Three of a triangle, two of a curve, one of a point or a splat. */
  readonly corners: readonly Vec3[];
  readonly radii?: readonly number[];
  /** A splat's unit sphere of one standard deviation, placed. */
  readonly gaussian?: { readonly geometryFromUnit: mat4.Mat4; readonly opacity: number };
}

export interface Meeting {
  readonly t: number;
  readonly alpha: number;
  /** The ray only just hits it or only just misses, and single precision may fall either way. */
  readonly grazes: boolean;
}

const pointAt = ({ origin, direction }: Ray, t: number): Vec3 => add(origin, scale(direction, t));

export const transformRay = (m: mat4.Mat4, { origin, direction }: Ray): Ray => ({
  origin: mat4.transformPoint(m, origin),
  direction: mat4.transformDirection(m, direction),
});

/** Where a convex function is least. */
function lowest(f: (x: number) => number, from: number, to: number): number {
  let [a, b] = [from, to];
  for (let i = 0; i < 36; i++) {
    const third = (b - a) / 3;
    if (f(a + third) < f(b - third)) b -= third;
    else a += third;
  }
  return (a + b) / 2;
}

/** By searching the distance to the union of all spheres along the axis, with none of the GPU's algebra. */
function meetRound(ray: Ray, corners: readonly Vec3[], radii: readonly number[]): Meeting | undefined {
  const [a, b, first, last] = [corners[0], corners.at(-1)!, radii[0], radii.at(-1)!];
  const speed = length(ray.direction);
  const tMiddle = dot(subtract(a, ray.origin), ray.direction) / speed ** 2;
  const reach = 1.1 * (length(subtract(b, a)) + Math.max(first, last));
  if (length(subtract(pointAt(ray, tMiddle), a)) > reach) return undefined;
  const gap = (t: number): number => {
    const [x, y, z] = subtract(pointAt(ray, t), a);
    const toSphere = (u: number): number =>
      Math.sqrt((x - u * (b[0] - a[0])) ** 2 + (y - u * (b[1] - a[1])) ** 2 + (z - u * (b[2] - a[2])) ** 2) -
      (first + u * (last - first));
    return toSphere(a === b ? 0 : lowest(toSphere, 0, 1));
  };
  const tDeepest = lowest(gap, tMiddle - reach / speed, tMiddle + reach / speed);
  const depth = -gap(tDeepest) / Math.max(first, last);
  if (depth < -EDGE) return undefined;
  const [enter, leave] = [-1, 1].map((side) => {
    let [inside, outside] = [tDeepest, tMiddle + (side * reach) / speed];
    for (let i = 0; i < 26; i++) {
      if (gap((inside + outside) / 2) < 0) inside = (inside + outside) / 2;
      else outside = (inside + outside) / 2;
    }
    return inside;
  });
  return { t: enter >= 0 ? enter : leave, alpha: 1, grazes: depth < EDGE };
}

function meetSplat(ray: Ray, { geometryFromUnit, opacity }: NonNullable<Solid['gaussian']>): Meeting | undefined {
  const inUnit = transformRay(mat4.invert(geometryFromUnit), ray);
  const t = -dot(inUnit.origin, inUnit.direction) / dot(inUnit.direction, inUnit.direction);
  const sigmas = length(pointAt(inUnit, t));
  const inside = Math.min(3, Math.sqrt(2 * Math.log(255 * opacity))) - sigmas;
  const alpha = Math.min(0.99, opacity * Math.exp(-(sigmas ** 2) / 2));
  // The splats' packing moves their edge too.
  return inside > -0.02 ? { t, alpha, grazes: inside < 0.02 } : undefined;
}

/** The ray is in the geometry's space. The result may lie behind its origin. */
export function meetSolid(ray: Ray, { corners, radii, gaussian }: Solid): Meeting | undefined {
  if (gaussian) return meetSplat(ray, gaussian);
  if (radii) return meetRound(ray, corners, radii);
  const { t, inside } = meetTriangle(ray, corners);
  return inside > -EDGE ? { t, alpha: 1, grazes: inside < EDGE } : undefined;
}
