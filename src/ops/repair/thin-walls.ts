/** Thickens the walls that the health check calls thin, by moving both their sides outwards. */
import { measureFaces } from '../../geometry/health/faces.ts';
import { KIND } from '../../geometry/health/findings.ts';
import { cutLargeFaces, PARALLEL } from '../../geometry/health/thin-walls.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { BoxTree } from './box-tree.ts';
import type { EditMesh } from './edit-mesh.ts';
import { offsetsOf } from './offsets.ts';
import { castRay } from './searches.ts';

/** Walls are made this many times the limit, so that few need another pass. */
const MARGIN = 1.03;
const MAX_PASSES = 4;

/** For each face on a thin wall, the least thickness that its rays find. */
export async function findThin(mesh: EditMesh, thickness: number): Promise<Map<number, number>> {
  const measures = await measureFaces(mesh);
  const pieces = await cutLargeFaces(mesh, measures);
  const [tree, thin] = [new BoxTree(mesh, mesh.rounding), new Map<number, number>()];
  const probe = (face: number, corners: readonly Vec3[]): void => {
    const [middle, inwards] = [vec3.scale(corners.reduce(vec3.add), 1 / 3), vec3.scale(mesh.normalOf(face), -1)];
    let [depth, far] = [thickness - mesh.rounding, -1];
    const meet = (met: number, distance: number): void => {
      if (met !== face && distance < depth && distance >= mesh.rounding) [depth, far] = [distance, met];
    };
    castRay(tree, mesh, middle, inwards, meet, thickness);
    if (far >= 0 && vec3.dot(mesh.normalOf(far), inwards) > PARALLEL)
      thin.set(face, Math.min(depth, thin.get(face) ?? depth));
  };
  for (let face = 0; face < mesh.faceCount; face++) {
    if (measures.kinds[face] & (KIND.cutUp | KIND.degenerate)) continue;
    probe(
      face,
      mesh.cornersOf(face).map((vertex) => mesh.point(vertex)),
    );
  }
  for (const { face, corners } of pieces) probe(face, corners);
  return thin;
}

export async function thickenWalls(mesh: EditMesh, thickness: number): Promise<void> {
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const thin = await findThin(mesh, thickness);
    if (thin.size === 0) return;
    const lacks = new Map<number, number>();
    for (const [face, depth] of thin)
      for (const vertex of mesh.cornersOf(face))
        lacks.set(vertex, Math.max(lacks.get(vertex) ?? 0, MARGIN * thickness - depth));
    const offsets = offsetsOf(mesh, (face) => thin.has(face));
    for (const [vertex, lack] of lacks)
      mesh.moveVertex(vertex, vec3.add(mesh.point(vertex), vec3.scale(vec3.at(offsets, vertex), lack / 2)));
  }
}
