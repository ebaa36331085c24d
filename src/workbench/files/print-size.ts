import * as bounds from '../../geometry/maths/bounds.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { placedBounds } from '../../geometry/models/placed-bounds.ts';
import type { NodeId, SceneNode, Transform } from '../../scene/document.ts';
import { originalsOf } from '../../scene/originals.ts';
import { nodeMeshes, type Scope } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';
import { MILLIMETRES_PER_UNIT, printFromModel } from './export-node.ts';

/** One side of a print, as it was typed. */
export interface TypedSide {
  /** Width, depth or height. */
  readonly axis: number;
  readonly millimetres: number;
  /** Where the objects stood then, by their originals. */
  readonly placements: ReadonlyMap<NodeId, Transform>;
}

/** How large to print. A typed side holds for later results of the same objects, whose extent differs a little. */
export interface PrintScale {
  readonly millimetresPerUnit: number;
  readonly side?: TypedSide;
}

/** Width, depth and height on a printer's bed, in the scene's units. */
export async function printSize(workbench: Workbench, nodes: readonly SceneNode[], scope?: Scope): Promise<Vec3> {
  return bounds.size(
    (await Promise.all(nodes.map((node) => printBounds(workbench, node, scope)))).reduce(bounds.union, bounds.EMPTY),
  );
}

async function printBounds(workbench: Workbench, node: SceneNode, scope?: Scope): Promise<bounds.Bounds> {
  return placedBounds(await nodeMeshes(workbench, node, undefined, scope), printFromModel(node), 'triangles');
}

export const canPrintAt = (millimetresPerUnit: number): boolean =>
  millimetresPerUnit >= MILLIMETRES_PER_UNIT.min && millimetresPerUnit <= MILLIMETRES_PER_UNIT.max;

export function placementsOf(workbench: Workbench, nodes: readonly SceneNode[]): TypedSide['placements'] {
  return new Map(
    nodes.flatMap((node) => {
      const { position, rotation, scale } = node;
      return originalsOf(workbench.scene, node).map((id) => [id, { position, rotation, scale }]);
    }),
  );
}

/** A typed side is measured as the objects stood when it was typed, so that turning one does not resize the print. */
export async function millimetresPerUnitOf(
  workbench: Workbench,
  nodes: readonly SceneNode[],
  { millimetresPerUnit, side }: PrintScale,
  scope?: Scope,
): Promise<number> {
  const ids = [...placementsOf(workbench, nodes).keys()];
  if (ids.length !== side?.placements.size || !ids.every((id) => side.placements.has(id))) return millimetresPerUnit;
  const asTyped = nodes.map((node) => ({ ...node, ...side.placements.get(originalsOf(workbench.scene, node)[0]) }));
  const fitted = side.millimetres / (await printSize(workbench, asTyped, scope))[side.axis];
  return canPrintAt(fitted) ? fitted : millimetresPerUnit;
}
