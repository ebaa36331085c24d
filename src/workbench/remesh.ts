import { mergeTriangles } from '../geometry/merge-triangles.ts';
import { completeRemeshSettings, type RemeshSettings } from '../geometry/remesh-settings.ts';
import type { ModelInfo } from '../ops/info.ts';
import { runInWorker } from '../ops/worker/pool.ts';
import type { NodeId, SceneNode } from '../scene/document.ts';
import { nodeById } from '../scene/edits.ts';
import { currentScene } from '../scene/scene-store.ts';
import { assetModel } from './assets.ts';
import { addDerived } from './derive.ts';
import { currentEngine } from './engine.ts';
import { naming, runJob, splitJob, type JobContext } from './jobs.ts';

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
  readonly seconds: number;
  readonly warnings: readonly string[];
}

const OPERATION = 'remesh';

/** The settings that made a node, if it is a result of remeshing. A link may hold anything, so they are checked. */
export function remeshSettingsOf({ recipe }: SceneNode): RemeshSettings | undefined {
  try {
    return recipe?.operation === OPERATION ? completeRemeshSettings(recipe.parameters) : undefined;
  } catch {
    return undefined;
  }
}

async function rebuild(
  node: SceneNode,
  settings: RemeshSettings,
  context: JobContext,
  replaces?: NodeId,
): Promise<RemeshReport> {
  const startMs = performance.now();
  const { mode, faces } = settings;
  const [preparing, contouring, finishing] = splitJob(context, [1, 6, 3]);
  const { mesh, origin } = mergeTriangles(await assetModel(node.asset, preparing));
  const { source, before } = await runInWorker('remeshSource', { mesh, origin, mode }, preparing);
  preparing.onProgress(1);

  const [{ gpu }, { remesh }] = await Promise.all([currentEngine(), import('../engine/remesh/remesh.ts')]);
  const quads = await remesh(gpu, source, settings, contouring);
  const { glb, ...figures } = await runInWorker('remeshResult', { ...quads, source, origin, faces }, finishing);
  const seconds = (performance.now() - startMs) / 1000;

  const { triangles } = figures.after;
  const warnings = [...source.warnings];
  if (faces !== undefined && triangles > faces)
    warnings.push(`stopped at ${triangles} triangles, since fewer would break the solid`);
  const id = await addDerived({
    source: node.id,
    replaces,
    name: `${node.name.replace(/\.[a-z]{3,4}$/i, '')} (remeshed)`,
    file: { path: 'remeshed.glb', blob: glb },
    recipe: { operation: OPERATION, parameters: { ...settings } },
    label: `Remesh ${node.name}`,
    signal: context.signal,
  });
  return { node: id, before, ...figures, voxelSize: quads.voxelSize, holes: source.holes, seconds, warnings };
}

/**
 * Adds a remeshed copy of a node in its place and hides the node, as one undo step. With `replaces`, the copy takes the
 * place of that earlier result instead. A failure names the node, and leaves the scene as it was.
 */
export async function remeshNode(
  id: NodeId,
  { signal: callerSignal, ...given }: RemeshOptions = {},
  replaces?: NodeId,
): Promise<RemeshReport> {
  const node = nodeById(currentScene(), id);
  const settings = completeRemeshSettings(given);
  return runJob(`Remeshing ${node.name}`, async ({ signal, onProgress }) => {
    const context = { signal: callerSignal ? AbortSignal.any([signal, callerSignal]) : signal, onProgress };
    try {
      return await rebuild(node, settings, context, replaces);
    } catch (error) {
      throw naming(node.name, error);
    }
  });
}
