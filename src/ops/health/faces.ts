import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

/** A face whose height is less than this share of its longest edge has no plane to speak of. */
const FLATNESS = 1e-6;

/** Each face's unit normal and area. A degenerate face has zero for both. */
export interface Faces {
  readonly normals: Float64Array;
  readonly areas: Float64Array;
}

export function measureFaces({ positions: p, indices }: TriangleMesh): Faces {
  const normals = new Float64Array(indices.length);
  const areas = new Float64Array(indices.length / 3);
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [3 * indices[i], 3 * indices[i + 1], 3 * indices[i + 2]];
    const [ux, uy, uz] = [p[b] - p[a], p[b + 1] - p[a + 1], p[b + 2] - p[a + 2]];
    const [vx, vy, vz] = [p[c] - p[a], p[c + 1] - p[a + 1], p[c + 2] - p[a + 2]];
    const [x, y, z] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
    const length = Math.sqrt(x * x + y * y + z * z);
    const longestSquared = Math.max(
      ux * ux + uy * uy + uz * uz,
      vx * vx + vy * vy + vz * vz,
      (ux - vx) ** 2 + (uy - vy) ** 2 + (uz - vz) ** 2,
    );
    if (!(length > FLATNESS * longestSquared)) continue;
    areas[i / 3] = length / 2;
    normals[i] = x / length;
    normals[i + 1] = y / length;
    normals[i + 2] = z / length;
  }
  return { normals, areas };
}

export const lengthSquared = (from: Vec3, to: Vec3): number =>
  (to[0] - from[0]) ** 2 + (to[1] - from[1]) ** 2 + (to[2] - from[2]) ** 2;

/** The same corners in the same cyclic order, with the ends of the longest edge first. */
export function fromLongestEdge<Corner>(
  a: Corner,
  b: Corner,
  c: Corner,
  size: (from: Corner, to: Corner) => number,
): Corner[] {
  const [ab, bc, ca] = [size(a, b), size(b, c), size(c, a)];
  return ab >= bc && ab >= ca ? [a, b, c] : bc >= ca ? [b, c, a] : [c, a, b];
}

/** Whether two of its corners are the same vertex. */
export function isCollapsed(indices: Uint32Array, face: number): boolean {
  const at = 3 * face;
  return indices[at] === indices[at + 1] || indices[at + 1] === indices[at + 2] || indices[at + 2] === indices[at];
}

/** How far rounding to single precision may have moved the face: two units in the last place of its coordinates. */
export function roundingOf({ positions, indices }: TriangleMesh, face: number): number {
  let largest = 0;
  for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
    const at = 3 * indices[corner];
    largest = Math.max(largest, Math.abs(positions[at]), Math.abs(positions[at + 1]), Math.abs(positions[at + 2]));
  }
  return largest * 2 ** -22;
}
