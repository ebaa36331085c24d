/** The private side of a share store, which holds the inputs and results of flows by their hashes. */
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { request as requestHttp, type IncomingMessage } from 'node:http';
import { request as requestHttps } from 'node:https';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';

/** An outage of the store that lasts longer fails the job. */
const PATIENCE_MS = 10 * 60_000;
const LONGEST_PAUSE_MS = 2000;
const IDLE_MS = 5 * 60_000;
/** Too many requests, and a proxy whose store is down. */
const PASSING = [429, 502, 503, 504];

/** Asking again would not help. */
class StoreRefusal extends Error {}

export async function hashOfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), hash);
  return hash.digest('hex');
}

export class FlowStore {
  readonly #server: string;
  readonly #token: string | undefined;
  readonly #onNews: (message: string) => void;
  #isDown = false;

  private constructor(server: string, token: string | undefined, onNews: (message: string) => void) {
    this.#server = server;
    this.#token = token;
    this.#onNews = onNews;
  }

  /** Fails at once if the store cannot be reached or refuses the token. `server` ends in a slash. */
  static async connect(
    server: string,
    token: string | undefined,
    onNews: (message: string) => void,
  ): Promise<FlowStore> {
    const store = new FlowStore(server, token, onNews);
    const answer = await store.#send('GET', '').catch((error: unknown) => {
      if (error instanceof StoreRefusal) throw error;
      throw new Error(
        `${server}: the store cannot be reached (${(error as NodeJS.ErrnoException).code ?? 'no answer'})`,
      );
    });
    if (answer.resume().statusCode !== 204)
      throw new Error(`${server}: it is no share store that takes the files of jobs`);
    return store;
  }

  /** Without a hash, whether the flow has any file. */
  has(flow: string, sha256?: string, signal?: AbortSignal): Promise<boolean> {
    const path = sha256 ? `${flow}/${sha256}` : flow;
    return this.#patiently(
      async () => (await this.#send('HEAD', path, { signal })).resume().statusCode !== 404,
      signal,
    );
  }

  /** Uploads a file unless the store has it. */
  async put(flow: string, sha256: string, file: string, signal?: AbortSignal): Promise<void> {
    if (await this.has(flow, sha256, signal)) return;
    await this.#patiently(
      async () => (await this.#send('PUT', `${flow}/${sha256}`, { file, signal })).resume(),
      signal,
    );
  }

  /** Downloads a file, which appears at `path` once it is whole and has its hash. */
  get(flow: string, sha256: string, path: string, signal?: AbortSignal): Promise<void> {
    return this.#patiently(async () => {
      const answer = await this.#send('GET', `${flow}/${sha256}`, { signal });
      if (answer.statusCode === 404) {
        answer.resume();
        throw new StoreRefusal(`${this.#server}: the store lacks a file of this job`);
      }
      const [partial, hash] = [`${path}.${randomUUID()}`, createHash('sha256')];
      const file = createWriteStream(partial, { mode: 0o600 });
      try {
        await pipeline(
          answer.on('data', (chunk: Buffer) => hash.update(chunk)),
          file,
        ).catch((error: unknown) => {
          if ((error as NodeJS.ErrnoException).syscall?.match(/^(open|write)$/))
            throw new StoreRefusal(`a file of this job could not be saved (${(error as NodeJS.ErrnoException).code})`);
          throw error;
        });
        if (hash.digest('hex') !== sha256) throw new StoreRefusal(`${this.#server}: the store sent a damaged file`);
        await rename(partial, path);
      } finally {
        await rm(partial, { force: true });
      }
    }, signal);
  }

  release(flow: string): Promise<unknown> {
    return this.#patiently(async () => (await this.#send('DELETE', flow)).resume());
  }

  async #patiently<Result>(attempt: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    for (let tries = 1, since = Date.now(); ; tries++) {
      try {
        const result = await attempt();
        if (this.#isDown) this.#onNews(`The store at ${this.#server} is back.`);
        this.#isDown = false;
        return result;
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof StoreRefusal) throw error;
        if (Date.now() - since > PATIENCE_MS)
          throw new Error(`${this.#server}: the store does not answer`, { cause: error });
        // A connection that has stood idle may be closed just as it is used, which is no outage.
        if (tries > 1 && !this.#isDown) this.#onNews(`The store at ${this.#server} does not answer. Waiting for it.`);
        this.#isDown ||= tries > 1;
        await setTimeout(Math.min(100 * tries, LONGEST_PAUSE_MS), undefined, { signal });
      }
    }
  }

  /** `fetch` would hold all of an upload in memory. Gives an answer that is a success, or 404. */
  async #send(
    method: string,
    path: string,
    { file, signal }: { file?: string; signal?: AbortSignal } = {},
  ): Promise<IncomingMessage> {
    const url = new URL(`flows/${path}`, this.#server);
    const size = file === undefined ? 0 : (await stat(file).catch(() => undefined))?.size;
    if (size === undefined) throw new StoreRefusal(`${file}: it has gone`);
    const headers = { 'content-length': size, ...(this.#token && { authorization: `Bearer ${this.#token}` }) };
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      const send = url.protocol === 'https:' ? requestHttps : requestHttp;
      const request = send(url, { method, headers, signal, timeout: IDLE_MS }, resolve).on('error', reject);
      request.on('timeout', () => request.destroy(new Error('no answer')));
      if (file === undefined) request.end();
      else pipeline(createReadStream(file), request).catch(reject);
    });
    const { statusCode = 0 } = answer;
    if (statusCode < 300 || (statusCode === 404 && method !== 'PUT')) return answer;
    const cause = (await text(answer)).slice(0, 200).trim() || `HTTP ${statusCode}`;
    if (PASSING.includes(statusCode)) throw new Error(cause);
    throw new StoreRefusal(
      `${this.#server}: ${statusCode === 401 ? 'the store needs its token. Set TESSERA_TOKEN' : cause}`,
    );
  }
}
