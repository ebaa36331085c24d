import * as bounds from '../../geometry/maths/bounds.ts';
import { anchorInWorld } from '../../scene/anchors.ts';
import { isMovable, moveTogether, transformOf, type Motion, type Movable } from '../../scene/item-transforms.ts';
import { describeItems, itemById, type Item, type ItemId } from '../../scene/items.ts';
import { rowsUnder } from '../../scene/outline.ts';
import { currentScene, edit, type EditOptions } from '../../scene/scene-store.ts';
import { nodeBounds } from '../node-bounds.ts';

/** These items, and all that their groups hold. */
export function itemsUnder(ids: readonly ItemId[]): Item[] {
  const scene = currentScene();
  return rowsUnder(
    scene,
    ids.map((id) => itemById(scene, id).value.id),
  ).map(({ item }) => item);
}

function boundsOfItem(item: Item): bounds.Bounds {
  if (item.list === 'nodes') return nodeBounds(item.value);
  if (isMovable(item)) return bounds.ofPositions(transformOf(item).position);
  const anchors = item.list === 'notes' ? [item.value.at] : item.list === 'measurements' ? item.value.points : [];
  return bounds.ofPositions(anchors.flatMap((anchor) => anchorInWorld(currentScene(), anchor)));
}

/** In world space. */
export const boundsOfItems = (items: readonly Item[]): bounds.Bounds =>
  items.map(boundsOfItem).reduce(bounds.union, bounds.EMPTY);

export type MoveOptions = Partial<Motion>;

/** Gives the function that moves these items as one, each time from where they stand now. */
export function startMoving(ids: readonly ItemId[]): (motion: MoveOptions, options?: EditOptions) => void {
  const items: Movable[] = itemsUnder(ids).filter(isMovable);
  const [box, name] = [boundsOfItems(items), describeItems(currentScene(), ids)];
  return (motion, options) => {
    const verb = motion.factor === undefined ? (motion.turn ? 'Rotate' : 'Move') : 'Scale';
    const pivot = motion.pivot ?? (bounds.isEmpty(box) ? [0, 0, 0] : bounds.center(box));
    edit(`${verb} ${name}`, moveTogether(items, { ...motion, pivot }), options);
  };
}
