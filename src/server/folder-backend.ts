import { mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import type { Readable } from 'node:stream';
import { withHeartbeat } from './heartbeat.ts';
import { INCOMING, isAbandoned, withPartialKey } from './partial-uploads.ts';
import type { ByteRange } from './send-content.ts';
import {
  checkLayout,
  LAYOUT_KEY,
  LAYOUT_TEXT,
  MIN_CHARGE_BYTES,
  type OpenOptions,
  type StoreBackend,
  type StoredObject,
} from './store-backend.ts';

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

async function writeToDisk(path: string, content: string | AsyncIterable<Uint8Array>): Promise<void> {
  const file = await open(path, 'wx');
  try {
    await withHeartbeat(
      () => file.utimes(new Date(), new Date()),
      () => writeFile(file, content).then(() => file.sync()),
    );
  } finally {
    await file.close();
  }
}

/** Keeps each object as a file. An upload grows in `incoming/`, and is renamed once it is whole and on disk. */
export class FolderBackend implements StoreBackend {
  private readonly root: string;

  private constructor(root: string) {
    this.root = root;
  }

  /** Makes the folder if need be. One laid out by a newer version is refused and left alone. */
  static async open(root: string, options?: OpenOptions): Promise<FolderBackend> {
    const layout = await readFile(join(root, LAYOUT_KEY), 'utf8').catch(ignoreMissing);
    checkLayout(layout, options);

    const backend = new FolderBackend(root);
    if (options?.mustExist) return backend;
    await mkdir(join(root, INCOMING), { recursive: true });
    if (layout === undefined) await backend.write(LAYOUT_KEY, LAYOUT_TEXT);
    await backend.removeAbandonedUploads();
    return backend;
  }

  async size(key: string): Promise<number | undefined> {
    return (await stat(join(this.root, key)).catch(ignoreMissing))?.size;
  }

  async read(key: string, range?: ByteRange): Promise<Readable> {
    return (await open(join(this.root, key))).createReadStream(range);
  }

  async write(key: string, content: string | AsyncIterable<Uint8Array>): Promise<void> {
    const path = join(this.root, key);
    if (content === '') {
      // Holds and marks are many, and an empty file cannot be seen half written.
      await mkdir(dirname(path), { recursive: true });
      return writeFile(path, '');
    }
    return withPartialKey(async (partialKey) => {
      const partial = join(this.root, partialKey);
      try {
        await writeToDisk(partial, content);
        await mkdir(dirname(path), { recursive: true });
        await rename(partial, path);
      } finally {
        await rm(partial, { force: true });
      }
    });
  }

  remove(key: string): Promise<void> {
    return rm(join(this.root, key), { force: true });
  }

  async list(prefix: string): Promise<StoredObject[]> {
    const folder = prefix.slice(0, prefix.lastIndexOf('/') + 1);
    const names = (await readdir(join(this.root, folder), { recursive: folder === prefix }).catch(ignoreMissing)) ?? [];
    const found: StoredObject[] = [];
    for (const key of names.map((name) => folder + name.replaceAll(sep, '/'))) {
      const info = key.startsWith(prefix) ? await stat(join(this.root, key)).catch(ignoreMissing) : undefined;
      if (info?.isFile()) found.push({ key, bytes: info.size, modifiedMs: info.mtimeMs });
    }
    return found;
  }

  async totalBytes(): Promise<number> {
    const stored = (await this.list('')).filter(({ key }) => !key.startsWith(INCOMING));
    return stored.reduce((total, { bytes }) => total + Math.max(bytes, MIN_CHARGE_BYTES), 0);
  }

  async removeAbandonedUploads(): Promise<void> {
    for (const { key } of (await this.list(INCOMING)).filter(isAbandoned)) await this.remove(key);
  }
}
