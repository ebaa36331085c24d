import { newId, type AssetId, type Manifest } from '../scene/document.ts';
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

const held = new Map<AssetId, HeldAsset>();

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

/** Adds an asset of a document, whose files are known to match `manifest`. It keeps its id unless that is taken. */
export function addHashedAsset(wanted: AssetId, manifest: Manifest, files: readonly AssetFile[]): AssetId {
  const id = held.has(wanted) ? newId() : wanted;
  held.set(id, { content: { entry: manifest.entry, files, url: manifest.url }, manifest });
  return id;
}

export const assetContent = (id: AssetId): AssetContent => lookUp(id).content;

export async function assetManifest(id: AssetId): Promise<Manifest> {
  const asset = lookUp(id);
  const { entry, files, url } = asset.content;
  const hashed = async ({ path, blob }: AssetFile): Promise<[string, string]> => {
    try {
      return [path, await hashBlob(blob)];
    } catch (cause) {
      throw new Error(`${path}: could not be read again (${(cause as Error).message})`, { cause });
    }
  };
  asset.manifest ??= { entry, files: Object.fromEntries(await Promise.all(files.map(hashed))), ...(url && { url }) };
  return asset.manifest;
}

/** Among the assets whose manifest is known. */
export function blobByHash(sha256: string): Blob | undefined {
  for (const { content, manifest } of held.values()) {
    const file = manifest && content.files.find(({ path }) => manifest.files[path] === sha256);
    if (file) return file.blob;
  }
  return undefined;
}

/** Reads from these copies from now on. A dropped file becomes unreadable when it is moved or changed on disk. */
export function preferCopies(copies: ReadonlyMap<string, Blob>): void {
  for (const asset of held.values()) {
    const { content, manifest } = asset;
    if (!manifest) continue;
    const files = content.files.map(({ path, blob }) => ({ path, blob: copies.get(manifest.files[path]) ?? blob }));
    asset.content = { ...content, files };
  }
}

export function keepOnlyAssets(ids: ReadonlySet<AssetId>): void {
  for (const id of held.keys()) if (!ids.has(id)) held.delete(id);
}
