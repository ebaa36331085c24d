import * as bounds from '../../geometry/maths/bounds.ts';
import type { EditOptions } from '../../scene/history.ts';
import { isMovable, moveTogether, verbOf, type Motion, type Movable } from '../../scene/item-transforms.ts';
import { describeItems, type ItemId } from '../../scene/items.ts';
import { boundsOfItems, itemsUnder } from '../item-bounds.ts';
import type { Workbench } from '../workbench.ts';

export type MoveOptions = Partial<Motion>;

/** Gives the function that moves these items as one, each time from where they stand now. */
export function startMoving(
  workbench: Workbench,
  ids: readonly ItemId[],
): (motion: MoveOptions, options?: EditOptions) => void {
  const items: Movable[] = itemsUnder(workbench, ids).filter(isMovable);
  const [box, name] = [boundsOfItems(workbench, items), describeItems(workbench.scene, ids)];
  return (motion, options) => {
    const pivot = motion.pivot ?? (bounds.isEmpty(box) ? [0, 0, 0] : bounds.center(box));
    workbench.history.edit(`${verbOf(motion)} ${name}`, moveTogether(items, { ...motion, pivot }), options);
  };
}
