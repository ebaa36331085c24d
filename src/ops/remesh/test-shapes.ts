import { sequence } from '../../geometry/maths/arrays.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

export type Triangle = readonly Vec3[];

/** Unwelded, as an STL file has them. */
export function meshOf(triangles: readonly Triangle[]): TriangleMesh {
  const positions = Float32Array.from(triangles.flat(2));
  return { positions, indices: sequence(positions.length / 3) };
}

export const moved = (triangles: readonly Triangle[], move: (point: Vec3) => Vec3): Triangle[] =>
  triangles.map((triangle) => triangle.map(move));

/** Turned about all three axes by angles that the seed picks. */
export function turning(seed: number): (point: Vec3) => Vec3 {
  const random = seededRandom(seed);
  const angles = [random(), random(), random()].map((turn) => 2 * Math.PI * turn);
  return (point) =>
    angles.reduce<Vec3>(
      ([x, y, z], angle) => [z, x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)],
      point,
    );
}

/** A surface over the unit square. Rounding makes the seams of a closed one meet exactly. */
export function patch(columns: number, rows: number, at: (u: number, v: number) => Vec3): Triangle[] {
  const point = (i: number, j: number): Vec3 => {
    const [x, y, z] = at(i / columns, j / rows).map((value) => Math.round(value * 2 ** 20) / 2 ** 20);
    return [x, y, z];
  };
  return Array.from({ length: columns * rows }, (_, index) => {
    const [i, j] = [index % columns, Math.floor(index / columns)];
    return [
      [point(i, j), point(i + 1, j), point(i + 1, j + 1)],
      [point(i, j), point(i + 1, j + 1), point(i, j + 1)],
    ];
  }).flat();
}

/** Of radius 1, from the south pole up to `height` of the way to the north. */
export const sphere = (segments = 48, height = 1): Triangle[] =>
  patch(segments, segments / 2, (u, v) => {
    const [longitude, latitude] = [2 * Math.PI * u, Math.PI * (height * v - 0.5)];
    return [Math.cos(latitude) * Math.cos(longitude), Math.cos(latitude) * Math.sin(longitude), Math.sin(latitude)];
  });

export const torus = (tube = 0.4): Triangle[] =>
  patch(48, 24, (u, v) => {
    const radius = 1 + tube * Math.cos(2 * Math.PI * v);
    return [radius * Math.cos(2 * Math.PI * u), radius * Math.sin(2 * Math.PI * u), tube * Math.sin(2 * Math.PI * v)];
  });

export function box(min: Vec3 = [0, 0, 0], max: Vec3 = [1, 1, 1]): Triangle[] {
  const corner = (i: number): Vec3 => [(i & 1 ? max : min)[0], (i & 2 ? max : min)[1], (i & 4 ? max : min)[2]];
  return ['0231', '4576', '0154', '2673', '0462', '1375'].flatMap((face) => {
    const [a, b, c, d] = face.split('').map((digit) => corner(Number(digit)));
    return [
      [a, b, c],
      [a, c, d],
    ];
  });
}

/** Large, tiny, long and thin, and flat triangles through one another in the unit cube. */
export function soup(seed: number, count: number): Triangle[] {
  const random = seededRandom(seed);
  const point = (): Vec3 => [random(), random(), random()];
  const near = (centre: Vec3, size: number): Vec3 =>
    vec3.add(centre, vec3.scale(vec3.subtract(point(), [0.5, 0.5, 0.5]), size));
  return Array.from({ length: count }, (_, i) => {
    const [a, b] = [point(), point()];
    return [
      [a, b, point()],
      [a, near(a, 0.3), near(a, 0.3)],
      [a, near(a, 0.01), near(a, 0.01)],
      [a, b, near(b, 1e-4)],
      [a, b, vec3.scale(vec3.add(a, b), 0.5)],
    ][i % 5];
  });
}

/** A box of 1 x 0.6 x 0.15 that has no floor, and whose other faces are loose patches with cracks between them. */
export function withoutUnderside(): Triangle[] {
  const triangles = box([0, 0, 0], [1, 0.6, 0.15]).slice(2);
  return triangles.map((triangle, i) => triangle.map(([x, y, z]) => [x + 1e-4 * (i >> 1), y, z]));
}

/** Four loose walls on the unit square, up to a lid at z = 1. `hem` gives how high a wall starts, by its number and the way along it. */
export function skirt(hem: (wall: number, along: number) => number, columns = 12): Triangle[] {
  const corners = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ];
  const walls = corners.flatMap(([x, y], wall) => {
    const [nextX, nextY] = corners[(wall + 1) % 4];
    return patch(columns, 1, (u, v) => [
      x + u * (nextX - x) + 2e-4 * (wall + 1),
      y + u * (nextY - y),
      v + (1 - v) * hem(wall, u),
    ]);
  });
  return [...walls, ...patch(1, 1, (u, v) => [u, v, 1])];
}
