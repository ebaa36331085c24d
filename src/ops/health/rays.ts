import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { TriangleTree } from '../remesh/triangle-tree.ts';
import type { Faces } from './faces.ts';

/** A mesh with equal positions merged, and what the checks share about it. */
export interface Surface extends Faces {
  readonly mesh: TriangleMesh;
  readonly tree: TriangleTree;
}

/** A ray through an edge must not slip between the two faces. */
const EDGE_SLACK = 1e-9;

/** Calls `onHit` for each face that the ray meets from `tMin` to `tMax`, in no order. It may return a lower `tMax`. */
export function castRay(
  { mesh, tree, areas }: Surface,
  origin: Vec3,
  direction: Vec3,
  [tMin, tMax]: readonly [number, number],
  onHit: (face: number, t: number) => number | void,
): void {
  const inverse = direction.map((part) => 1 / (part || 1e-300));
  let reach = tMax;
  tree.search(
    (boxes, at) => {
      let [enter, leave] = [tMin, reach];
      for (let axis = 0; axis < 3; axis++) {
        const low = (boxes[at + axis] - origin[axis]) * inverse[axis];
        const high = (boxes[at + 3 + axis] - origin[axis]) * inverse[axis];
        enter = Math.max(enter, Math.min(low, high));
        leave = Math.min(leave, Math.max(low, high));
      }
      return enter <= leave + EDGE_SLACK * Math.abs(leave);
    },
    (face) => {
      const t = areas[face] > 0 ? hitTriangle(mesh, face, origin, direction) : NaN;
      if (t >= tMin && t <= reach) reach = onHit(face, t) ?? reach;
    },
  );
}

/** Möller and Trumbore's test. A miss is NaN. */
export function hitTriangle({ positions: p, indices }: TriangleMesh, face: number, origin: Vec3, d: Vec3): number {
  const [a, b, c] = [3 * indices[3 * face], 3 * indices[3 * face + 1], 3 * indices[3 * face + 2]];
  const [ux, uy, uz] = [p[b] - p[a], p[b + 1] - p[a + 1], p[b + 2] - p[a + 2]];
  const [vx, vy, vz] = [p[c] - p[a], p[c + 1] - p[a + 1], p[c + 2] - p[a + 2]];
  const [sx, sy, sz] = [origin[0] - p[a], origin[1] - p[a + 1], origin[2] - p[a + 2]];
  const [hx, hy, hz] = [d[1] * vz - d[2] * vy, d[2] * vx - d[0] * vz, d[0] * vy - d[1] * vx];
  const [qx, qy, qz] = [sy * uz - sz * uy, sz * ux - sx * uz, sx * uy - sy * ux];
  const determinant = ux * hx + uy * hy + uz * hz;
  const s = (sx * hx + sy * hy + sz * hz) / determinant;
  const t = (d[0] * qx + d[1] * qy + d[2] * qz) / determinant;
  const inside = s >= -EDGE_SLACK && t >= -EDGE_SLACK && s + t <= 1 + EDGE_SLACK;
  return inside ? (vx * qx + vy * qy + vz * qz) / determinant : NaN;
}
