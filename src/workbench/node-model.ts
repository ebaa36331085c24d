import type { AssetFiles } from '../formats/source.ts';
import type { Model } from '../geometry/models/model.ts';
import type { SplatSource } from '../ops/edit-splats-task.ts';
import { runInWorker } from '../ops/worker/pool.ts';
import type { AssetId, SceneNode } from '../scene/document.ts';
import { assetContent } from '../storage/assets.ts';
import { assetModel } from './assets.ts';
import type { JobContext } from './jobs.ts';
import { assetsOfNode } from './splats/residency.ts';

/** The files of an asset, for a worker to read again. */
export function assetFiles(asset: AssetId, name: string): AssetFiles {
  const { entry, files } = assetContent(asset);
  return { name, entry, files: files.map(({ path, blob }) => ({ path, blob })), isStored: true };
}

/** What a worker needs to read a node's splats as its edits leave them. */
export async function splatSourceOf(node: SceneNode): Promise<SplatSource> {
  const edits = node.splatEdits && (await (await import('./splats/masks.ts')).encodedEdits(node));
  return { assets: assetsOfNode(node).map((asset) => assetFiles(asset, node.name)), edits };
}

/** As `assetModel`, with the node's splat edits applied. */
export async function nodeModel(node: SceneNode, context?: JobContext): Promise<Model> {
  const model = await assetModel(node.asset, context);
  if (!node.splatEdits) return model;
  return { ...model, splats: await runInWorker('editSplats', await splatSourceOf(node), context) };
}
