import type { Readable } from 'node:stream';
import type { ByteRange } from './send-content.ts';

const LAYOUT_VERSION = 1;
export const LAYOUT_KEY = 'tessera-store.json';
export const LAYOUT_TEXT = `{ "version": ${LAYOUT_VERSION} }\n`;

/** About what a file system spends on the smallest file. Without it, tiny objects would pass any cap on the total. */
export const MIN_CHARGE_BYTES = 4096;

export interface StoredObject {
  readonly key: string;
  readonly bytes: number;
  readonly modifiedMs: number;
}

export interface OpenOptions {
  /** Refuses a place that holds no store, rather than making one there. */
  readonly mustExist?: boolean;
}

/** Where the share store keeps its objects. A key is a path that the server made up of hashes, never a client's text. */
export interface StoreBackend {
  /** Undefined for an object that is not here. */
  size(key: string): Promise<number | undefined>;
  read(key: string, range?: ByteRange): Promise<Readable>;
  /** All or nothing: if `content` throws, even after its last chunk, no reader ever sees any of it. */
  write(key: string, content: string | AsyncIterable<Uint8Array>): Promise<void>;
  /** An object that is not here is no fault. */
  remove(key: string): Promise<void>;
  /** The objects of one folder whose keys begin so. A prefix that ends in a slash takes in the subfolders too. */
  list(prefix: string): Promise<StoredObject[]>;
  /** Of all objects, each counted as `MIN_CHARGE_BYTES` at least. */
  totalBytes(): Promise<number>;
  /** Frees what killed servers had written of their uploads. Unless `isThorough`, it skips searches that cost much. */
  removeAbandonedUploads(isThorough: boolean): Promise<void>;
}

export const blobKey = (hash: string): string => `blobs/${hash.slice(0, 2)}/${hash}`;

export const exists = async (backend: StoreBackend, key: string): Promise<boolean> =>
  (await backend.size(key)) !== undefined;

export const find = async (backend: StoreBackend, key: string): Promise<StoredObject | undefined> =>
  (await backend.list(key)).find((object) => object.key === key);

/** Throws unless `text`, found under `LAYOUT_KEY`, names the layout that this version reads, or a new store may be made. */
export function checkLayout(text: string | undefined, { mustExist }: OpenOptions = {}): void {
  if (text === undefined) {
    if (mustExist) throw new Error('there is no share store here');
    return;
  }
  let version: unknown;
  try {
    version = (JSON.parse(text) as { version?: unknown }).version;
  } catch {
    version = undefined;
  }
  if (typeof version === 'number' && version > LAYOUT_VERSION) {
    throw new Error(`the store was made by a newer Tessera (layout ${version}; this one reads ${LAYOUT_VERSION})`);
  }
  if (version !== LAYOUT_VERSION) throw new Error(`${LAYOUT_KEY} is damaged`);
}
