/** Shapes given as a function of two parameters, each from 0 to 1. */
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';

export type Surface = (u: number, v: number) => vec3.Vec3;

export const TURN = 2 * Math.PI;

const STEP = 1e-4;

export const mix = (a: vec3.Vec3, b: vec3.Vec3, share: number): vec3.Vec3 =>
  vec3.add(vec3.scale(a, 1 - share), vec3.scale(b, share));

/** Around the y axis. */
export const polar = (radius: number, radians: number, y: number): vec3.Vec3 => [
  radius * Math.cos(radians),
  y,
  radius * Math.sin(radians),
];

/** The point, the derivatives there, and the unit normal on the side from which u turns counter-clockwise to v. */
export function frameAt(
  surface: Surface,
  u: number,
  v: number,
): Record<'point' | 'alongU' | 'alongV' | 'normal', vec3.Vec3> {
  const point = surface(u, v);
  const alongU = vec3.scale(vec3.subtract(surface(u + STEP, v), point), 1 / STEP);
  const alongV = vec3.scale(vec3.subtract(surface(u, v + STEP), point), 1 / STEP);
  return { point, alongU, alongV, normal: vec3.normalize(vec3.cross(alongU, alongV)) };
}

/** Three values for each vertex of a grid of cells. */
export function sampleGrid(field: Surface, columns: number, rows: number): Float32Array<ArrayBuffer> {
  const values = new Float32Array(3 * (columns + 1) * (rows + 1));
  for (let row = 0, at = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++, at += 3) values.set(field(column / columns, row / rows), at);
  }
  return values;
}

/** Two triangles for each cell whose middle `keep` accepts. */
export function tessellate(
  surface: Surface,
  columns: number,
  rows: number,
  keep: (u: number, v: number) => boolean = () => true,
): TriangleMesh {
  const indices: number[] = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const [near, far] = [row * (columns + 1) + column, (row + 1) * (columns + 1) + column];
      if (keep((column + 0.5) / columns, (row + 0.5) / rows)) indices.push(near, near + 1, far + 1, near, far + 1, far);
    }
  }
  return { positions: sampleGrid(surface, columns, rows), indices: new Uint32Array(indices) };
}
