import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import type { BlobBackend } from './blob-backend.ts';
import type { ByteRange } from './send-content.ts';

const LAYOUT_VERSION = 1;
const LAYOUT_FILE = 'tessera-store.json';

/** Another server may share the folder, so an upload counts as dead only when it has long stood still. */
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

function layoutVersion(text: string): unknown {
  try {
    return (JSON.parse(text) as { version?: unknown }).version;
  } catch {
    return undefined;
  }
}

/** Keeps a blob at `blobs/ab/abcd...`. An upload grows in `incoming/`, and is renamed once it is whole and on disk. */
export class FolderBackend implements BlobBackend {
  private readonly root: string;

  private constructor(root: string) {
    this.root = root;
  }

  /** Makes the folder if need be. One laid out by a newer version is refused and left alone. */
  static async open(root: string): Promise<FolderBackend> {
    const layout = await readFile(join(root, LAYOUT_FILE), 'utf8').catch(ignoreMissing);
    const version = layout === undefined ? LAYOUT_VERSION : layoutVersion(layout);
    if (typeof version === 'number' && version > LAYOUT_VERSION) {
      throw new Error(`the store was made by a newer Tessera (layout ${version}; this one reads ${LAYOUT_VERSION})`);
    }
    if (version !== LAYOUT_VERSION) throw new Error(`${LAYOUT_FILE} is damaged`);

    const backend = new FolderBackend(root);
    await mkdir(join(root, 'incoming'), { recursive: true });
    if (layout === undefined) await backend.place(join(root, LAYOUT_FILE), `{ "version": ${LAYOUT_VERSION} }\n`);
    await backend.removeAbandonedUploads();
    return backend;
  }

  async size(hash: string): Promise<number | undefined> {
    return (await stat(this.pathOf(hash)).catch(ignoreMissing))?.size;
  }

  async read(hash: string, range: ByteRange): Promise<Readable> {
    return (await open(this.pathOf(hash))).createReadStream(range);
  }

  write(hash: string, chunks: AsyncIterable<Uint8Array>): Promise<void> {
    return this.place(this.pathOf(hash), chunks);
  }

  private pathOf(hash: string): string {
    return join(this.root, 'blobs', hash.slice(0, 2), hash);
  }

  private async place(path: string, content: string | AsyncIterable<Uint8Array>): Promise<void> {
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

  private async removeAbandonedUploads(): Promise<void> {
    for (const name of await readdir(join(this.root, 'incoming'))) {
      if (!/^[0-9a-f-]{36}\.part$/.test(name)) continue;
      const path = join(this.root, 'incoming', name);
      const info = await stat(path).catch(ignoreMissing);
      if (info && Date.now() - info.mtimeMs > ABANDONED_AFTER_MS) await rm(path, { force: true });
    }
  }
}
