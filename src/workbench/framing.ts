import { poseSchema, type NodeId } from '../scene/document.ts';
import { nodeById } from '../scene/edits.ts';
import { currentScene } from '../scene/scene-store.ts';
import { sessionStore } from '../scene/session-store.ts';
import { viewportAspect } from './frames.ts';
import { sceneBounds } from './node-bounds.ts';
import { poseFraming } from '../scene/view-camera.ts';

export { nodeBounds, sceneBounds } from './node-bounds.ts';

/** Brings these nodes into view; with none, all the visible ones. */
export function frameNodes(ids: readonly NodeId[] = []): void {
  const box = ids.length > 0 ? sceneBounds(ids.map((id) => nodeById(currentScene(), id))) : sceneBounds();
  const camera = poseFraming(box, sessionStore.getState().camera, viewportAspect());
  // A corrupt vertex can put the box farther out than a camera may go.
  if (poseSchema.safeParse(camera).success) sessionStore.setState({ camera });
}
