import { bareTriangles } from '../../geometry/meshes/merge-triangles.ts';
import type { MeshMeasures } from '../../ops/parts/measure.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { nodeMeshes, type Scope } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';

/** The meshes of a node or of some of its parts, as they stand in the scene and in its unit. */
export async function measureNode(
  workbench: Workbench,
  id: NodeId,
  { signal, ...scope }: Scope & { readonly signal?: AbortSignal } = {},
): Promise<MeshMeasures> {
  const node = nodeById(workbench.scene, id);
  const model = bareTriangles(await nodeMeshes(workbench, node, undefined, scope));
  return runInWorker('measure', { model, worldFromModel: worldFromModel(node) }, { signal });
}
