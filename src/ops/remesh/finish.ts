import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { triangulate, type QuadMesh } from '../../geometry/meshes/quad-mesh.ts';
import { settleOnLattice } from './lattice.ts';
import { simplifySolid } from './simplify.ts';
import { unfold } from './unfold.ts';

/** Triangles that stay closed and manifold when equal positions are merged, simplified if `faces` is given. */
export async function finishMesh(
  { mesh, voxelSize }: { readonly mesh: QuadMesh; readonly voxelSize: number },
  faces?: number,
  onProgress?: (fraction: number) => void,
): Promise<TriangleMesh> {
  const triangles = settleOnLattice(unfold(triangulate(mesh)), voxelSize);
  return faces === undefined
    ? triangles
    : settleOnLattice(await simplifySolid(triangles, faces, onProgress), voxelSize);
}
