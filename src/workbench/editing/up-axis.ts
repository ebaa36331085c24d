import type { UpAxis } from '../../geometry/models/model.ts';
import { modelBounds } from '../../runtime/node-bounds.ts';
import { assembledNode } from '../../runtime/node-parts.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById, updateNode } from '../../scene/edits.ts';
import { DocumentError } from '../../scene/parse.ts';
import { STANDING_ROTATIONS, stoodUp } from '../../scene/placement.ts';
import type { Workbench } from '../workbench.ts';

/** Turns a node so that this axis of its file points up. */
export function setUpAxis(workbench: Workbench, id: NodeId, axis: UpAxis): void {
  if (!Object.hasOwn(STANDING_ROTATIONS, axis)) {
    throw new DocumentError(`The up axis must be one of ${Object.keys(STANDING_ROTATIONS).join(', ')}.`);
  }
  const node = nodeById(workbench.scene, id);
  workbench.history.edit(
    `Stand up ${node.name}`,
    updateNode(id, stoodUp(modelBounds(workbench.runtime, assembledNode(node)), node, axis)),
  );
}
