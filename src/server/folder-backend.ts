import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import type { Readable } from 'node:stream';
import type { ByteRange } from './send-content.ts';
import {
  checkLayout,
  LAYOUT_KEY,
  LAYOUT_TEXT,
  MIN_CHARGE_BYTES,
  type StoreBackend,
  type StoredObject,
} from './store-backend.ts';

/** Another server may share the folder, so an upload counts as dead only when it has long stood still. */
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

/** Keeps each object as a file. An upload grows in `incoming/`, and is renamed once it is whole and on disk. */
export class FolderBackend implements StoreBackend {
  private readonly root: string;

  private constructor(root: string) {
    this.root = root;
  }

  /** Makes the folder if need be. One laid out by a newer version is refused and left alone. */
  static async open(root: string): Promise<FolderBackend> {
    const layout = await readFile(join(root, LAYOUT_KEY), 'utf8').catch(ignoreMissing);
    if (layout !== undefined) checkLayout(layout);

    const backend = new FolderBackend(root);
    await mkdir(join(root, 'incoming'), { recursive: true });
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
    const partial = join(this.root, 'incoming', `${randomUUID()}.part`);
    try {
      const file = await open(partial, 'wx');
      try {
        await writeFile(file, content);
        await file.sync();
      } finally {
        await file.close();
      }
      await mkdir(dirname(path), { recursive: true });
      await rename(partial, path);
    } finally {
      await rm(partial, { force: true });
    }
  }

  remove(key: string): Promise<void> {
    return rm(join(this.root, key), { force: true });
  }

  async list(prefix: string): Promise<StoredObject[]> {
    const folder = posix.dirname(prefix);
    const names = (await readdir(join(this.root, folder)).catch(ignoreMissing)) ?? [];
    const found: StoredObject[] = [];
    for (const key of names.map((name) => `${folder}/${name}`).filter((candidate) => candidate.startsWith(prefix))) {
      const info = await stat(join(this.root, key)).catch(ignoreMissing);
      if (info) found.push({ key, modifiedMs: info.mtimeMs });
    }
    return found;
  }

  async totalBytes(): Promise<number> {
    let total = 0;
    for (const name of await readdir(this.root, { recursive: true })) {
      const info = name.startsWith('incoming') ? undefined : await stat(join(this.root, name)).catch(ignoreMissing);
      if (info?.isFile()) total += Math.max(info.size, MIN_CHARGE_BYTES);
    }
    return total;
  }

  private async removeAbandonedUploads(): Promise<void> {
    for (const name of await readdir(join(this.root, 'incoming'))) {
      if (!/^[0-9a-f-]{36}\.part$/.test(name)) continue;
      const path = join(this.root, 'incoming', name);
      const info = await stat(path).catch(ignoreMissing);
      if (info && Date.now() - info.mtimeMs > ABANDONED_AFTER_MS) await rm(path, { force: true });
    }
  }
}
