import type { Moment } from '../engine/deform/animator.ts';
import type { AssetFiles } from '../formats/source.ts';
import type { PartEdits } from '../geometry/models/arrange.ts';
import type { Model } from '../geometry/models/model.ts';
import { NO_PART, outermostParts, type PartId } from '../geometry/models/parts.ts';
import { assembled, shownModel, type Showing } from '../geometry/models/shown-model.ts';
import type { JobContext } from '../geometry/work/control.ts';
import type { SplatSource } from '../ops/edit-splats-task.ts';
import { runInWorker } from '../ops/worker/pool.ts';
import { momentOf, sceneSeconds } from '../runtime/clips.ts';
import type { AssetId, SceneNode } from '../scene/document.ts';
import { assetsOfNode } from '../scene/splat-nodes.ts';
import type { AssetContent } from '../storage/assets.ts';
import { perWorkbench, type Workbench } from './workbench.ts';

function forWorker({ entry, files, options }: AssetContent, name: string): AssetFiles {
  return { name, entry, files: files.map(({ path, blob }) => ({ path, blob })), options, isStored: true };
}

/** The files of an asset, for a worker to read again. Of a streamed asset, only those that are at hand. */
export const assetFiles = (workbench: Workbench, asset: AssetId, name: string): AssetFiles =>
  forWorker(workbench.files.content(asset), name);

/** What a worker needs to read a node's splats as its edits leave them. Of a streamed asset, those are the finest. */
export async function splatSourceOf(workbench: Workbench, node: SceneNode, context?: JobContext): Promise<SplatSource> {
  const edits =
    node.splatEdits &&
    (await (await import('../runtime/splats/stored-edits.ts')).encodedEdits(workbench.runtime, node));
  const read = async (asset: AssetId): Promise<AssetFiles> =>
    forWorker(await workbench.runtime.models.finestContent(asset, context), node.name);
  return { assets: await Promise.all(assetsOfNode(node).map(read)), edits };
}

/** How much of an object an action takes. */
export interface Scope {
  /** Only these parts, with those of their descendants that are shown. A part that is named is taken even if it is hidden. */
  readonly parts?: readonly PartId[];
  /** Whether an animated object has the pose on screen. Otherwise it is at rest. */
  readonly posed?: boolean;
}

/** As a recipe records it, and without the other options that it came with. */
export const scopeIn = ({ parts, posed }: Scope = {}): Scope => ({
  ...(parts !== undefined && { parts }),
  ...(posed === false && { posed }),
});

function withRevealed({ parts }: Model, edits: PartEdits | undefined, ids: readonly PartId[]): PartEdits | undefined {
  if (!edits) return undefined;
  const [revealed, seen] = [{ ...edits }, new Set(ids)];
  for (const id of seen) {
    if (edits[id]?.hidden) revealed[id] = { ...edits[id], hidden: false };
    if (parts[id].parent !== NO_PART) seen.add(parts[id].parent);
  }
  return revealed;
}

/** Returns undefined if the node is taken at rest. */
export function momentIn(workbench: Workbench, node: SceneNode, { posed = true }: Scope): Moment | undefined {
  const session = workbench.session.getState();
  return posed ? momentOf(node, session, sceneSeconds(workbench.scene, session)) : undefined;
}

/** What an op must be told to work on a node's model as it is on screen. By default that includes the pose. */
export function showingOf(workbench: Workbench, node: SceneNode, model: Model, { parts, posed }: Scope = {}): Showing {
  if (parts !== undefined && !(Array.isArray(parts) && parts.length > 0))
    throw new RangeError('parts must be a list of at least one id.');
  const only = parts && outermostParts(model.parts, parts);
  return {
    edits: assembled(only ? { ...node, parts: withRevealed(model, node.parts, only) } : node),
    only,
    moment: momentIn(workbench, node, { posed }),
  };
}

/** The last model that was made of each asset's. Whatever is known about a model holds for as long as it is the same object. */
const lastShown = perWorkbench(() => new WeakMap<Model, { key: string; shown: Model }>());

function shownOnce(workbench: Workbench, model: Model, showing: Showing): Model {
  const [known, key] = [lastShown(workbench), JSON.stringify(showing)];
  if (known.get(model)?.key !== key) known.set(model, { key, shown: shownModel(model, showing) });
  return known.get(model)!.shown;
}

/** A node's meshes as they are on screen, in the coordinates of its file. Returns undefined while it is not loaded. */
export function loadedNodeModel(workbench: Workbench, node: SceneNode, scope?: Scope): Model | undefined {
  const model = workbench.runtime.models.loaded(node.asset);
  return model && shownOnce(workbench, model, showingOf(workbench, node, model, scope));
}

/** As `loadedNodeModel`, but it waits for the model. Its splats are as the file has them. */
export async function nodeMeshes(
  workbench: Workbench,
  node: SceneNode,
  context?: JobContext,
  scope?: Scope,
): Promise<Model> {
  const model = await workbench.runtime.models.read(node.asset, context);
  return shownOnce(workbench, model, showingOf(workbench, node, model, scope));
}

/** As `nodeMeshes`, with the splats as their edits and those of their parts leave them. */
export async function nodeModel(
  workbench: Workbench,
  node: SceneNode,
  context?: JobContext,
  scope?: Scope,
): Promise<Model> {
  const shown = await nodeMeshes(workbench, node, context, scope);
  if (!node.splatEdits && !(node.parts && shown.splats.length > 0)) return shown;
  const model = await workbench.runtime.models.read(node.asset, context);
  const source = { ...(await splatSourceOf(workbench, node)), showing: showingOf(workbench, node, model, scope) };
  return { ...shown, splats: await runInWorker('editSplats', source, context) };
}
