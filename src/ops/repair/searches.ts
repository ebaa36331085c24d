/** Tests of a box for `BoxTree.search`, and rays through a tree. */
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { BoxTree } from './box-tree.ts';

type BoxTest = (boxes: Float32Array, at: number) => boolean;

/** Coordinates in either precision. */
export interface Surface {
  readonly positions: ArrayLike<number>;
  readonly indices: Uint32Array;
}

export const boxesNear =
  ([x, y, z]: Vec3, reach: number): BoxTest =>
  (boxes, at) =>
    Math.max(boxes[at] - x, boxes[at + 1] - y, boxes[at + 2] - z) <= reach &&
    Math.max(x - boxes[at + 3], y - boxes[at + 4], z - boxes[at + 5]) <= reach;

/** Visits each face that a ray meets, in no order. `leaves` tells that the ray comes from behind it. */
export function castRay(
  tree: BoxTree,
  { positions: p, indices }: Surface,
  origin: Vec3,
  direction: Vec3,
  visit: (face: number, distance: number, leaves: boolean) => void,
  far = Infinity,
): void {
  const enters: BoxTest = (boxes, at) => {
    let from = 0;
    let to = far;
    for (let axis = 0; axis < 3; axis++) {
      const low = (boxes[at + axis] - origin[axis]) / direction[axis];
      const high = (boxes[at + 3 + axis] - origin[axis]) / direction[axis];
      if (Math.min(low, high) > from) from = Math.min(low, high);
      if (Math.max(low, high) < to) to = Math.max(low, high);
    }
    return from <= to;
  };
  const [dx, dy, dz] = direction;
  // Möller and Trumbore's test.
  tree.search(enters, (face) => {
    const a = 3 * indices[3 * face];
    const b = 3 * indices[3 * face + 1];
    const c = 3 * indices[3 * face + 2];
    const ux = p[b] - p[a];
    const uy = p[b + 1] - p[a + 1];
    const uz = p[b + 2] - p[a + 2];
    const vx = p[c] - p[a];
    const vy = p[c + 1] - p[a + 1];
    const vz = p[c + 2] - p[a + 2];
    const wx = origin[0] - p[a];
    const wy = origin[1] - p[a + 1];
    const wz = origin[2] - p[a + 2];
    const hx = dy * vz - dz * vy;
    const hy = dz * vx - dx * vz;
    const hz = dx * vy - dy * vx;
    const determinant = ux * hx + uy * hy + uz * hz;
    const s = (wx * hx + wy * hy + wz * hz) / determinant;
    if (!(s >= 0 && s <= 1)) return;
    const qx = wy * uz - wz * uy;
    const qy = wz * ux - wx * uz;
    const qz = wx * uy - wy * ux;
    const t = (dx * qx + dy * qy + dz * qz) / determinant;
    const distance = (vx * qx + vy * qy + vz * qz) / determinant;
    if (t >= 0 && s + t <= 1 && distance > 0 && distance <= far) visit(face, distance, determinant < 0);
  });
}
