import type { PointLook } from '../../geometry/points/point-look.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById, updateNode } from '../../scene/edits.ts';
import type { Workbench } from '../workbench.ts';

/** Changes how an object's points are coloured and shaded. What is left out stays, and `undefined` gives the default again. */
export function setPointLook(workbench: Workbench, id: NodeId, look: PointLook): void {
  const { name, points } = nodeById(workbench.scene, id);
  workbench.history.edit(`Change the points of ${name}`, updateNode(id, { points: { ...points, ...look } }));
}
