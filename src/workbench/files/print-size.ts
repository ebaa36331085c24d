import * as bounds from '../../geometry/bounds.ts';
import { placedBounds } from '../../geometry/placed-bounds.ts';
import type { Vec3 } from '../../geometry/vec3.ts';
import type { SceneNode } from '../../scene/document.ts';
import { assetModel } from '../assets.ts';
import { printFromModel } from './export-node.ts';

/** Width, depth and height on a printer's bed, in the scene's units. */
export async function printSize(nodes: readonly SceneNode[]): Promise<Vec3> {
  return bounds.size((await Promise.all(nodes.map(printBounds))).reduce(bounds.union, bounds.EMPTY));
}

async function printBounds(node: SceneNode): Promise<bounds.Bounds> {
  return placedBounds(await assetModel(node.asset), printFromModel(node), 'triangles');
}
