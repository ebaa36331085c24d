import { surfaceOf, type Surface } from '../../geometry/compare/surface.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { withName } from '../../runtime/jobs.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { nodeModel } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';

export function twoNodes(
  workbench: Workbench,
  id: NodeId,
  referenceId: NodeId,
): [node: SceneNode, reference: SceneNode] {
  const [node, reference] = [nodeById(workbench.scene, id), nodeById(workbench.scene, referenceId)];
  if (node === reference) throw new Error(`${node.name}: choose another object as its reference.`);
  return [node, reference];
}

/** An object with its edits, by default where it stands in the world. */
export async function nodeSurface(
  workbench: Workbench,
  node: SceneNode,
  context: JobContext,
  placing = worldFromModel(node),
): Promise<Surface> {
  return surfaceOf(await nodeModel(workbench, node, context), placing);
}

export const referenceSurface = (workbench: Workbench, reference: SceneNode, context: JobContext): Promise<Surface> =>
  nodeSurface(workbench, reference, context).catch((error: unknown) => {
    context.signal.throwIfAborted();
    throw new Error(`its reference ${withName(reference.name, error).message}`, { cause: error });
  });
