import * as bounds from '../geometry/bounds.ts';
import * as mat4 from '../geometry/mat4.ts';
import { transformPoints } from '../geometry/merge-triangles.ts';
import type { Vec3 } from '../geometry/vec3.ts';
import type { SceneNode } from '../scene/document.ts';
import { assetModel } from './assets.ts';
import { printFromModel } from './export-node.ts';

const VALUES_AT_ONCE = 3 * 65536;

/** Width, depth and height on a printer's bed, in the scene's units. From the vertices, as a turned box is too large. */
export async function printSize(node: SceneNode): Promise<Vec3> {
  const { primitives, placements } = await assetModel(node.asset);
  const moved = new Float64Array(VALUES_AT_ONCE);
  let box = bounds.EMPTY;
  for (const { primitive, modelFromPrimitive } of placements) {
    const { kind, positions } = primitives[primitive];
    const printFromPrimitive = mat4.multiply(printFromModel(node), modelFromPrimitive);
    for (let at = 0; kind === 'triangles' && at < positions.length; at += VALUES_AT_ONCE) {
      const some = positions.subarray(at, at + VALUES_AT_ONCE);
      transformPoints(printFromPrimitive, some, moved);
      box = bounds.union(box, bounds.ofPositions(moved.subarray(0, some.length)));
    }
  }
  return bounds.size(box);
}
