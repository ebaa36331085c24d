/** Makes the copy of the scene that someone else gets. The author's own scene is not touched. */
import { hasRemovedParts } from '../../geometry/models/arrange.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { splitJob } from '../../runtime/jobs.ts';
import { unpinnedFrom } from '../../scene/anchors.ts';
import { assetIdsIn } from '../../scene/asset-references.ts';
import type { SceneDocument, SceneNode } from '../../scene/document.ts';
import { presented } from '../../scene/presentation.ts';
import { withNewPartIds } from '../../scene/renumber-parts.ts';
import { shownScene } from '../../scene/shown-scene.ts';
import { assetsOfNode } from '../../scene/splat-nodes.ts';
import { currentSnapshot } from '../documents/document.ts';
import { missingNames } from '../documents/missing-files.ts';
import { splatEditsDone } from '../splats/order.ts';
import type { Workbench } from '../workbench.ts';
import { bakeNode } from './bake.ts';
import { Packing, type Packed, type PackingOptions } from './packing.ts';

export interface Audience {
  /** Shows the scene in the viewer, which has no tools. Edited and shrunk splats can then travel as SOG. */
  readonly viewOnly?: boolean;
  /** For an editable copy: also sends what is hidden or deleted, so that every edit can be taken back. */
  readonly includeHidden?: boolean;
}

export type PrepareOptions = Audience & PackingOptions;

export interface Prepared extends Packed {
  /** The names of the objects in it. */
  readonly objects: readonly string[];
  /** The files that the scene lacks. The objects that need them are not in the copy. */
  readonly missing: readonly string[];
}

/** A colour or a move can hide a face as well as a deletion does, so only a lock leaves the splats as they are. */
export const isEdited = ({ splatEdits = {} }: SceneNode): boolean =>
  Object.keys(splatEdits).some((key) => key !== 'locked');

/** What changes in a node that is baked. If nothing of it is left, it is hidden. */
type Baked = Partial<Pick<SceneNode, 'asset' | 'visible'>>;

/** Makes the node an asset of its own, from which nothing that was removed can be brought back. */
async function addBaked(
  workbench: Workbench,
  packing: Packing,
  node: SceneNode,
  asSog: boolean,
  context: JobContext,
): Promise<Baked> {
  const baked = await bakeNode(workbench, node, asSog, packing.once, context);
  packing.noteRemovals(node, baked.newPartIds);
  return baked.files.length > 0 ? { asset: await packing.addMade(baked) } : { visible: false };
}

/** What is to be sent of a document, and the names of the files that it lacks for that. */
export function chosenContent(
  workbench: Workbench,
  whole: SceneDocument,
  includeHidden?: boolean,
): { document: SceneDocument; missing: string[] } {
  const { models } = workbench.runtime;
  const wanted = includeHidden ? whole : shownScene(whole, models);
  const missing = missingNames(workbench, wanted);
  if (missing.length === 0) return { document: wanted, missing };
  const lacksFiles = (item: object = {}): boolean => missingNames(workbench, item).length > 0;
  const environment = lacksFiles(wanted.environment) ? undefined : wanted.environment;
  const incomplete = new Set(wanted.nodes.filter(lacksFiles).map(({ id }) => id));
  const nodes = wanted.nodes.filter(({ id }) => !incomplete.has(id));
  return {
    document: { ...wanted, ...unpinnedFrom({ scene: wanted, models }, incomplete), nodes, environment },
    missing,
  };
}

/** The scene as it is seen, with files that hold nothing else. */
export async function prepareCopy(
  workbench: Workbench,
  options: PrepareOptions,
  context: JobContext,
): Promise<Prepared> {
  const { viewOnly, includeHidden } = options;
  if (viewOnly && includeHidden)
    throw new Error('Only an editable copy can include hidden objects and deleted splats.');
  await splatEditsDone(workbench);
  const source = await currentSnapshot(workbench);
  const { document, missing } = chosenContent(workbench, source.document, includeHidden);

  const shrunk = new Set(
    source.document.nodes.flatMap(({ asset, recipe }) => (recipe?.operation === 'shrink' ? asset : [])),
  );
  const isBaked = (node: SceneNode): boolean =>
    !includeHidden && (isEdited(node) || hasRemovedParts(node) || (!!viewOnly && shrunk.has(node.asset)));
  const [baked, kept] = [document.nodes.filter(isBaked), document.nodes.filter((node) => !isBaked(node))];
  const keptIds = [...assetIdsIn({ ...document, nodes: kept })];
  const models = new Set([...kept.flatMap(assetsOfNode), document.environment?.asset]);

  const packing = new Packing(workbench, source, options);
  // Cleaning only reads a file's text and pictures, which is quick beside writing splats again.
  const steps = splitJob(context, [...baked.map(() => 20), ...keptIds.map(() => 1)]);
  const bakedNodes = new Map<SceneNode, Baked>();
  const tasks = [
    ...baked.map(
      (node) => async (step: JobContext) =>
        void bakedNodes.set(node, await addBaked(workbench, packing, node, !!viewOnly, step)),
    ),
    ...keptIds.map((id) => (step: JobContext) => packing.addCleaned(id, !models.has(id), step)),
  ];
  await Promise.all(tasks.map((task, index) => task(steps[index]).then(() => steps[index].onProgress(1))));

  const renumbered = withNewPartIds({ scene: document, models: workbench.runtime.models }, packing.newPartIds);
  const nodes = renumbered.nodes.map((node, index) => {
    const [made, { fitting: _, capture: _capture, ...finished }] = [bakedNodes.get(document.nodes[index]), node];
    if (!made) return finished;
    const { splatEdits: _edits, ...plain } = finished;
    return { ...plain, ...made };
  });
  const sent = { ...document, ...renumbered, nodes };
  const copy = includeHidden ? sent : shownScene(sent);
  return {
    ...packing.finish(viewOnly ? presented(copy) : copy, !includeHidden),
    missing,
    objects: copy.nodes.map(({ name }) => name),
  };
}
