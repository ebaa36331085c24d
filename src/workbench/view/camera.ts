import { poseSchema, type CameraPose } from '../../scene/document.ts';
import { checked } from '../../scene/parse.ts';
import { sessionStore } from '../../scene/session-store.ts';

/** Refuses a pose that a document could not hold. */
export function setCamera(patch: Partial<CameraPose>): void {
  const camera = checked(poseSchema, { ...sessionStore.getState().camera, ...patch }, 'Cannot move the camera');
  sessionStore.setState({ camera });
}
