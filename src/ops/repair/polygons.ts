/** Polygons in a plane. */
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

export type Vec2 = [number, number];

/** Takes outlines that run counter-clockwise and holes that run clockwise. Every point is used, and counts through all of them. */
export type Triangulate = (polygons: Vec2[][], epsilon?: number, allowConvex?: boolean) => [number, number, number][];

/** Gives a point's place in the plane through `origin`, as seen from the side that the unit normal points to. */
export function flattening(origin: Vec3, normal: Vec3): (point: Vec3) => Vec2 {
  const [x, y] = vec3.squareTo(normal);
  return (point) => {
    const arm = vec3.subtract(point, origin);
    return [vec3.dot(arm, x), vec3.dot(arm, y)];
  };
}

/** Twice the triangle's area, which is positive if it runs counter-clockwise. */
export const turnOf = (a: Vec2, b: Vec2, c: Vec2): number =>
  (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

export const signedArea = (polygon: readonly Vec2[]): number =>
  polygon.reduce((sum, point, i) => sum + turnOf(polygon[0], polygon.at(i - 1)!, point), 0) / 2;

export function contains(polygon: readonly Vec2[], point: Vec2): boolean {
  let isInside = false;
  polygon.forEach((to, i) => {
    const from = polygon.at(i - 1)!;
    if (from[1] > point[1] !== to[1] > point[1] && turnOf(from, to, point) > 0 === to[1] > from[1])
      isInside = !isInside;
  });
  return isInside;
}

/** The share of the way from `a` to `b` at which the other segment crosses, if it does. */
export function crossingShare(a: Vec2, b: Vec2, c: Vec2, d: Vec2): number | undefined {
  const from = turnOf(c, d, a);
  const to = turnOf(c, d, b);
  return from * to < 0 && turnOf(a, b, c) * turnOf(a, b, d) < 0 ? from / (from - to) : undefined;
}

/** For each polygon that runs clockwise, the smallest one around it that does not, if `mayHold` allows that. */
export function holdersOf(
  polygons: readonly (readonly Vec2[])[],
  mayHold: (outer: number, inner: number) => boolean,
): (number | undefined)[] {
  const areas = polygons.map(signedArea);
  const outers = [...areas.keys()].filter((i) => areas[i] > 0).sort((a, b) => areas[a] - areas[b]);
  return areas.map((area, inner) =>
    area < 0
      ? outers.find((i) => areas[i] > -area && contains(polygons[i], polygons[inner][0]) && mayHold(i, inner))
      : undefined,
  );
}
