/** Finds the walls that the health check calls thin. */
import { cornersOf } from '../../geometry/health/crossing.ts';
import { fromLongestEdge, lengthSquared, measureFaces } from '../../geometry/health/faces.ts';
import { KIND, type WallPiece } from '../../geometry/health/findings.ts';
import { cutLargeFaces, PARALLEL } from '../../geometry/health/thin-walls.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { BoxTree } from './box-tree.ts';
import type { EditMesh } from './edit-mesh.ts';
import { castRay } from './searches.ts';

/** A piece of a face, with its corners moved to the middle of the thin wall behind it. */
export type WallCore = WallPiece;

/** A thin piece that is longer than `longest` is halved, and each half is tried again. */
export async function findThin(mesh: EditMesh, thickness: number, longest = Infinity): Promise<WallCore[]> {
  const measures = await measureFaces(mesh);
  const pieces = await cutLargeFaces(mesh, measures);
  const [tree, cores] = [new BoxTree(mesh, mesh.rounding), [] as WallCore[]];
  const probe = (face: number, corners: readonly Vec3[], area: number): void => {
    const inwards = vec3.scale(mesh.normalOf(face), -1);
    let [depth, far] = [thickness - mesh.rounding, -1];
    const meet = (met: number, distance: number): void => {
      if (met !== face && distance < depth && distance >= mesh.rounding) [depth, far] = [distance, met];
    };
    castRay(tree, mesh, vec3.scale(corners.reduce(vec3.add), 1 / 3), inwards, meet, thickness);
    if (far < 0 || vec3.dot(mesh.normalOf(far), inwards) <= PARALLEL) return;
    const [from, to, apex] = fromLongestEdge(corners[0], corners[1], corners[2], lengthSquared);
    if (vec3.distance(from, to) <= longest) {
      cores.push({ face, area, corners: corners.map((corner) => vec3.add(corner, vec3.scale(inwards, depth / 2))) });
      return;
    }
    probe(face, [from, vec3.between(from, to, 0.5), apex], area / 2);
    probe(face, [vec3.between(from, to, 0.5), to, apex], area / 2);
  };
  for (let face = 0; face < mesh.faceCount; face++)
    if (!(measures.kinds[face] & (KIND.cutUp | KIND.degenerate)))
      probe(face, cornersOf(mesh, face), measures.areas[face]);
  for (const { face, corners, area } of pieces) probe(face, corners, area);
  return cores;
}
