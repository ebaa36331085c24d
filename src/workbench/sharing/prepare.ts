/** Makes the copy of the scene that someone else gets. The author's own scene is not touched. */
import { baseName, type AssetFiles } from '../../formats/source.ts';
import { hasRemovedParts } from '../../geometry/models/arrange.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { CleanAsset, Omission } from '../../ops/publish/clean-copy.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { splitJob } from '../../runtime/jobs.ts';
import { unpinnedFrom } from '../../scene/anchors.ts';
import { assetIdsIn } from '../../scene/asset-references.ts';
import type { AssetId, Manifest, NodeId, SceneDocument, SceneNode } from '../../scene/document.ts';
import { withNewPartIds } from '../../scene/renumber-parts.ts';
import { shownScene } from '../../scene/shown-scene.ts';
import { assetsOfNode } from '../../scene/splat-nodes.ts';
import { hashBlob } from '../../storage/hash.ts';
import { publicAddress } from '../../storage/links/public-address.ts';
import { sha256Of } from '../../storage/sha256.ts';
import { currentSnapshot, type Snapshot } from '../documents/document.ts';
import { missingNames } from '../documents/missing-files.ts';
import { splatEditsDone } from '../splats/order.ts';
import type { Workbench } from '../workbench.ts';
import { bakeNode, type Once } from './bake.ts';

export interface Audience {
  /** They get no tools, so edited and shrunk splats can travel as SOG. */
  readonly viewOnly?: boolean;
  /** For an editable copy: also sends what is hidden or deleted, so that every edit can be taken back. */
  readonly includeHidden?: boolean;
}

/** The files that were made for earlier copies of a scene, so that what was announced need not be made again to be sent. */
export type PreparedFiles = Map<string, CleanAsset | undefined>;

export interface PrepareOptions extends Audience {
  /** Files that came from a public address are packed as well, rather than named by it. */
  readonly packsAll?: boolean;
  readonly known?: PreparedFiles;
}

export type LeftOut = Omission | 'hidden objects' | 'hidden parts' | 'deleted splats' | 'private addresses';

export interface Prepared extends Snapshot {
  readonly leftOut: ReadonlySet<LeftOut>;
  /** The files that the scene lacks. The objects that need them are not in the copy. */
  readonly missing: readonly string[];
}

/** A link gives away all that lies at an address, so a file is only left there if nothing in it is kept from the reader. */
const KEPT_FROM_READER: readonly Omission[] = ['unrelated files', 'undrawn parts', 'unfiltered textures'];

const hasRemovals = ({ splatEdits: edits }: SceneNode): boolean =>
  !!(edits?.deleted ?? edits?.hidden ?? edits?.steps?.some(({ kind }) => kind === 'crop'));

/** A colour or a move can hide a face as well as a deletion does, so only a lock leaves the splats as they are. */
const isEdited = ({ splatEdits = {} }: SceneNode): boolean => Object.keys(splatEdits).some((key) => key !== 'locked');

/** What changes in a node that is baked. If nothing of it is left, it is hidden. */
type Baked = Partial<Pick<SceneNode, 'asset' | 'visible'>>;

/** Gathers the assets of one copy. */
class Packing {
  readonly #workbench: Workbench;
  readonly assets: Record<AssetId, Manifest> = {};
  readonly blobs = new Map<string, Blob>();
  readonly leftOut = new Set<LeftOut>();
  /** For each node that has lost parts. */
  readonly newPartIds = new Map<NodeId, ArrayLike<PartId>>();
  readonly #source: Snapshot;
  readonly #options: PrepareOptions;
  readonly #underWay = new Map<string, Promise<CleanAsset | undefined>>();

  constructor(workbench: Workbench, source: Snapshot, options: PrepareOptions) {
    this.#workbench = workbench;
    this.#source = source;
    this.#options = options;
  }

