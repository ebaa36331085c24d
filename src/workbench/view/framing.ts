import { center, longestSide } from '../../geometry/maths/bounds.ts';
import { add, subtract } from '../../geometry/maths/vec3.ts';
import { poseSchema } from '../../scene/document.ts';
import type { ItemId } from '../../scene/items.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { viewportAspect } from './frames.ts';
import { boundsOfItems, itemsUnder } from '../editing/move-items.ts';
import { endComparison } from '../fit/store.ts';
import { sceneBounds } from '../node-bounds.ts';
import { poseFraming } from '../../scene/view-camera.ts';

/** Brings these items into view; with none, all the visible ones. */
export function frameNodes(ids: readonly ItemId[] = []): void {
  const box = ids.length > 0 ? boundsOfItems(itemsUnder(ids)) : sceneBounds();
  // The distance must suit the lens that the camera is left with.
  endComparison();
  const pose = sessionStore.getState().camera;
  // A note or a light has no size to frame: the camera slides until it is in the middle.
  const slid = { ...pose, target: center(box), position: add(center(box), subtract(pose.position, pose.target)) };
  const camera = ids.length > 0 && longestSide(box) === 0 ? slid : poseFraming(box, pose, viewportAspect());
  // A corrupt vertex can put the box farther out than a camera may go.
  if (poseSchema.safeParse(camera).success) sessionStore.setState({ camera });
}
