/** Makes the scene that visitors get: in the two formats that the viewer reads, and with a poster, stills and a collision surface. */
import { transformPoint } from '../../geometry/maths/mat4.ts';
import { hasRemovedParts } from '../../geometry/models/arrange.ts';
import { splatSetsOf } from '../../geometry/models/model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { viewerFields, type ViewerAsset } from '../../ops/publish/viewer-asset.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { splitJob } from '../../runtime/jobs.ts';
import { nodeInfo } from '../../runtime/node-bounds.ts';
import { unpinnedFrom } from '../../scene/anchors.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { presented } from '../../scene/presentation.ts';
import { withNewPartIds } from '../../scene/renumber-parts.ts';
import { shownScene } from '../../scene/shown-scene.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { sha256Of } from '../../storage/sha256.ts';
import { currentSnapshot } from '../documents/document.ts';
import { assetFiles } from '../node-model.ts';
import { splatEditsDone } from '../splats/order.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';
import { Packing, type PackingOptions, type PreparedFiles } from './packing.ts';
import { chosenContent, isEdited, type Prepared } from './prepare.ts';
import { addGround, addPictures } from './published-extras.ts';
import { publishedSplats } from './published-splats.ts';

/** Levels take seconds or minutes, so the files of the last published scene are kept for the next. */
const lastPublished = perWorkbench((): PreparedFiles => new Map());

/** What a node is published as. Its meshes and its splats become a node each. */
interface Converted {
  readonly meshes?: Pick<SceneNode, 'asset'>;
  readonly splats?: Pick<SceneNode, 'asset'> & Partial<Pick<SceneNode, 'position' | 'id'>>;
}

async function convert(
  workbench: Workbench,
  packing: Packing,
  node: SceneNode,
  context: JobContext,
): Promise<Converted> {
  const model = await workbench.runtime.models.outline(node.asset, { ...context, onProgress() {} });
  const hasSplats = splatSetsOf(model).length > 0 || !!node.splatEdits;
  if (model.levels && !isEdited(node) && !node.parts) {
    await packing.addCleaned(node.asset, false, context);
    return { splats: { asset: node.asset } };
  }
  const edits = hasSplats || hasRemovedParts(node) ? { parts: node.parts, variant: node.variant } : undefined;
  const task = { asset: assetFiles(workbench, node.asset, node.name), edits, withStages: true };
  const [meshes, splats] = await Promise.all([
    model.placements.length > 0
      ? packing.once(JSON.stringify(['meshes', node.asset, edits]), () => runInWorker('meshesForViewer', task, context))
      : undefined,
    hasSplats ? publishedSplats(workbench, node, packing.once, context) : undefined,
  ]);
  packing.noteRemovals(node, meshes ? meshes.newPartIds : []);
  const add = async (made?: ViewerAsset): Promise<Converted['meshes']> =>
    made?.files.length ? { asset: await packing.addMade(made, viewerFields(made)) } : undefined;
  const [ofMeshes, ofSplats] = [await add(meshes), await add(splats)];
  const position = splats?.origin && transformPoint(worldFromModel(node), splats.origin);
  const id = ofMeshes && ofSplats && (await sha256Of(`splats of ${node.id}`)).slice(0, 12);
  return { meshes: ofMeshes, splats: ofSplats && { ...ofSplats, ...(position && { position }), ...(id && { id }) } };
}

/** Without what only its author needs. A node of which nothing is left is hidden, so that what is pinned to it goes too. */
function nodesOf(given: SceneNode, { meshes, splats }: Converted): SceneNode[] {
  const { splatEdits: _edits, recipe: _recipe, fitting: _fitting, capture: _capture, locked: _locked, ...node } = given;
  const { parts: _parts, explode: _explode, variant: _variant, clip: _clip, ...plain } = node;
  if (!meshes) return [splats ? { ...plain, ...splats } : { ...plain, visible: false }];
  return [{ ...node, ...meshes }, ...(splats ? [{ ...plain, ...splats }] : [])];
}

/** For the progress bar: the work follows the number of splats, and a mesh counts as a few. */
const workOf = (workbench: Workbench, node: SceneNode): number =>
  1 + (nodeInfo(workbench.runtime, node)?.splats ?? 0) / 1e5;

export async function preparePublished(
  workbench: Workbench,
  options: Pick<PackingOptions, 'packsAll'>,
  context: JobContext,
): Promise<Prepared> {
  await splatEditsDone(workbench);
  await workbench.runtime.settled();
  const source = await currentSnapshot(workbench);
  const { document, missing } = chosenContent(workbench, source.document);
  const packing = new Packing(workbench, source, { ...options, known: lastPublished(workbench) });
  const failed = new AbortController();
  const signal = AbortSignal.any([context.signal, failed.signal]);
  const [drawing, grounding, ...steps] = splitJob({ ...context, signal }, [
    1,
    1,
    ...document.nodes.map((node) => workOf(workbench, node)),
  ]);
  const surroundings = document.environment?.asset;
  const [converted, pictures, ground] = await Promise.all([
    Promise.all(
      document.nodes.map((node, at) =>
        convert(workbench, packing, node, steps[at]).finally(() => steps[at].onProgress(1)),
      ),
    ),
    missing.length === 0 ? addPictures(workbench, packing, document, drawing) : undefined,
    addGround(workbench, packing, document, grounding),
    surroundings === undefined ? undefined : packing.addCleaned(surroundings, false, drawing),
  ]).catch((error: unknown) => {
    failed.abort(error);
    throw error;
  });
  packing.forgetOthers();

  const { models } = workbench.runtime;
  const moved = new Set<NodeId>(
    document.nodes.flatMap(({ id }, at) => (!converted[at].meshes && converted[at].splats?.position ? id : [])),
  );
  const scene = withNewPartIds({ scene: unpinnedFrom({ scene: document, models }, moved), models }, packing.newPartIds);
  const nodes = scene.nodes.flatMap((node, at) => nodesOf(node, converted[at]));
  const shown = presented(shownScene({ ...document, ...scene, nodes }));
  const objects = document.nodes
    .filter((_, at) => converted[at].meshes ?? converted[at].splats)
    .map(({ name }) => name);
  return { ...packing.finish({ ...shown, published: { ...pictures, ...ground } }, true), missing, objects };
}
