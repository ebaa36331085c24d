/** Local repair. Each action puts a copy of the whole object in its place, as one undo step. */
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { bareTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { checkRepairRequest, type RepairRequest } from '../../geometry/meshes/repair-request.ts';
import { NO_PART, type PartId } from '../../geometry/models/parts.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { Hole, RepairFigures } from '../../ops/repair/repair-model.ts';
import type { RepairTask } from '../../ops/repair/tasks.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { splitJob } from '../../runtime/jobs.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { resultName } from '../../scene/title.ts';
import { addDerived } from '../derive.ts';
import { assetFiles, nodeMeshes, showingOf, type Scope } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';
import { pointInFile } from './clicked-point.ts';
import { sizedUnit } from './sized-unit.ts';

/** A glTF is mended at rest and stays animated. `posed` then tells only in which pose its holes or its shell were chosen. */
export interface MendOptions extends Scope {
  /** Makes a copy without animation instead, in which the parts that cross in its pose are united. */
  readonly still?: boolean;
  readonly signal?: AbortSignal;
}

export interface RepairOptions extends RepairRequest, MendOptions {}

export interface RepairReport extends RepairFigures {
  /** The result's, or the object's own if there was nothing to change. */
  readonly node: NodeId;
  /** If some parts were changed: the ids that they have in the result. */
  readonly parts?: readonly PartId[];
}

export interface HolesOptions extends Omit<MendOptions, 'still'> {
  /** Lists only so many. */
  readonly most?: number;
}

async function mend(
  workbench: Workbench,
  node: SceneNode,
  { work, label }: Pick<RepairTask, 'work'> & { label: string },
  { still, ...scope }: MendOptions,
  context: JobContext,
): Promise<RepairReport> {
  const [{ id, name, recipe }, [loading, mending]] = [node, splitJob(context, [1, 19])];
  const model = await workbench.runtime.models.read(node.asset, loading);
  if (model.splats.length > 0) throw new Error('it holds splats, and only meshes can be repaired');
  const asset = still ? undefined : assetFiles(workbench, node.asset, name);
  const task = { name, asset, model, work, ...showingOf(workbench, node, model, scope) };
  const { figures, glb, edits, newFromOld, isWithinFile, warnings } = await runInWorker('repair', task, mending);
  for (const warning of warnings) workbench.jobs.alert(`${name}: ${warning}`, 'warning');
  if (!glb) return { node: id, ...figures };

  // One repair after another leaves one result beside the original, and not a row of hidden ones.
  const original = recipe?.operation === 'repair' && workbench.scene.nodes.find((each) => each.id === recipe.source);
  const millimetresPerUnit = sizedUnit(workbench, node);
  const result = await addDerived(workbench, {
    ...(original ? { source: original.id, replaces: id, name } : { source: id, name: resultName(name, 'repaired') }),
    file: { path: 'repaired.glb', blob: glb },
    recipe: { operation: 'repair', parameters: millimetresPerUnit ? { millimetresPerUnit } : {} },
    edits: isWithinFile ? { ...edits, clip: node.clip } : edits,
    label,
    signal: context.signal,
  });
  if (model.rig && !isWithinFile && !still)
    workbench.jobs.alert(`${name}: the repaired copy has no animation.`, 'warning');
  const kept = scope.parts?.map((part) => newFromOld![part]).filter((part) => part !== NO_PART);
  return { node: result, ...figures, ...(kept && { parts: kept }) };
}

export async function repairNode(
  workbench: Workbench,
  id: NodeId,
  { signal, parts, posed, still, ...request }: RepairOptions = {},
): Promise<RepairReport> {
  const node = nodeById(workbench.scene, id);
  checkRepairRequest(request);
  const order = { work: request, label: `Repair ${node.name}` };
  return workbench.jobs.run(
    `Repairing ${node.name}`,
    (job) => mend(workbench, node, order, { parts, posed, still }, job),
    {
      signal,
      subject: node.name,
    },
  );
}

/** Deletes the connected piece that is nearest to a point of the world. */
export async function deleteShell(
  workbench: Workbench,
  id: NodeId,
  point: Vec3,
  { signal, ...scope }: MendOptions = {},
): Promise<RepairReport> {
  const node = nodeById(workbench.scene, id);
  const work = { deleteShellAt: pointInFile(node, point) };
  const order = { work, label: `Delete a shell of ${node.name}` };
  return workbench.jobs.run(`Deleting a shell of ${node.name}`, (job) => mend(workbench, node, order, scope, job), {
    signal,
    subject: node.name,
  });
}

/** The largest first. */
export async function holesOf(
  workbench: Workbench,
  id: NodeId,
  { signal, most, ...scope }: HolesOptions = {},
): Promise<Hole[]> {
  const node = nodeById(workbench.scene, id);
  const model = bareTriangles(await nodeMeshes(workbench, node, undefined, scope));
  return runInWorker('holes', { name: node.name, model, most }, { signal });
}