  /** Adds an asset under its own id. One that is no model or panorama is a mask, and holds only what Tessera wrote. */
  async addCleaned(id: AssetId, isMask: boolean, context: JobContext): Promise<void> {
    const manifest = this.#source.document.assets[id];
    const files = Object.entries(manifest.files).map(([path, hash]) => ({ path, blob: this.#source.blobs.get(hash)! }));
    const asset: AssetFiles = {
      name: baseName(manifest.entry),
      entry: manifest.entry,
      files,
      options: manifest.options,
    };
    const cleaned = isMask
      ? { files, omissions: [] }
      : (await this.#once(id, () => runInWorker('cleanAsset', asset, context)))!;
    const url = manifest.url && publicAddress(manifest.url);
    if (manifest.url && !url) this.leftOut.add('private addresses');
    const staysThere =
      url && !this.#options.packsAll && !cleaned.omissions.some((each) => KEPT_FROM_READER.includes(each));
    this.assets[id] = staysThere
      ? { ...manifest, url }
      : { ...(await this.#add(cleaned, manifest)), ...(manifest.bounds && { bounds: manifest.bounds }) };
  }

  /** Makes the node an asset of its own, from which nothing that was removed can be brought back. */
  async addBaked(node: SceneNode, context: JobContext): Promise<Baked> {
    const baked = await bakeNode(this.#workbench, node, !!this.#options.viewOnly, this.#once, context);
    if (hasRemovals(node)) this.leftOut.add('deleted splats');
    if (hasRemovedParts(node)) this.leftOut.add('hidden parts');
    if (baked.newPartIds) this.newPartIds.set(node.id, baked.newPartIds);
    if (baked.files.length === 0) return { visible: false };
    const manifest = await this.#add(baked);
    // The id follows from the content, so that the same scene gives the same link.
    const asset = (await sha256Of(JSON.stringify(manifest))).slice(0, 12);
    this.assets[asset] = manifest;
    return { asset };
  }

  readonly #once: Once = async (key, make) => {
    const { known } = this.#options;
    if (!this.#underWay.has(key)) this.#underWay.set(key, known?.has(key) ? Promise.resolve(known.get(key)) : make());
    const made = await this.#underWay.get(key);
    known?.set(key, made);
    return made;
  };

  async #add({ files, omissions }: CleanAsset, original?: Manifest): Promise<Manifest> {
    for (const omission of omissions) this.leftOut.add(omission);
    const hashes: [string, string][] = [];
    for (const { path, blob, sameAs } of files) {
      const hash = original && sameAs !== undefined ? original.files[sameAs] : await hashBlob(blob);
      this.blobs.set(hash, this.#source.blobs.get(hash) ?? blob);
      hashes.push([path, hash]);
    }
    return { entry: files[0].path, files: Object.fromEntries(hashes) };
  }
}

/** What is to be sent of a document, and the names of the files that it lacks for that. */
function chosenContent(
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
    ...baked.map((node) => async (step: JobContext) => void bakedNodes.set(node, await packing.addBaked(node, step))),
    ...keptIds.map((id) => (step: JobContext) => packing.addCleaned(id, !models.has(id), step)),
  ];
  await Promise.all(tasks.map((task, index) => task(steps[index]).then(() => steps[index].onProgress(1))));

  const renumbered = withNewPartIds({ scene: document, models: workbench.runtime.models }, packing.newPartIds);
  const nodes = renumbered.nodes.map((node, index) => {
    const [made, { fitting: _, ...finished }] = [bakedNodes.get(document.nodes[index]), node];
    if (!made) return finished;
    const { splatEdits: _edits, ...plain } = finished;
    return { ...plain, ...made };
  });
  const sent = { ...document, ...renumbered, nodes };
  const copy = includeHidden ? sent : shownScene(sent);
  if (!includeHidden && source.document.nodes.some(({ visible }) => !visible)) packing.leftOut.add('hidden objects');
  const assets = Object.fromEntries([...assetIdsIn(copy)].map((id) => [id, packing.assets[id]]));
  return { document: { ...copy, assets }, blobs: packing.blobs, leftOut: packing.leftOut, missing };
}
