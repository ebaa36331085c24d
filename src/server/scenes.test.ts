import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { DEFAULT_POSE, DOCUMENT_VERSION, EMPTY_SCENE, IDENTITY_TRANSFORM } from '../scene/document.ts';
import { parseDocument } from '../scene/parse.ts';
import { publishLink, ticketOfPublished, type PublishOptions } from '../storage/links/publish-link.ts';
import { StoreClient } from '../storage/links/store-client.ts';
import { keyOf } from '../storage/links/ticket.ts';
import { withdrawLink } from '../storage/links/withdraw-link.ts';
import { FolderBackend } from './folder-backend.ts';
import type { StoreBackend } from './store-backend.ts';
import { createStore } from './store.ts';
import { sweep } from './sweep.ts';
import { endpoint, KINDS } from './test-backends.ts';
import { sha256Of, testFolder, testServer } from './test-server.ts';

/** A sweep looks two of these ahead. S3 refuses a client whose clock is 15 minutes off. */
const WHILE_MS = 120_000;
const PAGE = '<title>Tessera</title><script src="./assets/a.js"></script><tessera-viewer></tessera-viewer>';

afterEach(() => void vi.useRealTimers());

async function serve(backend: StoreBackend) {
  const { url, folder } = await testServer({ backend });
  await writeFile(join(folder, 'app/viewer.html'), PAGE);
  /** Publishes an object for each text, and a poster. */
  async function publish(
    texts: string[],
    { title = 'A scene', ...options }: Partial<PublishOptions> & { title?: string } = {},
  ) {
    const all = [`poster of ${title}`, ...texts];
    const document = parseDocument({
      ...EMPTY_SCENE,
      version: DOCUMENT_VERSION,
      assets: Object.fromEntries(all.map((text, id) => [id, { entry: 'a', files: { a: sha256Of(text) } }])),
      nodes: texts.map((name, at) => ({
        id: `${at}`,
        name,
        asset: `${at + 1}`,
        ...IDENTITY_TRANSFORM,
        visible: true,
        wireframe: false,
      })),
      camera: DEFAULT_POSE,
      presentation: { title, description: `About ${title}` },
      published: { poster: { asset: '0' } },
    });
    const blobByHash = (hash: string): Blob => new Blob(all.filter((text) => sha256Of(text) === hash));
    return publishLink(document, (await StoreClient.connect(url))!, {
      appUrl: url,
      secret: 'mine',
      blobByHash,
      ...options,
    });
  }
  const holds = (...texts: string[]) =>
    Promise.all(texts.map(async (text) => (await fetch(`${url}blobs/${sha256Of(text)}`)).ok));
  return { url, publish, holds };
}

const namesAt = async (link: string) => (await (await fetch(`${link}scene.json`)).json()).nodes.map(({ name }) => name);

async function answerAt(address: string) {
  const response = await fetch(address);
  return [response.status, (await response.text()).trim()];
}

async function sweepAt(backend: StoreBackend, whiles: number) {
  vi.setSystemTime(Date.now() + whiles * WHILE_MS);
  await sweep(createStore({ backend, appFolder: '', maxStallMs: WHILE_MS }), true, (error) =>
    expect.unreachable(String(error)),
  );
  vi.useRealTimers();
}

describe.for(Object.keys(KINDS))('in a %s', (kind) => {
  const inStore = test.skipIf(kind === 's3' && !endpoint);

  inStore('a link is updated in place by its maker alone, and keeps nothing of what it showed', async () => {
    const { url, publish, holds } = await serve(await (await KINDS[kind]())());
    const { link } = await publish(['house', 'neighbour']);
    const update = await ticketOfPublished(link);
    await expect(publish(['graffiti'], { update, secret: 'theirs' })).rejects.toThrow('Only whoever made this link');
    for (const [method, path] of [
      ['PUT', 'scene.json'],
      ['DELETE', 'update'],
    ])
      expect((await fetch(link + path, { method, headers: { 'tessera-link-key': 'guess' } })).status).toBe(403);
    expect(await namesAt(link)).toEqual(['house', 'neighbour']);

    expect(await publish(['house', 'tree'], { update })).toMatchObject({ link });
    expect(await namesAt(link)).toEqual(['house', 'tree']);
    expect(await holds('house', 'tree', 'neighbour', 'graffiti')).toEqual([true, true, false, false]);
    expect((await publish(['house', 'neighbour'])).link).not.toBe(link);

    await withdrawLink(link, 'mine');
    expect(await answerAt(`${link}scene.json`)).toEqual([410, 'Whoever made this link has withdrawn it.']);
    expect(await holds('house', 'tree')).toEqual([true, false]);
    expect((await fetch(`${link}blobs/${sha256Of('house')}`)).status).toBe(410);
    expect(await answerAt(link)).toEqual([410, expect.not.stringContaining('A scene')]);
    await expect(publish(['tree'], { update })).rejects.toThrow('withdrawn');
    expect((await fetch(`${url}scenes/${'0'.repeat(32)}/scene.json`)).status).toBe(404);
  });

  inStore('an update that is cancelled or abandoned changes nothing, and its files go', async () => {
    const backend = await (await KINDS[kind]())();
    const { url, publish, holds } = await serve(backend);
    const { link, ticket: update } = await publish(['first']);
    const stopper = new AbortController();
    await expect(
      publish(['second'], { update, signal: stopper.signal, onProgress: () => stopper.abort() }),
    ).rejects.toThrow('aborted');
    expect(await holds('first', 'second')).toEqual([true, false]);

    const [store, key] = [(await StoreClient.connect(url))!, await keyOf('mine', update.salt)];
    await store.hold(update.id, key, ['third', 'fourth'].map(sha256Of));
    await store.put(sha256Of('third'), new Blob(['third']), { name: 'third', link: update.id });
    await expect(
      store.publish(update.id, key, { document: sha256Of('third'), files: [sha256Of('fourth')], title: '' }),
    ).rejects.toThrow('409');
    await sweepAt(backend, 0);
    expect(await holds('third')).toEqual([true]);
    await sweepAt(backend, 2);
    expect([await namesAt(link), await holds('first', 'third')]).toEqual([['first'], [true, false]]);
  });

  inStore('a link closes at its date, which an update keeps, moves or takes away', async () => {
    const backend = await (await KINDS[kind]())();
    const { publish, holds } = await serve(backend);
    const expiresAt = Date.now() + WHILE_MS;
    const [kept, moved, lifted] = await Promise.all(
      ['kept', 'moved', 'lifted'].map((name) => publish([name], { expiresAt })),
    );
    expect(await publish(['kept'], { update: kept.ticket })).toMatchObject({ expiresAt });
    await publish(['moved'], { update: moved.ticket, expiresAt: expiresAt + 5 * WHILE_MS });
    expect((await publish(['lifted'], { update: lifted.ticket, expiresAt: null })).expiresAt).toBeUndefined();
    await expect(publish(['late'], { expiresAt: 1 })).rejects.toThrow('has passed');

    await sweepAt(backend, 2);
    expect(await answerAt(`${kept.link}scene.json`)).toEqual([410, 'This link has expired.']);
    expect(await holds('kept', 'moved', 'lifted', 'late')).toEqual([false, true, true, false]);
    await expect(publish(['kept'], { update: kept.ticket, expiresAt: null })).rejects.toThrow('expired');
  });
});

