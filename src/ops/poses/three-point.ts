import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Pose } from './lens.ts';
import * as mat3 from '../../geometry/maths/mat3.ts';
import { evaluate, plus, realRoots, times } from './polynomial.ts';

/** Axes that go with a triangle, as rows. */
function axesOf([a, b, c]: readonly vec3.Vec3[]): mat3.Mat3 {
  const along = vec3.normalize(vec3.subtract(b, a));
  const normal = vec3.normalize(vec3.cross(along, vec3.subtract(c, a)));
  return [...along, ...vec3.cross(normal, along), ...normal];
}

/** The poses from which three points are seen along three unit rays (Grunert 1841). There are up to four. */
export function threePoint(points: readonly vec3.Vec3[], rays: readonly vec3.Vec3[]): Pose[] {
  // Each side, and each angle at the camera, has the index of the point that it leaves out.
  const sides = [0, 1, 2].map((i) => vec3.distance(points[(i + 1) % 3], points[(i + 2) % 3]) ** 2);
  const cosines = [0, 1, 2].map((i) => vec3.dot(rays[(i + 1) % 3], rays[(i + 2) % 3]));
  // The unknown is the last point's distance over the first's. The second's over the first's is `above / below`.
  const span = [1, -2 * cosines[1], 1];
  const above = plus([1, 0, -1], span, (sides[0] - sides[2]) / sides[1]);
  const below = [2 * cosines[2], -2 * cosines[0]];
  const quartic = plus(
    times(above, plus(above, below, -2 * cosines[2])),
    times(times(below, below), plus([1], span, -sides[2] / sides[1])),
  );
  return realRoots(quartic).flatMap((last) => {
    const ratios = [1, evaluate(above, last) / evaluate(below, last), last];
    if (!ratios.every((ratio) => ratio > 0)) return [];
    const distance = Math.sqrt(sides[1] / evaluate(span, last));
    const inView = rays.map((ray, i) => vec3.scale(ray, distance * ratios[i]));
    const rotation = mat3.multiply(mat3.transpose(axesOf(inView)), axesOf(points));
    return { rotation, centre: vec3.subtract(points[0], mat3.transform(mat3.transpose(rotation), inView[0])) };
  });
}
