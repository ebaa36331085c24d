/** The circles and polygons that clicked points stand for. */
import * as vec3 from '../maths/vec3.ts';
import type { Vec3 } from '../maths/vec3.ts';

export interface Circle {
  readonly center: Vec3;
  readonly radius: number;
  readonly normal: Vec3;
}

/** Returns undefined if the three points lie on one line. */
export function circleThrough([first, second, third]: readonly Vec3[]): Circle | undefined {
  const [a, b] = [vec3.subtract(second, first), vec3.subtract(third, first)];
  const normal = vec3.cross(a, b);
  if (!(vec3.length(normal) > 1e-6 * vec3.length(a) * vec3.length(b))) return undefined;
  const across = vec3.subtract(vec3.scale(b, vec3.dot(a, a)), vec3.scale(a, vec3.dot(b, b)));
  const toCenter = vec3.scale(vec3.cross(across, normal), 0.5 / vec3.dot(normal, normal));
  return { center: vec3.add(first, toCenter), radius: vec3.length(toCenter), normal: vec3.normalize(normal) };
}

/** Evenly spaced points on a circle, beginning at one that is known. */
export function pointsAround({ center, normal }: Circle, start: Vec3, count: number): Vec3[] {
  const x = vec3.subtract(start, center);
  const y = vec3.cross(normal, x);
  return Array.from({ length: count }, (_, i) => {
    const angle = (2 * Math.PI * i) / count;
    return vec3.add(center, vec3.add(vec3.scale(x, Math.cos(angle)), vec3.scale(y, Math.sin(angle))));
  });
}

/** Of an outline that is not flat, this is the largest area that its shadow can have. */
export function polygonArea([first, ...others]: readonly Vec3[]): number {
  const arms = others.map((point) => vec3.subtract(point, first));
  return vec3.length(arms.slice(1).reduce((sum, arm, i) => vec3.add(sum, vec3.cross(arms[i], arm)), [0, 0, 0])) / 2;
}
