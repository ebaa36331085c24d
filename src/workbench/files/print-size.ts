import * as bounds from '../../geometry/maths/bounds.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { BOOLEANS } from '../../geometry/meshes/repair-request.ts';
import { placedBounds } from '../../geometry/models/placed-bounds.ts';
import type { NodeId, SceneNode, Transform } from '../../scene/document.ts';
import { originalsOf } from '../../scene/originals.ts';
import { nodeMeshes, type Scope } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';
import { MILLIMETRES_PER_UNIT, printFromModel, usualPrintScale } from './export-node.ts';

/** A print that is smaller or larger was most likely modelled in another unit. */
export const USUAL_PRINT_MM = { min: 5, max: 2000 };
/** An STL is meant to be in millimetres, and may well hold a small part. */
const LEAST_STL_MM = 1;
/** The longest side that such a model starts at. */
const FIRST_PRINT_MM = 100;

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

/** The longest side of any of these nodes' files, in the scene's units. It is known without reading a model. */
export function longestInScene(workbench: Workbench, nodes: readonly SceneNode[]): number {
  const { assets } = workbench.session.getState();
  const sides = nodes.flatMap(({ asset, scale }) =>
    assets[asset] ? bounds.size(assets[asset].bounds).map((side, axis) => side * Math.abs(scale[axis])) : [],
  );
  return Math.max(0, ...sides);
}

/** A longest side in millimetres, if the nodes have no unit, and would be of an unlikely size with a unit of a millimetre. */
export function suggestedPrintSize(workbench: Workbench, nodes: readonly SceneNode[]): number | undefined {
  const { scene } = workbench;
  if (scene.unit || usualPrintScale(workbench, nodes) !== 1) return undefined;
  if (nodes.some((node) => isReshaped(workbench, node))) return undefined;
  const originals = nodes.flatMap((node) => originalsOf(scene, node));
  const sources = scene.nodes.filter(({ id }) => originals.includes(id));
  // The scale of a capture means nothing.
  if (sources.some(({ asset }) => workbench.session.getState().assets[asset]?.splats > 0)) return FIRST_PRINT_MM;
  const isStl = sources.some(({ name }) => /\.stl$/i.test(name));
  const [longest, least] = [longestInScene(workbench, nodes), isStl ? LEAST_STL_MM : USUAL_PRINT_MM.min];
  return longest > 0 && (longest < least || longest > USUAL_PRINT_MM.max) ? FIRST_PRINT_MM : undefined;
}

/** As `usualPrintScale`, unless there is a size to suggest. */
export function sensiblePrintScale(workbench: Workbench, nodes: readonly SceneNode[]): number {
  const size = suggestedPrintSize(workbench, nodes);
  const longest = longestInScene(workbench, nodes);
  return size && longest > 0 ? size / longest : usualPrintScale(workbench, nodes);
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

/** Whether a cut or a boolean went into it, after which its sides are no longer those that were typed. */
function isReshaped({ scene }: Workbench, node: SceneNode): boolean {
  const lineage = new Set([node]);
  for (const { recipe } of lineage)
    for (const source of scene.nodes) if (source.id === recipe?.source) lineage.add(source);
  return [...lineage].some(({ recipe }) => ['cut', ...BOOLEANS].includes(recipe?.operation ?? ''));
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
  if (nodes.some((node) => isReshaped(workbench, node))) return millimetresPerUnit;
  const asTyped = nodes.map((node) => ({ ...node, ...side.placements.get(originalsOf(workbench.scene, node)[0]) }));
  const fitted = side.millimetres / (await printSize(workbench, asTyped, scope))[side.axis];
  return canPrintAt(fitted) ? fitted : millimetresPerUnit;
}
