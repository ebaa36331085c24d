import { size } from '../geometry/bounds.ts';
import { placedBounds } from '../geometry/placed-bounds.ts';
import type { Vec3 } from '../geometry/vec3.ts';
import type { SceneNode } from '../scene/document.ts';
import { assetModel } from './assets.ts';
import { printFromModel } from './export-node.ts';

/** Width, depth and height on a printer's bed, in the scene's units. */
export async function printSize(node: SceneNode): Promise<Vec3> {
  return size(placedBounds(await assetModel(node.asset), printFromModel(node), 'triangles'));
}
