import type { UpAxis } from '../../geometry/models/model.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById, updateNode } from '../../scene/edits.ts';
import { DocumentError } from '../../scene/parse.ts';
import { currentScene, edit } from '../../scene/scene-store.ts';
import { modelBounds } from '../node-bounds.ts';
import { STANDING_ROTATIONS, stoodUp } from '../../scene/placement.ts';

/** Turns a node so that this axis of its file points up. */
export function setUpAxis(id: NodeId, axis: UpAxis): void {
  if (!Object.hasOwn(STANDING_ROTATIONS, axis)) {
    throw new DocumentError(`The up axis must be one of ${Object.keys(STANDING_ROTATIONS).join(', ')}.`);
  }
  const node = nodeById(currentScene(), id);
  edit(`Stand up ${node.name}`, updateNode(id, stoodUp(modelBounds(node), node, axis)));
}
