import { center, isEmpty, longestSide, type Bounds } from '../../geometry/maths/bounds.ts';
import { add, subtract } from '../../geometry/maths/vec3.ts';
import { sceneBounds } from '../../runtime/node-bounds.ts';
import { poseSchema } from '../../scene/document.ts';
import type { ItemId } from '../../scene/items.ts';
import { poseFraming } from '../../scene/view-camera.ts';
import { boundsOfItems, itemsUnder } from '../item-bounds.ts';
import type { Workbench } from '../workbench.ts';
import { hidePhoto } from './camera.ts';

/** Brings these items into view; with none, all the visible ones. */
export function frameItems(workbench: Workbench, ids: readonly ItemId[] = []): void {
  frameBox(
    workbench,
    ids.length > 0 ? boundsOfItems(workbench, itemsUnder(workbench, ids)) : sceneBounds(workbench.runtime),
  );
}

export function frameBox(workbench: Workbench, box: Bounds): void {
  // The distance must suit the lens that the camera is left with.
  hidePhoto(workbench);
  const pose = workbench.session.getState().camera;
  // A note or a light has no size to frame: the camera slides until it is in the middle.
  const slid = { ...pose, target: center(box), position: add(center(box), subtract(pose.position, pose.target)) };
  const camera =
    !isEmpty(box) && longestSide(box) === 0 ? slid : poseFraming(box, pose, workbench.runtime.screen.aspect);
  // A corrupt vertex can put the box farther out than a camera may go.
  if (poseSchema.safeParse(camera).success) workbench.session.setState({ camera });
}
