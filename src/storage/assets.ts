import { newId, type AssetId, type Manifest } from '../scene/document.ts';
import type { MissingAsset } from '../scene/session-store.ts';
import { hashBlob } from './hash.ts';

export interface AssetFile {
  readonly path: string;
  readonly blob: Blob;
}

/** The bytes of an asset. They never change. */
export interface AssetContent {
  readonly entry: string;
  readonly files: readonly AssetFile[];
  readonly url?: string;
}

interface HeldAsset {
  content: AssetContent;
  /** Known once every file is hashed. */
  manifest?: Manifest;
}

/** Ends each message about a missing file. */
export const HEAL_ADVICE = 'Drop the file here to fill its place.';

const held = new Map<AssetId, HeldAsset>();
/** The files of `held` by hash. It is made when first asked for, and dropped when a manifest or its files change. */
let byHash: Map<string, Blob> | undefined;

function lookUp(id: AssetId): HeldAsset {
  const asset = held.get(id);
  if (!asset) throw new Error(`There is no asset with the id "${id}".`);
  return asset;
}

/** Gives an id at once. Nothing is hashed until the manifest is asked for. */
export function addAsset(content: AssetContent): AssetId {
  const id = newId();
  held.set(id, { content });
  return id;
}

/** Adds an asset of a document. Its files match `manifest`, but some may be missing. It keeps its id unless that is taken. */
export function addHashedAsset(wanted: AssetId, manifest: Manifest, files: readonly AssetFile[]): AssetId {
  const id = held.has(wanted) ? newId() : wanted;
  held.set(id, { content: { entry: manifest.entry, files, url: manifest.url }, manifest });
  byHash = undefined;
  return id;
}

function missingPaths({ content, manifest }: HeldAsset): string[] {
  const present = new Set(content.files.map(({ path }) => path));
  return Object.keys(manifest?.files ?? {}).filter((path) => !present.has(path));
}

/** Throws if one of its files is missing. */
export function assetContent(id: AssetId): AssetContent {
  const [path] = missingPaths(lookUp(id));
  if (path !== undefined) throw new Error(`${path}: it is missing. ${HEAL_ADVICE}`);
  return lookUp(id).content;
}

/** Those that are here. */
export const assetFiles = (id: AssetId): readonly AssetFile[] => lookUp(id).content.files;

export function incompleteAssets(): Record<AssetId, MissingAsset> {
  const all = [...held].map(
    ([id, asset]) => [id, { names: missingPaths(asset), bounds: asset.manifest?.bounds }] as const,
  );
  return Object.fromEntries(all.filter(([, { names }]) => names.length > 0));
}

/**
 * Fills gaps from `blobs`, by hash. `known` are the hashes that belong to an asset of `inUse` with a gap. An asset that has
 * no gap left gets a new id, which `completed` gives for its old one.
 */
export function supplyFiles(
  blobs: ReadonlyMap<string, Blob>,
  inUse: ReadonlySet<AssetId>,
): {
  known: Set<string>;
  completed: Map<AssetId, AssetId>;
} {
  const [known, completed] = [new Set<string>(), new Map<AssetId, AssetId>()];
  for (const [id, asset] of [...held].filter(([, candidate]) => missingPaths(candidate).length > 0)) {
    const present = new Map(asset.content.files.map(({ path, blob }) => [path, blob]));
    const files = Object.entries(asset.manifest?.files ?? {}).flatMap(([path, sha256]) => {
      if (blobs.has(sha256) && inUse.has(id)) known.add(sha256);
      const blob = present.get(path) ?? blobs.get(sha256);
      return blob ? { path, blob } : [];
    });
    asset.content = { ...asset.content, files };
    if (missingPaths(asset).length > 0) continue;
    const fresh = newId();
    held.delete(id);
    held.set(fresh, asset);
    completed.set(id, fresh);
  }
  byHash = undefined;
  return { known, completed };
}

export async function assetManifest(id: AssetId): Promise<Manifest> {
  const asset = lookUp(id);
  if (asset.manifest) return asset.manifest;
  const { entry, files, url } = asset.content;
  const hashed = async ({ path, blob }: AssetFile): Promise<[string, string]> => {
    try {
      return [path, await hashBlob(blob)];
    } catch (cause) {
      throw new Error(`${path}: could not be read again (${(cause as Error).message})`, { cause });
    }
  };
  asset.manifest = { entry, files: Object.fromEntries(await Promise.all(files.map(hashed))), ...(url && { url }) };
  byHash = undefined;
  return asset.manifest;
}

/** Among the assets whose manifest is known. */
export function blobByHash(sha256: string): Blob | undefined {
  byHash ??= new Map(
    [...held.values()].flatMap(({ content, manifest }) =>
      manifest ? content.files.map(({ path, blob }) => [manifest.files[path], blob] as const) : [],
    ),
  );
  return byHash.get(sha256);
}

/** Reads from these copies from now on. A dropped file becomes unreadable when it is moved or changed on disk. */
export function preferCopies(copies: ReadonlyMap<string, Blob>): void {
  for (const asset of held.values()) {
    const { content, manifest } = asset;
    if (!manifest) continue;
    const files = content.files.map(({ path, blob }) => ({ path, blob: copies.get(manifest.files[path]) ?? blob }));
    asset.content = { ...content, files };
  }
  byHash = undefined;
}

export function keepOnlyAssets(ids: ReadonlySet<AssetId>): void {
  for (const id of held.keys()) if (!ids.has(id)) held.delete(id);
  byHash = undefined;
}
