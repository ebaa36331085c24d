import { lengthAt, setAreaNormal } from '../../geometry/meshes/normals.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import type { EditMesh } from './edit-mesh.ts';

/** At a sharp tip, a vertex moves at most this many times as far as its faces. */
const MITRE = 2;

/**
 * By vertex, about the step that moves each of its faces outwards by one. It follows their normals, weighted by their
 * angles there. With `isMeant`, the other faces do not count.
 */
export function offsetsOf(mesh: EditMesh, isMeant?: (face: number) => unknown): Float64Array {
  const { positions: p, indices } = mesh;
  const [sums, angles, normal] = [new Float64Array(p.length), new Float64Array(p.length / 3), new Float64Array(3)];
  for (let first = 0; first < indices.length; first += 3) {
    if (isMeant && !isMeant(first / 3)) continue;
    setAreaNormal(normal, mesh, first);
    const length = lengthAt(normal, 0);
    for (let corner = first; corner < first + 3 && length > 0; corner++) {
      const own = 3 * indices[corner];
      const a = 3 * indices[nextCorner(corner)];
      const b = 3 * indices[nextCorner(nextCorner(corner))];
      let dot = 0;
      for (let axis = 0; axis < 3; axis++) dot += (p[a + axis] - p[own + axis]) * (p[b + axis] - p[own + axis]);
      const angle = Math.atan2(length, dot);
      angles[own / 3] += angle;
      for (let axis = 0; axis < 3; axis++) sums[own + axis] += (angle * normal[axis]) / length;
    }
  }
  for (let at = 0; at < sums.length; at += 3) {
    const length = lengthAt(sums, at);
    const factor = length > 0 ? Math.min(MITRE, angles[at / 3] / length) / length : 0;
    for (let axis = 0; axis < 3; axis++) sums[at + axis] *= factor;
  }
  return sums;
}
