import { openDB, type DBSchema, type IDBPDatabase, type IDBPObjectStore } from 'idb';
import { z } from 'zod';
import { hashesIn } from '../scene/difference.ts';
import { DEFAULT_POSE, DOCUMENT_VERSION, EMPTY_SCENE, type SceneDocument } from '../scene/document.ts';
import { holdsWork } from '../scene/holds-work.ts';
import { NO_STATES, withoutExpired, withState, type EarlierStates, type StateEntry } from './earlier-states.ts';

const DATABASE_NAME = 'tessera';
/**
 * Raising this closes the database in every tab of an older Tessera, which can then save no more. So earlier states are
 * kept in rows that such a tab takes for scenes of another version, and leaves alone with the files that they list.
 */
const DATABASE_VERSION = 1;
/** Begins the id of the row that lists a scene's earlier states. The number is the version of that row. */
const STATES_PREFIX = 'earlier/1/';

/** One at a time, each file would wait for a busy page's next turn. All at once, they would hold the page up. */
const PUTS_AT_ONCE = 100;

interface SceneRow {
  readonly id: string;
  /** Milliseconds since 1970. */
  readonly savedAt: number;
  /** Of any version, so it is parsed before use. */
  readonly document?: unknown;
  /** The hashes that the document names, listed apart so that a newer version's files are never taken for unused. */
  readonly blobs: readonly string[];
}

/** Its `blobs` are the states' documents and their files. */
type StatesRow = SceneRow & EarlierStates;

export interface SavedScene extends SceneRow {
  readonly earlier?: EarlierStates;
}

/** A state that a save brings to an end. */
export interface EndedState extends StateEntry {
  readonly document: SceneDocument;
}

export const isBlank = ({ blobs, document }: SavedScene): boolean => blobs.length === 0 && !holdsWork(document);

const fittingSchema = z.object({
  nodes: z.array(z.object({ id: z.string(), fitting: z.unknown().optional(), capture: z.string().optional() })),
});

/** The keys of the fits, finished or not, in a document of any version. Returns undefined if its nodes cannot be read. */
const fitsIn = (document: unknown): string[] | undefined =>
  fittingSchema
    .safeParse(document)
    .data?.nodes.flatMap(({ id, fitting, capture }) => [...(fitting ? [id] : []), ...(capture ? [capture] : [])]);

/** The nodes whose checkpoints a scene or its earlier states need. Returns undefined if that cannot be told. */
export const fitsOf = ({ document, earlier = NO_STATES }: SavedScene): string[] | undefined =>
  fitsIn(document)?.concat(Object.keys(earlier.fits));

const stateKey = (scene: string, state: string): string => `${STATES_PREFIX}${scene}/${state}`;

function statesRow(scene: string, earlier: EarlierStates): StatesRow {
  const blobs = [...earlier.states.map(({ id }) => stateKey(scene, id)), ...Object.keys(earlier.files)];
  return { id: STATES_PREFIX + scene, savedAt: 0, blobs, ...earlier };
}

/** Gives each scene its unexpired states. The latest scene comes first. */
function scenesIn(rows: readonly SceneRow[]): SavedScene[] {
  const scenes = new Map<string, SavedScene>();
  for (const row of rows) if (!row.id.startsWith(STATES_PREFIX)) scenes.set(row.id, row);
  for (const row of rows.filter(({ id }) => id.startsWith(STATES_PREFIX))) {
    const [id, earlier] = [row.id.slice(STATES_PREFIX.length), withoutExpired(row as StatesRow, Date.now())];
    if (earlier.states.length === 0) continue;
    // An older Tessera deletes the row of an empty scene, whatever states it has.
    const document = { version: DOCUMENT_VERSION, assets: {}, ...EMPTY_SCENE, camera: DEFAULT_POSE };
    const scene = scenes.get(id) ?? { id, savedAt: earlier.states[0].endedAt, document, blobs: [] };
    scenes.set(id, { ...scene, earlier });
  }
  return [...scenes.values()].toSorted((a, b) => b.savedAt - a.savedAt);
}

interface Schema extends DBSchema {
  scenes: { key: string; value: SceneRow | StatesRow };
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
    return scenesIn(await this.#database.getAll('scenes'));
  }

