import { REMESH_RANGES } from '../../geometry/meshes/remesh-settings.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { resultName } from '../../scene/title.ts';
import { addDerived } from '../derive.ts';
import { assetFiles } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';

export interface SimplifyOptions {
  /** The most triangles that the result may have. */
  readonly faces: number;
  readonly signal?: AbortSignal;
}

export interface SimplifyReport {
  /** The result's. */
  readonly node: NodeId;
  /** More than was asked for, if its borders and seams allow no fewer. */
  readonly triangles: number;
}

async function simplify(
  workbench: Workbench,
  node: SceneNode,
  faces: number,
  context: JobContext,
): Promise<SimplifyReport> {
  const model = await workbench.runtime.models.read(node.asset, context);
  if (!model.primitives.some(({ kind }) => kind === 'triangles')) throw new Error('it has no triangles to simplify');
  const asset = model.usualMillimetresPerUnit ? assetFiles(workbench, node.asset, node.name) : undefined;
  const [{ gpu }, { simplifyModel }] = await Promise.all([workbench.runtime.engine(), import('./simplify-model.ts')]);
  const { glb, triangles } = await simplifyModel(gpu, { model, faces, asset }, context);
  const id = await addDerived(workbench, {
    source: node.id,
    name: resultName(node.name, 'simplified'),
    file: { path: 'simplified.glb', blob: glb },
    recipe: { operation: 'simplify', parameters: { faces } },
    label: `Simplify ${node.name}`,
    signal: context.signal,
  });
  return { node: id, triangles };
}

/** Adds a copy with fewer triangles and the same look in a node's place, and hides the node, as one undo step. */
export async function simplifyNode(
  workbench: Workbench,
  id: NodeId,
  options: SimplifyOptions,
): Promise<SimplifyReport> {
  const node = nodeById(workbench.scene, id);
  const { faces, signal } = { ...options };
  const { min, max } = REMESH_RANGES.faces;
  if (!(Number.isInteger(faces) && faces >= min && faces <= max))
    throw new RangeError(`faces must be a whole number from ${min} to ${max}, not ${faces}`);
  return workbench.jobs.run(`Simplifying ${node.name}`, (context) => simplify(workbench, node, faces, context), {
    signal,
    subject: node.name,
  });
}
