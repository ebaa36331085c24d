import * as mat3 from '../maths/mat3.ts';
import * as mat4 from '../maths/mat4.ts';
import { fitSimilarity } from '../maths/similarity.ts';
import * as vec3 from '../maths/vec3.ts';
import type { Vec3 } from '../maths/vec3.ts';

/** A point of what is to be moved, and the same place on the reference. */
export type PointPair = readonly [moving: Vec3, fixed: Vec3];

/** The sine of the widest angle that the points must make with a line through two of them. */
const LEAST_SPREAD = 0.01;

function spansPlane([first, ...others]: readonly Vec3[]): boolean {
  const arms = others.map((point) => vec3.subtract(point, first));
  const longest = arms.reduce((a, b) => (vec3.length(b) > vec3.length(a) ? b : a));
  return arms.some((arm) => vec3.length(vec3.cross(arm, longest)) > LEAST_SPREAD * vec3.dot(longest, longest));
}

/** The motion that brings each pair's first point nearest to its second, and the root mean square of what is left. */
export function fitPairs(pairs: readonly PointPair[], withScale: boolean): { matrix: mat4.Mat4; rms: number } {
  if (pairs.length < 3 || !pairs.every((pair) => pair.flat().filter(Number.isFinite).length === 6))
    throw new RangeError('it takes three or more pairs of points, each with three numbers.');
  const [moving, fixed] = [pairs.map(([point]) => point), pairs.map(([, point]) => point)];
  if (!spansPlane(moving) || !spansPlane(fixed))
    throw new RangeError('the points lie on one line. Choose them farther apart.');
  const { rotation, scale, from, to } = fitSimilarity(moving, fixed);
  const turned = mat4.compose(to, mat3.nearestQuat(rotation), vec3.scale([1, 1, 1], withScale ? scale : 1));
  const matrix = mat4.multiply(turned, mat4.translation(vec3.scale(from, -1)));
  const gaps = pairs.map(([point, target]) => vec3.distance(mat4.transformPoint(matrix, point), target));
  return { matrix, rms: Math.hypot(...gaps) / Math.sqrt(gaps.length) };
}
