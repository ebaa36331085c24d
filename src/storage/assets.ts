import type { Bounds } from '../geometry/maths/bounds.ts';
import type { JobContext } from '../geometry/work/control.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { newId, type AssetId, type Manifest } from '../scene/document.ts';
import { hashBlob } from './hash.ts';

/** The bytes of an asset. They never change. */
export interface AssetContent {
  readonly entry: string;
  readonly files: readonly SourceFile[];
  readonly url?: string;
  readonly options?: Manifest['options'];
  readonly sizes?: Manifest['sizes'];
  /** Of a streamed asset from a document, whose `files` are only those at hand. It gives undefined for a file not listed. */
  readonly fetchFile?: (path: string, context: JobContext) => Promise<Blob | undefined>;
}

interface HeldAsset {
  content: AssetContent;
  /** Known once every file is hashed. */
  manifest?: Manifest;
  /** Its content is one of the manifest's stages. */
  isStaged?: boolean;
}

/** Ends each message about a missing file. */
export const HEAL_ADVICE = 'Drop the file here to fill its place.';

export interface MissingAsset {
  /** The paths of the files that it lacks. */
  readonly names: readonly string[];
  readonly bounds: Bounds | undefined;
}

function missingPaths({ content, manifest, isStaged }: HeldAsset): string[] {
  if (isStaged) return [];
  const present = new Set(content.files.map(({ path }) => path));
  const needed = content.options?.streamed ? [content.entry] : Object.keys(manifest?.files ?? {});
  return needed.filter((path) => !present.has(path));
}

/** The files of the assets that a scene and its history name. */
export class AssetLibrary {
  readonly #held = new Map<AssetId, HeldAsset>();
  /** The held files by hash. It is made when first asked for, and dropped when a manifest or its files change. */
  #byHash: Map<string, Blob> | undefined;

  #lookUp(id: AssetId): HeldAsset {
    const asset = this.#held.get(id);
    if (!asset) throw new Error(`There is no asset with the id "${id}".`);
    return asset;
  }

  /** Gives an id at once. Nothing is hashed until the manifest is asked for. */
  add(content: AssetContent): AssetId {
    const id = newId();
    this.#held.set(id, { content });
    return id;
  }

  /** Adds an asset of a document. Its files match `manifest`, but some may be missing. It keeps its id unless that is taken. */
  addHashed(wanted: AssetId, manifest: Manifest, content: AssetContent): AssetId {
    const id = this.#held.has(wanted) ? newId() : wanted;
    this.#held.set(id, { content, manifest, isStaged: content.entry !== manifest.entry });
    this.#byHash = undefined;
    return id;
  }

  /** Gives an asset more of its files: a later stage, or the levels that it was streaming. The asset stays what it is. */
  extend(id: AssetId, content: AssetContent): void {
    const asset = this.#lookUp(id);
    const { manifest } = asset;
    asset.content = content;
    asset.isStaged = manifest && content.entry !== manifest.entry;
    if (!content.files.every(({ path }) => manifest && Object.hasOwn(manifest.files, path))) asset.manifest = undefined;
    this.#byHash = undefined;
  }

  /** Throws if one of its files is missing. */
  content(id: AssetId): AssetContent {
    const [path] = missingPaths(this.#lookUp(id));
    if (path !== undefined) throw new Error(`${path}: it is missing. ${HEAL_ADVICE}`);
    return this.#lookUp(id).content;
  }

  /** Those that are here. */
  present(id: AssetId): readonly SourceFile[] {
    return this.#lookUp(id).content.files;
  }

  incomplete(): Record<AssetId, MissingAsset> {
    const all = [...this.#held].map(
      ([id, asset]) => [id, { names: missingPaths(asset), bounds: asset.manifest?.bounds }] as const,
    );
    return Object.fromEntries(all.filter(([, { names }]) => names.length > 0));
  }

  /**
   * Fills gaps from `blobs`, by hash. `known` are the hashes that belong to an asset of `inUse` with a gap. An asset that has
   * no gap left gets a new id, which `completed` gives for its old one.
   */
  supply(
    blobs: ReadonlyMap<string, Blob>,
    inUse: ReadonlySet<AssetId>,
  ): {
    known: Set<string>;
    completed: Map<AssetId, AssetId>;
  } {
    const [known, completed] = [new Set<string>(), new Map<AssetId, AssetId>()];
    for (const [id, asset] of [...this.#held].filter(([, candidate]) => missingPaths(candidate).length > 0)) {
      const present = new Map(asset.content.files.map(({ path, blob }) => [path, blob]));
      const files = Object.entries(asset.manifest?.files ?? {}).flatMap(([path, sha256]) => {
        if (blobs.has(sha256) && inUse.has(id)) known.add(sha256);
        const blob = present.get(path) ?? blobs.get(sha256);
        return blob ? { path, blob } : [];
      });
      asset.content = { ...asset.content, files };
      if (missingPaths(asset).length > 0) continue;
      const fresh = newId();
      this.#held.delete(id);
      this.#held.set(fresh, asset);
      completed.set(id, fresh);
    }
    this.#byHash = undefined;
    return { known, completed };
  }

  async manifest(id: AssetId): Promise<Manifest> {
    const asset = this.#lookUp(id);
    if (asset.manifest) return asset.manifest;
    const { entry, files, url, options } = asset.content;
    const hashed = async ({ path, blob }: SourceFile): Promise<[string, string]> => {
      try {
        return [path, await hashBlob(blob)];
      } catch (cause) {
        throw new Error(`${path}: could not be read again (${(cause as Error).message})`, { cause });
      }
    };
    asset.manifest = {
      entry,
      files: Object.fromEntries(await Promise.all(files.map(hashed))),
      ...(url && { url }),
      ...(options && { options }),
    };
    this.#byHash = undefined;
    return asset.manifest;
  }

  /** Among the assets whose manifest is known. */
  blobByHash(sha256: string): Blob | undefined {
    this.#byHash ??= new Map(
      [...this.#held.values()].flatMap(({ content, manifest }) =>
        manifest ? content.files.map(({ path, blob }) => [manifest.files[path], blob] as const) : [],
      ),
    );
    return this.#byHash.get(sha256);
  }

  /** Reads from these copies from now on. A dropped file becomes unreadable when it is moved or changed on disk. */
  preferCopies(copies: ReadonlyMap<string, Blob>): void {
    for (const asset of this.#held.values()) {
      const { content, manifest } = asset;
      if (!manifest) continue;
      const files = content.files.map(({ path, blob }) => ({ path, blob: copies.get(manifest.files[path]) ?? blob }));
      asset.content = { ...content, files };
    }
    this.#byHash = undefined;
  }

  keepOnly(ids: ReadonlySet<AssetId>): void {
    for (const id of this.#held.keys()) if (!ids.has(id)) this.#held.delete(id);
    this.#byHash = undefined;
  }
}
