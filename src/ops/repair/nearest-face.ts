import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { triangleArea } from '../../geometry/meshes/normals.ts';
import { triangleDistanceSquared } from '../remesh/triangle-tree.ts';

/** Of the faces that have any area, the one that is nearest to a point, or -1, and the square of its distance. */
export function nearestFace(mesh: TriangleMesh, [x, y, z]: Vec3): { face: number; squared: number } {
  const [{ positions, indices }, nearest] = [mesh, { face: -1, squared: Infinity }];
  for (let face = 0; face < indices.length / 3; face++) {
    const squared = triangleDistanceSquared(mesh, face, x, y, z);
    if (!(squared < nearest.squared)) continue;
    if (triangleArea(positions, indices[3 * face], indices[3 * face + 1], indices[3 * face + 2]) > 0)
      [nearest.face, nearest.squared] = [face, squared];
  }
  return nearest;
}
