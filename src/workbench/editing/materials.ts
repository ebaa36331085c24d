import type { MaterialOverride } from '../../geometry/looks/material-override.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById, updateItems, updateNode } from '../../scene/edits.ts';
import type { EditOptions } from '../../scene/history.ts';
import { describeItems, type ItemId } from '../../scene/items.ts';
import { itemsUnder } from '../item-bounds.ts';
import type { Workbench } from '../workbench.ts';

export interface MaterialOptions extends EditOptions {
  /** Drops the factors that were set before. */
  readonly replace?: boolean;
}

const objectsIn = (workbench: Workbench, ids: readonly ItemId[]): SceneNode[] =>
  itemsUnder(workbench, ids).flatMap(({ list, value }) => (list === 'nodes' ? value : []));

/** Undefined if no factor is left. */
export function mergedMaterial(
  before: MaterialOverride | undefined,
  patch: MaterialOverride,
  { replace }: MaterialOptions,
): MaterialOverride | undefined {
  const factors = Object.entries(replace ? patch : { ...before, ...patch }).filter(([, value]) => value !== undefined);
  return factors.length > 0 ? Object.fromEntries(factors) : undefined;
}

/** Sets factors over those of the objects' own materials. One given as `undefined` goes back to the file's. */
export function setMaterial(
  workbench: Workbench,
  which: ItemId | readonly ItemId[],
  patch: MaterialOverride,
  options: MaterialOptions = {},
): void {
  const ids = [which].flat();
  const patches = objectsIn(workbench, ids).map(
    ({ id, material }) => [id, { material: mergedMaterial(material, patch, options) }] as const,
  );
  workbench.history.edit(
    `Change the material of ${describeItems(workbench.scene, ids)}`,
    updateItems(patches),
    options,
  );
}

/** Chooses one of the material variants of an object's file by its name, or with `undefined` the file's default. */
export function setVariant(workbench: Workbench, id: NodeId, variant: string | undefined): void {
  const { name, asset } = nodeById(workbench.scene, id);
  if (variant !== undefined && !workbench.session.getState().assets[asset]?.variants?.includes(variant))
    throw new RangeError(`${name} has no variant "${variant}".`);
  workbench.history.edit(`Change the variant of ${name}`, updateNode(id, { variant }));
}

/** Says which of the path tracer's rays meet these objects. */
export function setRays(workbench: Workbench, which: ItemId | readonly ItemId[], patch: SceneNode['rays']): void {
  const ids = [which].flat();
  const patches = objectsIn(workbench, ids).map(({ id, rays }) => [id, { rays: { ...rays, ...patch } }] as const);
  workbench.history.edit(`Change the rays that meet ${describeItems(workbench.scene, ids)}`, updateItems(patches));
}
