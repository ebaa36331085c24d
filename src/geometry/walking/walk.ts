/** A walker is an upright cylinder. A place is the point between its feet, and is only ever one where it can stand. */
import * as vec3 from '../maths/vec3.ts';
import type { Vec3 } from '../maths/vec3.ts';
import type { CollisionSurface } from './collision-surface.ts';

/** In eye heights. */
export const BODY = { radius: 0.2, step: 0.28, height: 1.05 } as const;

/** The share of the cylinder's base that must have ground under it. The rest may be a hole in a capture, or an edge. */
const LEAST_SUPPORT = 0.45;

/** Where the way ahead is blocked, these turns are tried, so that the walker slides along a wall. */
const SLIDES_DEGREES = [0, 25, -25, 50, -50, 75, -75];

export const radiusOf = ({ eyeHeight, cell }: CollisionSurface): number => Math.max(BODY.radius * eyeHeight, cell);

/** The tops of the spans in the column at a point, from the lowest up, in world space. */
export function topsAt(
  { origin, cell, columnsX, columnsZ, starts, heights }: CollisionSurface,
  [x, , z]: Vec3,
): number[] {
  const [i, j] = [Math.floor((x - origin[0]) / cell), Math.floor((z - origin[2]) / cell)];
  if (!(i >= 0 && j >= 0 && i < columnsX && j < columnsZ)) return [];
  const column = heights.subarray(starts[j * columnsX + i], starts[j * columnsX + i + 1]);
  return Array.from(
    column.filter((_, at) => at % 2 === 1),
    (top) => origin[1] + top * cell,
  );
}

/** The place at a point's x and z whose ground is within a step of its y. Undefined where there is none, or no room. */
export function standAt(surface: CollisionSurface, point: Vec3): Vec3 | undefined {
  const { origin, cell, columnsX, columnsZ, starts, heights } = surface;
  const [x, feet, z] = vec3.scale(vec3.subtract(point, origin), 1 / cell);
  const [radius, eye] = [radiusOf(surface) / cell, surface.eyeHeight / cell];
  const step = BODY.step * eye;
  const grounds: number[] = [];
  let [columns, ceiling] = [0, Infinity];
  for (let j = Math.ceil(z - radius - 0.5); j + 0.5 <= z + radius; j++) {
    const half = Math.sqrt(Math.max(0, radius ** 2 - (j + 0.5 - z) ** 2));
    for (let i = Math.ceil(x - half - 0.5); i + 0.5 <= x + half; i++) {
      columns++;
      if (i < 0 || j < 0 || i >= columnsX || j >= columnsZ) continue;
      const end = starts[j * columnsX + i + 1];
      let [at, ground] = [starts[j * columnsX + i], -Infinity];
      for (; at < end && heights[at + 1] <= feet + step; at += 2) ground = heights[at + 1];
      if (at < end) ceiling = Math.min(ceiling, heights[at]);
      if (ground >= feet - step) grounds.push(ground);
    }
  }
  if (!(grounds.length > LEAST_SUPPORT * columns)) return undefined;
  const ground = grounds.reduce((sum, each) => sum + each) / grounds.length;
  return ceiling < Math.max(ground, feet) + BODY.height * eye
    ? undefined
    : [point[0], origin[1] + ground * cell, point[2]];
}

/** Strides this short cannot pass a wall, however thin. */
const stridesFor = (surface: CollisionSurface, length: number): number => Math.ceil((2 * length) / radiusOf(surface));

/** The place that a straight walk to a point's x and z ends at. Undefined if anything is in the way. */
export function walkStraight(surface: CollisionSurface, from: Vec3, [x, , z]: Vec3): Vec3 | undefined {
  const strides = stridesFor(surface, Math.hypot(x - from[0], z - from[2]));
  let place: Vec3 | undefined = from;
  for (let left = strides; left > 0 && place; left--)
    place = standAt(surface, vec3.between(place, [x, place[1], z], 1 / left));
  return place;
}

/** Walks by a level offset, as far as walls and edges allow. */
export function walkBy(surface: CollisionSurface, from: Vec3, [x, , z]: Vec3): Vec3 {
  const strides = stridesFor(surface, Math.hypot(x, z));
  let place = from;
  for (let stride = 0; stride < strides; stride++) {
    let next: Vec3 | undefined;
    for (const degrees of SLIDES_DEGREES) {
      const [cosine, sine] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
      const turned: Vec3 = [cosine * x - sine * z, 0, sine * x + cosine * z];
      next ??= standAt(surface, vec3.add(place, vec3.scale(turned, cosine / strides)));
    }
    if (!next) break;
    place = next;
  }
  return place;
}