test('a link is closed from its date on, before any sweep', async () => {
  const { publish } = await serve(await (await KINDS.folder())());
  const { link } = await publish(['one'], { expiresAt: Date.now() + WHILE_MS });
  vi.setSystemTime(Date.now() + WHILE_MS);
  for (const path of ['', 'scene.json', 'poster.jpg', `blobs/${sha256Of('one')}`])
    expect((await fetch(link + path)).status).toBe(410);
});

test("a link's page gives a chat its title and poster, and the author's text stays text", async () => {
  const { url, publish } = await serve(await (await KINDS.folder())());
  const title = `"><script>alert(1)</script></title><tessera-viewer> $& $1 ="./`;
  const { link } = await publish(['one'], { title });
  const response = await fetch(link.slice(0, -1));
  const page = await response.text();
  const plain = (text = ''): string => text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
  const fact = (name: string): string => plain(RegExp(`property="og:${name}" content="([^"<>]*)"`).exec(page)?.[1]);
  expect([
    response.url,
    plain(/<title>([^<]*)</.exec(page)?.[1]),
    ...['title', 'description', 'url'].map(fact),
  ]).toEqual([link, title, title, `About ${title}`, link]);
  expect(page.match(/<script[^>]*>/g)).toEqual(['<script src="../../assets/a.js">']);
  const poster = await fetch(fact('image'));
  expect([
    poster.headers.get('content-type'),
    poster.headers.get('x-content-type-options'),
    await poster.text(),
  ]).toEqual(['image/jpeg', 'nosniff', `poster of ${title}`]);

  // Other sites may read a link's own files through it, and no others.
  await fetch(`${url}blobs/${sha256Of('other')}`, { method: 'PUT', body: 'other' });
  const [own, other] = await Promise.all(['one', 'other'].map((text) => fetch(`${link}blobs/${sha256Of(text)}`)));
  expect([own.headers.get('access-control-allow-origin'), own.headers.get('cache-control'), other.status]).toEqual([
    '*',
    expect.stringContaining('immutable'),
    404,
  ]);
});

test('a store with a published scene of version 1 opens, and its maker can change it', async () => {
  const [folder, fixture] = [await testFolder(), join(import.meta.dirname, 'fixtures/scenes-store-v1')];
  await cp(fixture, folder, { recursive: true });
  const { url, publish } = await serve(await FolderBackend.open(folder));
  const link = `${url}scenes/${(await readFile(join(fixture, 'link.txt'), 'utf8')).trim()}/`;
  expect(await namesAt(link)).toEqual(['one']);
  expect(await publish(['two'], { update: await ticketOfPublished(link) })).toMatchObject({
    link,
    expiresAt: Date.UTC(9000, 0),
  });
});

test('scripts are compressed for a client that takes that, and those named by their hash are immutable', async () => {
  const { url, folder } = await testServer();
  const script = 'export const value = 1;\n'.repeat(1000);
  await cp(join(folder, 'app/index.html'), join(folder, 'app/assets/a-123.js'));
  await writeFile(join(folder, 'app/assets/a-123.js'), script);
  const get = (headers: Record<string, string>) => fetch(`${url}assets/a-123.js`, { headers });
  for (const [accepted, encoding] of [
    ['gzip, br', 'br'],
    ['br;q=0, gzip', 'gzip'],
    ['identity', null],
  ] as const) {
    const response = await get({ 'accept-encoding': accepted });
    expect([response.headers.get('content-encoding'), response.headers.get('vary'), await response.text()]).toEqual([
      encoding,
      'accept-encoding',
      script,
    ]);
    expect(response.headers.get('cache-control')).toContain('immutable');
    expect((await get({ 'accept-encoding': accepted, 'if-none-match': response.headers.get('etag')! })).status).toBe(
      304,
    );
  }
  expect(await (await get({ range: 'bytes=0-5' })).text()).toBe('export');
});
