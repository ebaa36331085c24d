/** For tests: points on simple things and places, each with +Y up. */
import * as quat from '../../geometry/maths/quat.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';

/** `at` takes two numbers from 0 to 1. */
export function surface(count: number, at: (u: number, v: number) => Vec3): Vec3[] {
  const random = seededRandom(count);
  return Array.from({ length: count }, () => at(random(), random()));
}

/** `faces` are numbered -x, +x, -y, +y, -z, +z. */
export const box = (min: Vec3, max: Vec3, perArea: number, faces = [0, 1, 3, 4, 5]): Vec3[] =>
  faces.flatMap((face) => {
    const [axis, size] = [face >> 1, vec3.subtract(max, min)];
    const [a, b] = [(axis + 1) % 3, (axis + 2) % 3];
    return surface(Math.round(perArea * size[a] * size[b]), (u, v) => {
      const point = [...(face % 2 ? max : min)];
      [point[a], point[b]] = [min[a] + u * size[a], min[b] + v * size[b]];
      return vec3.at(point, 0);
    });
  });

export const ball = (centre: Vec3, radius: number, count: number): Vec3[] =>
  surface(count, (u, v) => {
    const [height, turn] = [2 * u - 1, 2 * Math.PI * v];
    const across = Math.sqrt(1 - height ** 2);
    return vec3.add(centre, vec3.scale([across * Math.cos(turn), height, across * Math.sin(turn)], radius));
  });

export const moved = (points: readonly Vec3[], by: Vec3): Vec3[] => points.map((point) => vec3.add(point, by));

/** It is 8 by 6 and 3 high, with a table and two seats, and has its origin where a scanner would stand. */
export const room = (): Vec3[] =>
  moved(
    [
      ...box([-4, 0, -3], [4, 3, 3], 35, [0, 1, 2, 3, 4, 5]),
      ...box([-1, 0, -0.7], [1.5, 0.8, 0.7], 60),
      ...ball([-2.3, 0.6, 1.2], 0.6, 300),
      ...ball([2.6, 0.6, -1.5], 0.6, 300),
    ],
    [0.5, -1.5, 0.3],
  );

/** Open ground with a shed and two bushes. */
export const yard = (): Vec3[] =>
  moved(
    [
      ...box([-5, 0, -4], [5, 0, 4], 50, [2]),
      ...box([1, 0, 0], [3, 3.6, 2], 30),
      ...ball([-2, 1, -1], 1, 700),
      ...ball([-1, 0.8, 2.4], 0.8, 500),
    ],
    [1, -2, 7],
  );

/** Leaves a thing that has this up as it is, then lays it on each of four sides, then on its head. */
export function turnsOntoSides(up: Vec3): quat.Quat[] {
  const level = [0, 1, 2]
    .filter((axis) => up[axis] === 0)
    .map((axis) =>
      vec3.at(
        [0, 1, 2].map((i) => Number(i === axis)),
        0,
      ),
    );
  const quarters = level.flatMap((axis) => [1, -1].map((way) => quat.fromAxisAngle(axis, (way * Math.PI) / 2)));
  return [quat.IDENTITY, ...quarters, quat.fromAxisAngle(level[0], Math.PI)];
}

export const degreesBetween = (a: Vec3, b: Vec3): number =>
  (Math.atan2(vec3.length(vec3.cross(a, b)), vec3.dot(a, b)) * 180) / Math.PI;

export const cloudFile = (path: string, points: readonly Vec3[]): SourceFile => ({
  path,
  blob: new Blob([points.map((point) => point.map((value) => value.toFixed(4)).join(' ')).join('\n')]),
});
