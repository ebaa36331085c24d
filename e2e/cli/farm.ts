import { once } from 'node:events';
import { readdir } from 'node:fs/promises';
import { createServer } from 'node:net';
import { expect } from '@playwright/test';
import { Redis } from 'ioredis';
import { test as base, type Cli } from './fixtures.ts';

export const VALKEY = process.env.TESSERA_TEST_VALKEY;
export const [TOKEN, PASSWORD] = ['a-long-secret', 'another-long-secret'];

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A process with all that it has printed so far. */
export function watched(child) {
  const seen = { child, text: '', closed: once(child, 'close').then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (seen.text += String(chunk)));
  const until = async (pattern) => {
    await expect
      .poll(() => pattern.test(seen.text) || child.exitCode !== null, { timeout: 60_000, intervals: [20] })
      .toBe(true);
    expect(seen.text).toMatch(pattern);
  };
  const kill = () => (process.kill(-child.pid, 'SIGKILL'), seen.closed);
  return Object.assign(seen, { until, kill });
}

/** A queue, a store and workers on loopback, all with their secrets. */
export class Farm {
  readonly workers = [];
  queue;
  store;

  constructor(
    readonly cli: Cli,
    readonly queuePort: number,
    readonly storePort: number,
  ) {}

  get server() {
    return `http://127.0.0.1:${this.storePort}/`;
  }

  get env() {
    return { TESSERA_TOKEN: TOKEN, TESSERA_QUEUE: `redis://:${PASSWORD}@127.0.0.1:${this.queuePort}` };
  }

  /** It saves nothing, so a restart loses all its jobs. */
  async startQueue() {
    await this.cli.write({
      'valkey.conf': `requirepass ${PASSWORD}\nbind 127.0.0.1\nport ${this.queuePort}\nsave ""\n`,
    });
    this.queue = watched(this.cli.startShell('"$TESSERA_TEST_VALKEY" valkey.conf'));
    await this.queue.until(/Ready to accept/);
  }

  async startStore() {
    this.store = watched(this.cli.start(`serve --port ${this.storePort} --data store`, this.env));
    await this.store.until(/http:/);
  }

  async addWorker(env = {}, cache = 'cache') {
    const worker = watched(
      this.cli.start(`worker --server ${this.server} --silence 8 --cache ${cache}`, { ...this.env, ...env }),
    );
    this.workers.push(worker);
    await worker.until(/Taking jobs/);
    return worker;
  }

  /** Sends a command from a machine without a browser. */
  send(words: string) {
    return watched(this.cli.start(`${words} --server ${this.server}`, { ...this.env, CHROME_PATH: '/no/browser' }));
  }

  async succeeds(words: string) {
    const command = this.send(words);
    expect(await command.closed, command.text).toBe(0);
    return command.text;
  }

  get jobsDone() {
    return this.workers.flatMap(({ text }) => text.match(/was done/g) ?? []).length;
  }

  async withRedis(work) {
    const redis = new Redis(this.env.TESSERA_QUEUE);
    return work(redis).finally(() => redis.disconnect());
  }

  storedFiles() {
    return readdir(this.cli.path('store/flows')).catch(() => []);
  }
}

export const test = base.extend<{ farm: Farm }>({
  farm: async ({ cli }, provide) => {
    test.skip(!VALKEY, 'needs TESSERA_TEST_VALKEY');
    const farm = new Farm(cli, await freePort(), await freePort());
    await Promise.all([farm.startQueue(), farm.startStore()]);
    await provide(farm);
    for (const { text } of [farm.store, ...farm.workers]) expect(text).not.toMatch(/long-secret/);
  },
});
