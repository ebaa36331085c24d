import type { AssetFiles } from '../formats/source.ts';
import type { Model } from '../geometry/models/model.ts';
import type { JobContext } from '../geometry/work/control.ts';
import type { SplatSource } from '../ops/edit-splats-task.ts';
import { runInWorker } from '../ops/worker/pool.ts';
import type { AssetId, SceneNode } from '../scene/document.ts';
import { assetsOfNode } from '../scene/splat-nodes.ts';
import type { Workbench } from './workbench.ts';

/** The files of an asset, for a worker to read again. */
export function assetFiles(workbench: Workbench, asset: AssetId, name: string): AssetFiles {
  const { entry, files } = workbench.files.content(asset);
  return { name, entry, files: files.map(({ path, blob }) => ({ path, blob })), isStored: true };
}

/** What a worker needs to read a node's splats as its edits leave them. */
export async function splatSourceOf(workbench: Workbench, node: SceneNode): Promise<SplatSource> {
  const edits =
    node.splatEdits &&
    (await (await import('../runtime/splats/stored-edits.ts')).encodedEdits(workbench.runtime, node));
  return { assets: assetsOfNode(node).map((asset) => assetFiles(workbench, asset, node.name)), edits };
}

/** As `assetModel`, with the node's splat edits applied. */
export async function nodeModel(workbench: Workbench, node: SceneNode, context?: JobContext): Promise<Model> {
  const model = await workbench.runtime.models.read(node.asset, context);
  if (!node.splatEdits) return model;
  return { ...model, splats: await runInWorker('editSplats', await splatSourceOf(workbench, node), context) };
}
