import { appearanceFor } from '../../geometry/looks/appearance.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { normalize, type Vec3 } from '../../geometry/maths/vec3.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { completeRemeshSettings, type RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import { joinModels } from '../../geometry/models/join-models.ts';
import { hasTriangles, type Model } from '../../geometry/models/model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { ModelInfo } from '../../ops/info.ts';
import { estimateRemesh, measureSurface, type RemeshEstimate, type SurfaceSize } from '../../ops/remesh/estimate.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { splitJob } from '../../runtime/jobs.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { stemOf } from '../../scene/title.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { addDerived } from '../derive.ts';
import { nodeModel } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';
import { bakeAppearance } from './bake.ts';

export interface RemeshOptions extends Partial<RemeshSettings> {
  readonly signal?: AbortSignal;
}

/** Lengths are in the units of the source's file. `docs/remesh.md` defines the errors. */
export interface RemeshReport {
  /** The result's. */
  readonly node: NodeId;
  readonly before: ModelInfo;
  readonly after: ModelInfo;
  readonly maxError: number;
  readonly meanError: number;
  readonly voxelSize: number;
  /** How many got a cap. */
  readonly holes: number;
  /** How many holes let a hollow result drain. */
  readonly drains: number;
  /** How many parts were dropped. */
  readonly dropped: number;
  readonly seconds: number;
  readonly warnings: readonly string[];
}

const OPERATION = 'remesh';
/** Of the progress bar, beside 10 for the rest. */
const BAKING_WEIGHTS = { none: 0, material: 1, vertex: 2, texture: 15 };

/** The settings that made a node, if it is a result of remeshing. A link may hold anything, so they are checked. */
export function remeshSettingsOf({ recipe }: SceneNode): RemeshSettings | undefined {
  try {
    return recipe?.operation === OPERATION ? completeRemeshSettings(recipe.parameters) : undefined;
  } catch {
    return undefined;
  }
}

function nodesOf(workbench: Workbench, ids: NodeId | readonly NodeId[]): SceneNode[] {
  const nodes = [...new Set([ids].flat())].map((id) => nodeById(workbench.scene, id));
  if (nodes.length === 0) throw new RangeError('Name at least one object to remesh.');
  return nodes;
}

/** The nodes' models as they stand in the scene, in the coordinates of the first one's file. */
export async function modelOfNodes(
  workbench: Workbench,
  [first, ...others]: readonly SceneNode[],
  context?: JobContext,
): Promise<Model> {
  const models = [await nodeModel(workbench, first, context)];
  for (const node of others) {
    const firstFromModel = mat4.multiply(mat4.invert(worldFromModel(first)), worldFromModel(node));
    const model = await nodeModel(workbench, node, context);
    const placements = model.placements.map((each) => ({
      ...each,
      modelFromPrimitive: mat4.multiply(firstFromModel, each.modelFromPrimitive),
    }));
    models.push({ ...model, placements });
  }
  return others.length > 0 ? joinModels(models) : models[0];
}

/** The normal, in a node's file, of the planes that are level in the scene. */
function upOf(node: SceneNode): Vec3 {
  const matrix = worldFromModel(node);
  return normalize([matrix[1], matrix[5], matrix[9]]);
}

export const surfaceOfNodes = async (workbench: Workbench, nodes: readonly SceneNode[]): Promise<SurfaceSize> =>
  measureSurface(mergeTriangles(await modelOfNodes(workbench, nodes)).mesh);

/** What `remeshNode` would make and need, without running it. */
export async function estimateRemeshOf(
  workbench: Workbench,
  ids: NodeId | readonly NodeId[],
  settings: Partial<RemeshSettings> = {},
): Promise<RemeshEstimate> {
  const nodes = nodesOf(workbench, ids);
  const surface = await surfaceOfNodes(workbench, nodes);
  if (surface.triangles === 0) throw new Error(`${nodes[0].name}: it has no triangles to estimate from`);
  return estimateRemesh(surface, completeRemeshSettings(settings));
}

/** A result that is not in the scene yet. */
export interface Remade extends Omit<RemeshReport, 'node' | 'seconds'> {
  readonly glb: Blob;
}

async function remeshModel(
  workbench: Workbench,
  model: Model,
  settings: RemeshSettings,
  up: Vec3,
  context: JobContext,
): Promise<Remade> {
  const appearance = appearanceFor(model, settings.appearance);
  const [preparing, contouring, finishing, baking] = splitJob(context, [1, 6, 3, BAKING_WEIGHTS[appearance]]);
  const { mesh, origin } = mergeTriangles(model);
  // The kernels compile while a worker prepares the source.
  const [{ source, before }, { gpu, remesh }] = await Promise.all([
    runInWorker('remeshSource', { mesh, origin, settings }, preparing),
    Promise.all([workbench.runtime.engine(), import('../../engine/remesh/remesh.ts')]).then(
      ([{ gpu }, { remesh, warmKernels }]) => {
        warmKernels(gpu, settings);
        return { gpu, remesh };
      },
    ),
  ]);
  preparing.onProgress(1);

  const quads = await remesh(gpu, { ...source, up }, settings, contouring);
  const figures = await runInWorker('remeshResult', { ...quads, source, origin, settings }, finishing);
  const { voxelSize, drains } = quads;
  const baked = await bakeAppearance(
    workbench,
    {
      source: model,
      glb: figures.glb,
      triangles: figures.after.triangles,
      appearance,
      resolution: settings.resolution,
      slack: voxelSize + 2 * figures.meanError,
    },
    baking,
  );
  return {
    before,
    ...figures,
    glb: baked.glb,
    voxelSize,
    holes: source.holes,
    drains,
    warnings: [...source.warnings, ...quads.warnings, ...baked.warnings],
  };
}

async function rebuild(
  workbench: Workbench,
  nodes: readonly SceneNode[],
  settings: RemeshSettings,
  context: JobContext,
  replaces?: NodeId,
): Promise<RemeshReport> {
  const startMs = performance.now();
  const [node, ...others] = nodes;
  const { faces } = settings;
  const model = await modelOfNodes(workbench, nodes, { ...context, onProgress() {} });
  if (!hasTriangles(model) && model.splats.length > 0 && others.length > 0)
    throw new Error('splats are remeshed one object at a time');
  const remake = hasTriangles(model) ? remeshModel : (await import('./reconstruct.ts')).reconstructModel;
  const { glb, ...figures } = await remake(workbench, model, settings, upOf(node), context);
  const seconds = (performance.now() - startMs) / 1000;

  const { triangles } = figures.after;
  const warnings = [...figures.warnings];
  if (faces !== undefined && triangles > faces)
    warnings.push(`stopped at ${triangles} triangles, since fewer would break the solid`);
  const id = await addDerived(workbench, {
    source: node.id,
    replaces,
    name: `${nameOfNodes([{ ...node, name: stemOf(node.name) }, ...others])} (remeshed)`,
    file: { path: 'remeshed.glb', blob: glb },
    recipe: {
      operation: OPERATION,
      parameters: { ...settings },
      ...(others.length > 0 && { others: others.map(({ id }) => id) }),
    },
    label: `Remesh ${nameOfNodes(nodes)}`,
    signal: context.signal,
  });
  return { node: id, ...figures, seconds, warnings };
}

export const nameOfNodes = ([{ name }, ...others]: readonly SceneNode[]): string =>
  others.length > 0 ? `${name} and ${others.length} more` : name;

/**
 * Adds a remeshed copy of one node or several in the first one's place and hides them, as one undo step. With
 * `replaces`, the copy takes the place of that earlier result instead. A failure names the node, and leaves the scene
 * as it was.
 */
export async function remeshNode(
  workbench: Workbench,
  ids: NodeId | readonly NodeId[],
  { signal, ...given }: RemeshOptions = {},
  replaces?: NodeId,
): Promise<RemeshReport> {
  const nodes = nodesOf(workbench, ids);
  const settings = completeRemeshSettings(given);
  const subject = nameOfNodes(nodes);
  return workbench.jobs.run(
    `Remeshing ${subject}`,
    (context) => rebuild(workbench, nodes, settings, context, replaces),
    { signal, subject },
  );
}
