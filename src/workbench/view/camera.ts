import * as mat4 from '../../geometry/maths/mat4.ts';
import { poseSchema, type CameraPose } from '../../scene/document.ts';
import { checked } from '../../scene/parse.ts';
import type { Workbench } from '../workbench.ts';
import { withOwnLens } from './own-lens.ts';

/** Refuses a pose that a document could not hold. */
export function setCamera(workbench: Workbench, patch: Partial<CameraPose>): void {
  const camera = checked(poseSchema, { ...workbench.session.getState().camera, ...patch }, 'Cannot move the camera');
  workbench.session.setState({ camera });
}

/** The camera is no part of the history, so from now on it is carried through each move of the world that is done, undone or redone. */
export function carryCameraWithWorld(workbench: Workbench): void {
  workbench.history.subscribe(({ worldMove }) => {
    if (!worldMove) return;
    const pose = workbench.session.getState().camera;
    const [position, target] = [pose.position, pose.target].map((point) => mat4.transformPoint(worldMove, point));
    const camera = { ...pose, position, target };
    if (poseSchema.safeParse(camera).success) workbench.session.setState({ camera });
  });
}

/** The viewport's camera, without the roll and the lens that a comparison with a photo has lent it. */
export function ownCamera(workbench: Workbench): CameraPose {
  const { camera, photo } = workbench.session.getState();
  return photo ? withOwnLens(camera, photo.camera) : camera;
}

/** Takes the photo away, and leaves the camera where it stands with its own roll and lens. */
export function hidePhoto(workbench: Workbench): void {
  if (workbench.session.getState().photo)
    workbench.session.setState({ photo: undefined, camera: ownCamera(workbench) });
}
