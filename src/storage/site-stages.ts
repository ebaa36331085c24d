/**
 * The finished stages of the latest fit in blocks, so that the same fit can go on from them after a reload. They are kept by
 * the fit's fingerprint and by this version, and the next fit removes those of any other.
 */
import { openDB, type IDBPDatabase } from 'idb';

export const SITES_DATABASE_NAME = 'tessera-sites';
const [STORE, VERSION] = ['stages', 1];

export class SiteStages {
  readonly #prefix: string;
  readonly #onFailure: (cause: string) => void;

  /** The fit goes on if the browser refuses to store anything, and `onFailure` is told why. */
  constructor(fingerprint: string, onFailure: (cause: string) => void) {
    this.#prefix = `${VERSION} ${fingerprint} `;
    this.#onFailure = onFailure;
  }

  get<Value>(name: string): Promise<Value | undefined> {
    return this.#using((database) => database.get(STORE, this.#prefix + name) as Promise<Value | undefined>);
  }

  async put(name: string, value: unknown): Promise<void> {
    await this.#using(async (database) => {
      for (const key of await database.getAllKeys(STORE))
        if (!(key as string).startsWith(this.#prefix)) await database.delete(STORE, key);
      await database.put(STORE, value, this.#prefix + name);
    });
  }

  /** What is kept under this name, or else the result of `make`. That is read back, so that its files lie on disk. */
  async once<Value>(name: string, make: () => Promise<Value>): Promise<Value> {
    const earlier = await this.get<Value>(name);
    if (earlier) return earlier;
    const made = await make();
    await this.put(name, made);
    return (await this.get<Value>(name)) ?? made;
  }

  async clear(): Promise<void> {
    await this.#using((database) => database.delete(STORE, IDBKeyRange.bound(this.#prefix, `${this.#prefix}\uffff`)));
  }

  async #using<Result>(work: (database: IDBPDatabase) => Promise<Result>): Promise<Result | undefined> {
    try {
      const database = await openDB(SITES_DATABASE_NAME, 1, {
        upgrade: (empty) => void empty.createObjectStore(STORE),
      });
      return await work(database).finally(() => database.close());
    } catch (error) {
      this.#onFailure(error instanceof Error ? error.message : String(error));
      return undefined;
    }
  }
}
