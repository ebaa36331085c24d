/** A worker's copies of the files of flows. Each is named by its hash, in a folder that only this user can read. */
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { FlowStore } from './flow-store.ts';

export class FileCache {
  readonly #folder: string;
  readonly #store: FlowStore;
  readonly #mostBytes: number;
  /** By path, with the least recently used first. */
  readonly #sizes = new Map<string, number>();
  #bytes = 0;

  constructor(folder: string, store: FlowStore, mostBytes: number) {
    this.#folder = folder;
    this.#store = store;
    this.#mostBytes = mostBytes;
  }

  /** Returns where the file lies. It stays there until `trim` is called. */
  async fetch(flow: string, sha256: string, signal: AbortSignal): Promise<string> {
    const path = join(this.#folder, flow, sha256);
    let size = this.#sizes.get(path);
    if (size === undefined) {
      await mkdir(join(this.#folder, flow), { recursive: true });
      await this.#store.get(flow, sha256, path, signal);
      size = (await stat(path)).size;
    }
    if (!this.#sizes.delete(path)) this.#bytes += size;
    this.#sizes.set(path, size);
    return path;
  }

  /** Keeps it within its size. Call it between jobs. */
  async trim(): Promise<void> {
    for (const path of this.#sizes.keys()) if (this.#bytes > this.#mostBytes) await this.#remove(path);
  }

  /** Removes the files of the flows that the store has released. Call it between jobs. */
  async dropReleased(): Promise<void> {
    for (const flow of await readdir(this.#folder).catch(() => [])) {
      if (await this.#store.has(flow)) continue;
      const folder = join(this.#folder, flow);
      for (const path of this.#sizes.keys()) if (path.startsWith(folder)) await this.#remove(path);
      await rm(folder, { recursive: true, force: true });
    }
  }

  async #remove(path: string): Promise<void> {
    this.#bytes -= this.#sizes.get(path)!;
    this.#sizes.delete(path);
    await rm(path, { force: true });
  }
}
