import { baseName, type AssetFiles } from '../../formats/source.ts';
import { hasRemovedParts } from '../../geometry/models/arrange.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { CleanAsset, Omission } from '../../ops/publish/clean-copy.ts';
import { viewerFields } from '../../ops/publish/viewer-asset.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { assetIdsIn } from '../../scene/asset-references.ts';
import type { AssetId, Manifest, NodeId, SceneDocument, SceneNode } from '../../scene/document.ts';
import { hashBlob } from '../../storage/hash.ts';
import { publicAddress } from '../../storage/links/public-address.ts';
import { sha256Of } from '../../storage/sha256.ts';
import type { Snapshot } from '../documents/document.ts';
import { assetFiles } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';

/** The files that were made for earlier copies of a scene, so that what was announced need not be made again to be sent. */
export type PreparedFiles = Map<string, CleanAsset | undefined>;

/** Gives the result of `make`, or an earlier one with the same key. */
export type Once = <Made extends CleanAsset | undefined>(key: string, make: () => Promise<Made>) => Promise<Made>;

export interface PackingOptions {
  /** Files that came from a public address are packed as well, rather than named by it. */
  readonly packsAll?: boolean;
  readonly known?: PreparedFiles;
}

export type LeftOut = Omission | 'hidden objects' | 'hidden parts' | 'deleted splats' | 'private addresses';

export interface Packed extends Snapshot {
  readonly leftOut: ReadonlySet<LeftOut>;
}

/** A link gives away all that lies at an address, so a file is only left there if nothing in it is kept from the reader. */
const KEPT_FROM_READER: readonly Omission[] = ['unrelated files', 'undrawn parts', 'unfiltered textures'];

const hasRemovals = ({ splatEdits: edits }: SceneNode): boolean =>
  !!(edits?.deleted ?? edits?.hidden ?? edits?.steps?.some(({ kind }) => kind === 'crop'));

/** Gathers the assets of one copy of a scene. */
export class Packing {
  /** For each node that has lost parts. */
  readonly newPartIds = new Map<NodeId, ArrayLike<PartId>>();
  readonly #workbench: Workbench;
  readonly #assets: Record<AssetId, Manifest> = {};
  readonly #blobs = new Map<string, Blob>();
  readonly #leftOut = new Set<LeftOut>();
  readonly #source: Snapshot;
  readonly #options: PackingOptions;
  readonly #underWay = new Map<string, Promise<CleanAsset | undefined>>();

  constructor(workbench: Workbench, source: Snapshot, options: PackingOptions) {
    this.#workbench = workbench;
    this.#source = source;
    this.#options = options;
  }

  /** Adds an asset under its own id. One that is no model or panorama is a mask, and holds only what Tessera wrote. */
  async addCleaned(id: AssetId, isMask: boolean, context: JobContext): Promise<void> {
    const manifest = this.#source.document.assets[id];
    const url = manifest.url && publicAddress(manifest.url);
    if (manifest.url && !url) this.#leftOut.add('private addresses');
    const [mayStay, streamed] = [url && !this.#options.packsAll, manifest.options?.streamed];
    if (streamed && mayStay) return void (this.#assets[id] = { ...manifest, url });
    if (streamed) await this.#workbench.runtime.models.holdLevels(id, 'all', context);
    const asset: AssetFiles = { ...assetFiles(this.#workbench, id, baseName(manifest.entry)), isStored: undefined };
    const cleaned = isMask
      ? { files: asset.files, omissions: [] }
      : await this.once(id, () => runInWorker('cleanAsset', asset, context));
    const staysThere = mayStay && !cleaned.omissions.some((each) => KEPT_FROM_READER.includes(each));
    const { bounds } = manifest;
    this.#assets[id] = staysThere
      ? { ...manifest, url }
      : {
          ...(await this.#add(cleaned, manifest)),
          ...(bounds && { bounds }),
          ...(streamed && viewerFields({ ...cleaned, isStreamed: true })),
        };
  }

  /** Adds files that were made for this copy, and returns their id. `fields` go into their manifest. */
  async addMade(made: CleanAsset, fields?: Partial<Manifest>): Promise<AssetId> {
    const manifest = { ...(await this.#add(made)), ...fields };
    // The id follows from the content, so that the same scene gives the same link.
    const asset = (await sha256Of(JSON.stringify(manifest))).slice(0, 12);
    this.#assets[asset] = manifest;
    return asset;
  }

  /** For a node whose removals have been made for good. */
  noteRemovals(node: SceneNode, newPartIds?: ArrayLike<PartId>): void {
    if (hasRemovals(node)) this.#leftOut.add('deleted splats');
    if (hasRemovedParts(node)) this.#leftOut.add('hidden parts');
    if (newPartIds) this.newPartIds.set(node.id, newPartIds);
  }

  readonly once: Once = async (key, make) => {
    const { known } = this.#options;
    if (!this.#underWay.has(key)) this.#underWay.set(key, known?.has(key) ? Promise.resolve(known.get(key)) : make());
    const made = (await this.#underWay.get(key)) as Awaited<ReturnType<typeof make>>;
    known?.set(key, made);
    return made;
  };

  /** Forgets the known files that this copy has not asked for. */
  forgetOthers(): void {
    const { known } = this.#options;
    for (const key of known?.keys() ?? []) if (!this.#underWay.has(key)) known!.delete(key);
  }

  /** The copy with the assets that it names, and their files. */
  finish(copy: SceneDocument, lacksHidden: boolean): Packed {
    if (lacksHidden && this.#source.document.nodes.some(({ visible }) => !visible)) this.#leftOut.add('hidden objects');
    const assets = Object.fromEntries([...assetIdsIn(copy)].map((id) => [id, this.#assets[id]]));
    return { document: { ...copy, assets }, blobs: this.#blobs, leftOut: this.#leftOut };
  }

  async #add({ files, omissions }: CleanAsset, original?: Manifest): Promise<Manifest> {
    for (const omission of omissions) this.#leftOut.add(omission);
    const hashes = await Promise.all(
      files.map(async ({ blob, sameAs }) => (sameAs !== undefined && original?.files[sameAs]) || hashBlob(blob)),
    );
    hashes.forEach((hash, at) => this.#blobs.set(hash, this.#source.blobs.get(hash) ?? files[at].blob));
    return { entry: files[0].path, files: Object.fromEntries(files.map(({ path }, at) => [path, hashes[at]])) };
  }
}
