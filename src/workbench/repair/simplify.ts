import { REMESH_RANGES } from '../../geometry/meshes/remesh-settings.ts';
import { hasTriangles } from '../../geometry/models/model.ts';
import { assembled } from '../../geometry/models/shown-model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { resultName } from '../../scene/title.ts';
import { addDerived } from '../derive.ts';
import { assetFiles, nodeMeshes, scopeIn, type Scope } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';
import { onAnyDevice } from './any-device.ts';

/** Unless `posed` or `parts` is given, a rigged glTF stays animated. */
export interface SimplifyOptions extends Scope {
  /** The most triangles that the result may have. */
  readonly faces: number;
  readonly signal?: AbortSignal;
}

export interface SimplifyReport {
  /** The id of the result. */
  readonly node: NodeId;
  /** More than was asked for, if its borders and seams allow no fewer. */
  readonly triangles: number;
}

async function simplify(
  workbench: Workbench,
  node: SceneNode,
  { faces, parts, posed = false }: SimplifyOptions,
  context: JobContext,
): Promise<SimplifyReport> {
  const model = await nodeMeshes(workbench, node, context, { parts, posed });
  if (!hasTriangles(model)) throw new Error('it has no triangles to simplify');
  const asset =
    model.usualMillimetresPerUnit && !parts && !posed ? assetFiles(workbench, node.asset, node.name) : undefined;
  const { simplifyModel } = await import('./simplify-model.ts');
  const { glb, triangles, isRigged } = await onAnyDevice(workbench, context.signal, ({ gpu }) =>
    simplifyModel(gpu, { model, faces, asset }, context),
  );
  const isAnimated = !isRigged && !!workbench.session.getState().assets[node.asset]?.clips;
  const id = await addDerived(workbench, {
    source: node.id,
    name: resultName(node.name, 'simplified'),
    file: { path: 'simplified.glb', blob: glb },
    recipe: {
      operation: 'simplify',
      parameters: { faces },
      ...scopeIn({ parts, posed: isAnimated ? posed : undefined }),
    },
    edits: isRigged ? assembled(node) : undefined,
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
  return workbench.jobs.run(`Simplifying ${node.name}`, (context) => simplify(workbench, node, options, context), {
    signal,
    subject: node.name,
  });
}
