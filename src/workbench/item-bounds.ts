import * as bounds from '../geometry/maths/bounds.ts';
import { nodeBounds } from '../runtime/node-bounds.ts';
import { anchorInWorld } from '../scene/anchors.ts';
import { isMovable, transformOf } from '../scene/item-transforms.ts';
import { anchorsOf, itemById, type Item, type ItemId } from '../scene/items.ts';
import { rowsUnder } from '../scene/outline.ts';
import type { Workbench } from './workbench.ts';

/** These items, and all that their groups hold. */
export function itemsUnder(workbench: Workbench, ids: readonly ItemId[]): Item[] {
  const scene = workbench.scene;
  return rowsUnder(
    scene,
    ids.map((id) => itemById(scene, id).value.id),
  ).map(({ item }) => item);
}

function boundsOfItem(workbench: Workbench, item: Item): bounds.Bounds {
  if (item.list === 'nodes') return nodeBounds(workbench.runtime, item.value);
  if (isMovable(item)) return bounds.ofPositions(transformOf(item).position);
  return bounds.ofPositions(anchorsOf(item).flatMap((anchor) => anchorInWorld(workbench.runtime, anchor)));
}

/** In world space. */
export const boundsOfItems = (workbench: Workbench, items: readonly Item[]): bounds.Bounds =>
  items.map((item) => boundsOfItem(workbench, item)).reduce(bounds.union, bounds.EMPTY);