  blob(sha256: string): Promise<Blob | undefined> {
    return this.#database.get('blobs', sha256);
  }

  /** Those of the files that are stored, by hash. */
  async blobs(hashes: readonly string[]): Promise<Map<string, Blob>> {
    const { store } = this.#database.transaction('blobs');
    const found = await Promise.all(hashes.map((sha256) => store.get(sha256)));
    return new Map(found.flatMap((blob, index) => (blob ? [[hashes[index], blob] as const] : [])));
  }

  /** The latest first. */
  async states(scene: string): Promise<readonly StateEntry[]> {
    const row = await this.#database.get('scenes', STATES_PREFIX + scene);
    return row ? withoutExpired(row as StatesRow, Date.now()).states : [];
  }

  /** Of any version, so it is parsed before use. Returns undefined if the state is not kept. */
  async stateDocument(scene: string, state: string): Promise<unknown> {
    const text = await (await this.blob(stateKey(scene, state)))?.text();
    return text && (JSON.parse(text) as unknown);
  }

  /** `files` holds the document's files, by hash. Those that are already stored are not written again. */
  save(id: string, document: SceneDocument, files: ReadonlyMap<string, Blob>, ended?: EndedState): Promise<void> {
    return this.#atomically(async (scenes, blobs) => {
      const stored = new Set(await blobs.getAllKeys());
      const absent = [...files].filter(([sha256]) => !stored.has(sha256));
      for (let first = 0; first < absent.length; first += PUTS_AT_ONCE)
        await Promise.all(absent.slice(first, first + PUTS_AT_ONCE).map(([sha256, blob]) => blobs.put(blob, sha256)));
      const named = new Set([...hashesIn(document), ...files.keys()]);
      await scenes.put({ id, savedAt: Date.now(), document, blobs: [...named] });
      if (!ended) return;

      const { document: past, ...state } = ended;
      const before = ((await scenes.get(STATES_PREFIX + id)) as StatesRow | undefined) ?? NO_STATES;
      const after = withState(before, state, { files: hashesIn(past), fits: fitsIn(past) ?? [] });
      const key = stateKey(id, state.id);
      if (!stored.has(key)) await blobs.put(new Blob([JSON.stringify(past)]), key);
      const kept = new Set(after.states.map((each) => each.id));
      for (const each of before.states) if (!kept.has(each.id)) await blobs.delete(stateKey(id, each.id));
      await scenes.put(statesRow(id, after));
    });
  }

  /** Their files stay until the next `collect`. */
  deleteStates(scene: string): Promise<void> {
    return this.#database.delete('scenes', STATES_PREFIX + scene);
  }

  /**
   * Deletes expired states, and the scene `unwanted` with its states. Of the scenes that are not open and have no states,
   * it deletes those that are empty or differ from a later one only in the camera. Then it deletes every file that no
   * scene or state names.
   */
  collect(open: ReadonlySet<string>, unwanted?: string): Promise<void> {
    return this.#atomically(async (scenes, blobs) => {
      const rows = await scenes.getAll();
      const [kept, contents] = [new Map<string, SceneRow>(), new Set<string>()];
      for (const scene of scenesIn(rows).filter(({ id }) => id !== unwanted)) {
        const content = JSON.stringify([{ ...(scene.document as object), camera: undefined }, scene.blobs]);
        if (open.has(scene.id) || scene.earlier || (!isBlank(scene) && !contents.has(content)))
          kept.set(scene.id, scene);
        if (scene.earlier) kept.set(STATES_PREFIX + scene.id, statesRow(scene.id, scene.earlier));
        // An open scene is about to change, so it stands in for no other.
        if (!open.has(scene.id)) contents.add(content);
      }
      for (const row of rows) {
        const left = kept.get(row.id);
        if (!left) await scenes.delete(row.id);
        else if (left.blobs.length < row.blobs.length) await scenes.put(left);
      }
      const named = new Set([...kept.values()].flatMap((row) => row.blobs));
      for (const key of await blobs.getAllKeys()) if (!named.has(key)) await blobs.delete(key);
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
