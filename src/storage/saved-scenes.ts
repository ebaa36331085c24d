import { openDB, type DBSchema, type IDBPDatabase, type IDBPObjectStore } from 'idb';
import type { SceneDocument } from '../scene/document.ts';
import { holdsWork } from '../scene/holds-work.ts';

const DATABASE_NAME = 'tessera';
const DATABASE_VERSION = 1;

export interface SavedScene {
  readonly id: string;
  /** Milliseconds since 1970. */
  readonly savedAt: number;
  /** Of any version, so it is parsed before use. */
  readonly document: unknown;
  /** The hashes that the document names, listed apart so that a newer version's files are never taken for unused. */
  readonly blobs: readonly string[];
}

export const isBlank = ({ blobs, document }: SavedScene): boolean => blobs.length === 0 && !holdsWork(document);

interface Schema extends DBSchema {
  scenes: { key: string; value: SavedScene };
  blobs: { key: string; value: Blob };
}

type Store<Name extends 'scenes' | 'blobs'> = IDBPObjectStore<Schema, ('scenes' | 'blobs')[], Name, 'readwrite'>;

/** Scenes and their files in IndexedDB. Each change is one transaction, so a killed tab leaves the last save whole. */
export class SavedScenes {
  readonly #database: IDBPDatabase<Schema>;

  private constructor(database: IDBPDatabase<Schema>) {
    this.#database = database;
  }

  static async open(name: string = DATABASE_NAME): Promise<SavedScenes> {
    const database = await openDB<Schema>(name, DATABASE_VERSION, {
      upgrade(empty) {
        empty.createObjectStore('scenes', { keyPath: 'id' });
        empty.createObjectStore('blobs');
      },
      // A newer Tessera in another tab cannot upgrade the database until this one lets go.
      blocking: () => database.close(),
    });
    return new SavedScenes(database);
  }

  /** The latest first. */
  async list(): Promise<SavedScene[]> {
    return latestFirst(await this.#database.getAll('scenes'));
  }

  blob(sha256: string): Promise<Blob | undefined> {
    return this.#database.get('blobs', sha256);
  }

  /** `files` holds the document's files, by hash. Those that are already stored are not written again. */
  save(id: string, document: SceneDocument, files: ReadonlyMap<string, Blob>): Promise<void> {
    return this.#atomically(async (scenes, blobs) => {
      const stored = new Set(await blobs.getAllKeys());
      for (const [sha256, blob] of files) if (!stored.has(sha256)) await blobs.put(blob, sha256);
      const named = Object.values(document.assets).flatMap((manifest) => Object.values(manifest.files));
      await scenes.put({ id, savedAt: Date.now(), document, blobs: [...new Set([...named, ...files.keys()])] });
    });
  }

  /**
   * Deletes the scene `unwanted`, and those that are not open and are empty or differ from a later one only in the camera.
   * Then deletes every file that no scene names.
   */
  collect(open: ReadonlySet<string>, unwanted?: string): Promise<void> {
    return this.#atomically(async (scenes, blobs) => {
      const all = latestFirst(await scenes.getAll());
      const [kept, contents] = [new Set<SavedScene>(), new Set<string>()];
      for (const scene of all.filter(({ id }) => id !== unwanted)) {
        const content = JSON.stringify([{ ...(scene.document as object), camera: undefined }, scene.blobs]);
        if (open.has(scene.id) || (!isBlank(scene) && !contents.has(content))) kept.add(scene);
        // An open scene is about to change, so it stands in for no other.
        if (!open.has(scene.id)) contents.add(content);
      }
      const named = new Set([...kept].flatMap((scene) => scene.blobs));
      for (const scene of all) if (!kept.has(scene)) await scenes.delete(scene.id);
      for (const sha256 of await blobs.getAllKeys()) if (!named.has(sha256)) await blobs.delete(sha256);
    });
  }

  close(): void {
    this.#database.close();
  }

  async #atomically(change: (scenes: Store<'scenes'>, blobs: Store<'blobs'>) => Promise<void>): Promise<void> {
    const transaction = this.#database.transaction(['scenes', 'blobs'], 'readwrite');
    try {
      await Promise.all([
        change(transaction.objectStore('scenes'), transaction.objectStore('blobs')),
        transaction.done,
      ]);
    } catch (error) {
      // The browser rolls back after a failure of its own, and knows the cause. After one of ours it would commit.
      if (transaction.error) throw transaction.error;
      transaction.abort();
      throw error;
    }
  }
}

const latestFirst = (scenes: SavedScene[]): SavedScene[] => scenes.toSorted((a, b) => b.savedAt - a.savedAt);
