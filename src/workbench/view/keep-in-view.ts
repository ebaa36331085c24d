import { center, longestSide, nearestWithin, type Bounds } from '../../geometry/maths/bounds.ts';
import { distance } from '../../geometry/maths/vec3.ts';
import { sceneBounds } from '../../runtime/node-bounds.ts';
import type { ItemId } from '../../scene/items.ts';
import { poseFraming } from '../../scene/view-camera.ts';
import { boundsOfItems, itemsUnder } from '../item-bounds.ts';
import { selectedIds } from '../selection.ts';
import type { Workbench } from '../workbench.ts';
import { frameBox } from './framing.ts';

/** A smaller change of size, such as one step of a drag, leaves the camera alone. */
const LEAP = 2;

/**
 * Runs a change of the selection's size, and then frames the selection if the view has become useless: the selection
 * has grown around the camera, or the whole scene has leapt in size with it.
 */
export function keepInView(workbench: Workbench, resize: () => void): void {
  const measure = (): Bounds[] => [
    boundsOfItems(workbench, itemsUnder(workbench, selectedIds(workbench))),
    sceneBounds(workbench.runtime),
  ];
  const [before, sceneBefore] = measure();
  resize();
  const [after, sceneAfter] = measure();
  const leaps = (from: Bounds, to: Bounds): boolean =>
    longestSide(to) > LEAP * longestSide(from) || longestSide(from) > LEAP * longestSide(to);
  const { position } = workbench.session.getState().camera;
  const holdsCamera = (box: Bounds): boolean => distance(nearestWithin(box, position), position) === 0;
  const engulfs = holdsCamera(after) && !holdsCamera(before) && longestSide(after) > 1.1 * longestSide(before);
  if (engulfs) frameBox(workbench, after);
  else if (leaps(sceneBefore, sceneAfter)) frameBox(workbench, sceneAfter);
}

/** Runs a change that spreads an item out, and draws the camera back with it. A camera that was close up stays where it is. */
export function keepWholeInView(workbench: Workbench, id: ItemId, spread: () => void): void {
  const { camera } = workbench.session.getState();
  const measure = (): Bounds => boundsOfItems(workbench, itemsUnder(workbench, [id]));
  /** The camera's distance, as a share of the one that frames the box. */
  const room = (box: Bounds): number =>
    distance(camera.position, center(box)) /
    distance(poseFraming(box, camera, workbench.runtime.screen.aspect).position, center(box));
  const before = measure();
  spread();
  const after = measure();
  if (room(before) > 0.75 && room(after) < Math.min(1, room(before))) frameBox(workbench, after);
}
