/** A search for poses that is under way, kept so that it goes on after a reload of its tab. */
import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import { z } from 'zod';
import { newId } from '../scene/document.ts';
import { filesSchema, type CaptureFiles } from './fit-checkpoints.ts';
import { claimedFits, claimFit, SEARCH_TAB_KEY, type SceneClaim } from './scene-claim.ts';

export const SEARCHES_DATABASE_NAME = 'tessera-searches';
/** Of the stages' results. Those of another version are worked out again. */
const RESULTS_VERSION = 1;
/** A closed tab can be opened again for about this long, and then goes on. */
const KEPT_MS = 24 * 3600_000;

const requestSchema = z.object({
  version: z.int(),
  savedAt: z.number(),
  files: filesSchema,
  options: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.undefined()])),
});

export interface SearchRequest {
  readonly files: CaptureFiles;
  /** Of the fit that follows. */
  readonly options: z.infer<typeof requestSchema>['options'];
}

interface Schema extends DBSchema {
  requests: { key: string; value: unknown };
  results: { key: [search: string, stage: string]; value: unknown };
}

const open = (): Promise<IDBPDatabase<Schema>> =>
  openDB<Schema>(SEARCHES_DATABASE_NAME, 1, {
    upgrade(empty) {
      empty.createObjectStore('requests');
      empty.createObjectStore('results');
    },
  });

const resultsOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

async function remove(database: IDBPDatabase<Schema>, id: string): Promise<void> {
  await database.delete('results', resultsOf(id));
  await database.delete('requests', id);
}

/** A write that fails, as on a full disk, costs only the work that a reload would then repeat. */
export class KeptSearch {
  readonly request: SearchRequest;
  readonly #database: IDBPDatabase<Schema>;
  readonly #claim: SceneClaim;
  #isResumed = false;

  private constructor(database: IDBPDatabase<Schema>, claim: SceneClaim, request: SearchRequest) {
    this.#database = database;
    this.#claim = claim;
    this.request = request;
  }

  /** Rejects where site data is blocked. */
  static async begin(request: SearchRequest): Promise<KeptSearch> {
    const [database, claim] = [await open(), (await claimFit(newId()))!];
    const record = { ...request, version: RESULTS_VERSION, savedAt: Date.now() };
    database.put('requests', record, claim.id).catch(() => undefined);
    sessionStorage.setItem(SEARCH_TAB_KEY, claim.id);
    return new KeptSearch(database, claim, request);
  }

  /** It is lost if it was not saved in time. Returns undefined if this tab is a copy of the one that runs it. */
  static async resume(id: string): Promise<KeptSearch | 'lost' | undefined> {
    const claim = await claimFit(id);
    if (!claim) {
      sessionStorage.removeItem(SEARCH_TAB_KEY);
      return undefined;
    }
    const database = await open();
    const { data } = requestSchema.safeParse(await database.get('requests', id));
    const search = new KeptSearch(database, claim, data ?? { files: [], options: {} });
    search.#isResumed = data?.version === RESULTS_VERSION;
    return data ? search : search.end().then(() => 'lost');
  }

  async recall(stage: string): Promise<unknown> {
    return this.#isResumed ? this.#database.get('results', [this.#claim.id, stage]).catch(() => undefined) : undefined;
  }

  keep(stage: string, result: unknown): void {
    this.#database.put('results', result, [this.#claim.id, stage]).catch(() => undefined);
  }

  async end(): Promise<void> {
    sessionStorage.removeItem(SEARCH_TAB_KEY);
    await remove(this.#database, this.#claim.id).catch(() => undefined);
    this.#database.close();
    this.#claim.release();
  }
}

/** Deletes the searches, with their photos, whose tabs were closed long ago. */
export async function collectSearches(): Promise<void> {
  if (!(await indexedDB.databases()).some(({ name }) => name === SEARCHES_DATABASE_NAME)) return;
  const database = await open();
  try {
    const [ids, claimed] = [await database.getAllKeys('requests'), await claimedFits()];
    for (const id of ids.filter((each) => !claimed.has(each))) {
      const savedAt = requestSchema.safeParse(await database.get('requests', id)).data?.savedAt ?? 0;
      if (Date.now() - savedAt > KEPT_MS) await remove(database, id);
    }
  } finally {
    database.close();
  }
}
