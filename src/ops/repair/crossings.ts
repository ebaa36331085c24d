/** Finds the faces that cross, by the rule of the health check. */
import { refuse } from '../../formats/format-error.ts';
import { facesIntersect } from '../../geometry/health/crossing.ts';
import { FLATNESS } from '../../geometry/health/faces.ts';
import { gather, sequence } from '../../geometry/maths/arrays.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { lengthAt, setAreaNormal } from '../../geometry/meshes/normals.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import { BoxTree } from './box-tree.ts';
import type { EditMesh } from './edit-mesh.ts';

/** More pairs than this are a heap of loose triangles. */
const MAX_PAIRS = 300_000;

/** Makes a quick test that settles nearly all pairs of faces that do not cross. */
function screenOf(mesh: TriangleMesh, rounding: number): (a: number, b: number) => boolean {
  const { positions: p, indices } = mesh;
  const [normals, normal] = [new Float64Array(indices.length), new Float64Array(3)];
  const isFlat = new Uint8Array(indices.length / 3);
  for (let first = 0; first < indices.length; first += 3) {
    setAreaNormal(normal, mesh, first);
    const length = lengthAt(normal, 0);
    let longest = 0;
    for (let corner = first; corner < first + 3; corner++) {
      const a = 3 * indices[corner];
      const b = 3 * indices[nextCorner(corner)];
      longest = Math.max(longest, (p[a] - p[b]) ** 2 + (p[a + 1] - p[b + 1]) ** 2 + (p[a + 2] - p[b + 2]) ** 2);
      normals[corner] = normal[corner - first] / length;
    }
    isFlat[first / 3] = Number(!(length > FLATNESS * longest));
  }

  /** Whether the face lies wholly on one side of the other's plane, but for the vertices that they share. */
  const isOffPlane = (face: number, other: number): boolean => {
    const at = 3 * other;
    const origin = 3 * indices[at];
    let low = Infinity;
    let high = -Infinity;
    for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
      const vertex = indices[corner];
      if (vertex === indices[at] || vertex === indices[at + 1] || vertex === indices[at + 2]) continue;
      const height =
        (p[3 * vertex] - p[origin]) * normals[at] +
        (p[3 * vertex + 1] - p[origin + 1]) * normals[at + 1] +
        (p[3 * vertex + 2] - p[origin + 2]) * normals[at + 2];
      if (height < low) low = height;
      if (height > high) high = height;
    }
    return low <= high && (low > rounding || high < -rounding);
  };

  /** The same for a plane that stands upright on one of the other's edges. */
  const isBeside = (face: number, other: number): boolean => {
    const at = 3 * other;
    for (let edge = at; edge < at + 3; edge++) {
      const from = 3 * indices[edge];
      const to = 3 * indices[nextCorner(edge)];
      const ex = p[to] - p[from];
      const ey = p[to + 1] - p[from + 1];
      const ez = p[to + 2] - p[from + 2];
      const x = ey * normals[at + 2] - ez * normals[at + 1];
      const y = ez * normals[at] - ex * normals[at + 2];
      const z = ex * normals[at + 1] - ey * normals[at];
      let isOutside = true;
      for (let corner = 3 * face; corner < 3 * face + 3 && isOutside; corner++) {
        const v = 3 * indices[corner];
        isOutside =
          v === from ||
          v === to ||
          (p[v] - p[from]) * x + (p[v + 1] - p[from + 1]) * y + (p[v + 2] - p[from + 2]) * z > 0;
      }
      if (isOutside) return true;
    }
    return false;
  };

  return (a, b) =>
    isOffPlane(a, b) || isOffPlane(b, a) || isFlat[a] + isFlat[b] > 0 || isBeside(a, b) || isBeside(b, a);
}

/** The faces that are not cleared, and those whose boxes touch theirs. */
function suspectsOf(mesh: EditMesh): Uint32Array {
  const [{ positions: p, indices, cleared, rounding }, all] = [mesh, sequence(mesh.faceCount)];
  const changed = all.filter((face) => !cleared[face]);
  if (changed.length === 0) return changed;
  if (changed.length > all.length / 4) return all;
  const tree = new BoxTree({ positions: p, indices: gather(indices, 3, changed) }, 2 * rounding);
  const box = new Float32Array(6);
  return all.filter((face) => {
    for (let axis = 0; axis < 3; axis++) {
      const a = p[3 * indices[3 * face] + axis];
      const b = p[3 * indices[3 * face + 1] + axis];
      const c = p[3 * indices[3 * face + 2] + axis];
      box[axis] = Math.min(a, b, c);
      box[3 + axis] = Math.max(a, b, c);
    }
    return tree.touches(box);
  });
}

/** The faces that cross another, or overlap or touch it. All others are `cleared` afterwards. */
export function findCrossing(mesh: EditMesh): Set<number> {
  const [faces, { cleared, rounding }] = [suspectsOf(mesh), mesh];
  const some = { positions: mesh.positions, indices: gather(mesh.indices, 3, faces) };
  const [areApart, found] = [screenOf(some, rounding), new Set<number>()];
  let pairs = 0;
  new BoxTree(some, rounding).forEachPair((a, b) => {
    if ((cleared[faces[a]] && cleared[faces[b]]) || areApart(a, b) || !facesIntersect(some, a, b)) return;
    if (++pairs > MAX_PAIRS) refuse('too many of its faces cross each other to mend them one by one; remesh it');
    found.add(faces[a]).add(faces[b]);
  });
  cleared.fill(1);
  for (const face of found) cleared[face] = 0;
  return found;
}
