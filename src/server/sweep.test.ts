import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cp, readdir, readFile, utimes, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { parseFragment } from '../storage/links/fragment.ts';
import { readLink } from '../storage/links/read-link.ts';
import { withdrawLink } from '../storage/links/withdraw-link.ts';
import { FolderBackend } from './folder-backend.ts';
import { takeInventory } from './inventory.ts';
import { S3Backend } from './s3-backend.ts';
import { blobKey } from './store-backend.ts';
import { createStore } from './store.ts';
import { sweep } from './sweep.ts';
import { BUCKET, endpoint, KINDS, s3, s3Options } from './test-backends.ts';
import { linkOf, sha256Of, testFolder, testServer } from './test-server.ts';

const MINUTE_MS = 60_000;
const rethrow = (error) => expect.unreachable(String(error));
const poll = (read) => expect.poll(read, { timeout: 30_000 });
const idOf = (key) => sha256Of(key).slice(0, 32);
const bodies = (count) => Array.from({ length: count }, () => randomBytes(100));

afterEach(() => void vi.useRealTimers());

/** Sweeps as another server would, with a limit so short that all that has happened so far is past it. */
const sweepAll = (backend) => sweep(createStore({ backend, maxStallMs: -2000 }), true, rethrow);

async function sweepLater(backend, minutes) {
  vi.setSystemTime(Date.now() + minutes * MINUTE_MS);
  await sweep(createStore({ backend }), true, rethrow);
  vi.useRealTimers();
}

const begin = (url, key, named) =>
  fetch(`${url}links/${idOf(key)}`, {
    method: 'PUT',
    headers: { 'tessera-link-key': key },
    body: named.map(sha256Of).join('\n'),
  });
const put = (url, body, key?) =>
  fetch(`${url}blobs/${sha256Of(body)}`, { method: 'PUT', body, headers: key ? { 'tessera-link': idOf(key) } : {} });
const served = (url, all) =>
  Promise.all(all.map(async (body) => (await fetch(`${url}blobs/${sha256Of(body)}`, { method: 'HEAD' })).ok));
const keysOf = async (backend) =>
  (await backend.list('')).map(({ key }) => key).filter((key) => !/^(tessera-store|withdrawn)/.test(key));

const uploadsEnded = (backend) => poll(async () => (await keysOf(backend)).join()).not.toContain('.arriving');

/** An upload that lacks its last byte until `finish`, which gives the status. */
async function heldUpload(url, backend, body, key) {
  const headers = { 'content-length': body.length, 'tessera-link': idOf(key) };
  const upload = request(`${url}blobs/${sha256Of(body)}`, { method: 'PUT', headers });
  upload.on('error', () => undefined).write(body.subarray(0, -1));
  await poll(async () => (await keysOf(backend)).join()).toContain('.arriving');
  return {
    abort: () => upload.destroy(),
    finish: async () => (await once(upload.end(body.subarray(-1)), 'response'))[0].resume().statusCode,
  };
}

test('the files of a flow go a week after its last one came', async () => {
  const backend = await (await KINDS.folder())();
  const key = `flows/${idOf('flow')}.${sha256Of('body')}`;
  await backend.write(key, 'body');
  await sweepLater(backend, 6 * 24 * 60);
  expect(await keysOf(backend)).toContain(key);
  await sweepLater(backend, 8 * 24 * 60);
  expect(await keysOf(backend)).not.toContain(key);
});

describe.each(Object.keys(KINDS))('in a %s store', (kind) => {
  const it = test.skipIf(kind === 's3' && !endpoint);
  async function start() {
    const backend = await (await KINDS[kind]())();
    return { backend, url: (await testServer({ backend })).url };
  }

  it('a stalled link is released with the blobs that only it holds, and can be made again', async () => {
    const { url, backend } = await start();
    const [own, shared, loose, never] = bodies(4);
    await put(url, loose);
    await linkOf(url, 'complete').share([shared]);
    await begin(url, 'stalled', [own, shared, loose, never]);
    await put(url, own, 'stalled');
    await sweep(createStore({ backend }), true, rethrow);
    expect(await served(url, [own])).toEqual([true]);

    await sweepAll(backend);
    expect(await served(url, [own, shared, loose])).toEqual([false, true, true]);
    expect((await keysOf(backend)).join()).not.toContain(idOf('stalled'));
    expect((await put(url, never, 'stalled')).status).toBe(409);

    await linkOf(url, 'stalled').share([own, shared, loose, never]);
    await sweepAll(backend);
    expect(await served(url, [own, shared, loose, never])).toEqual([true, true, true, true]);
  });

  it('a link that was once complete stays, though it is given a blob that never comes', async () => {
    const { url, backend } = await start();
    const [first, never] = bodies(2);
    await linkOf(url, 'key').share([first]);
    await begin(url, 'key', [first, never]);
    await sweepAll(backend);
    expect(await served(url, [first])).toEqual([true]);
  });

  it.each(['finish', 'abort'])('a withdrawal leaves nothing of an upload that goes on to %s', async (end) => {
    const { url, backend } = await start();
    const [first, second] = bodies(2);
    await begin(url, 'key', [first, second]);
    await put(url, first, 'key');
    await uploadsEnded(backend);
    const upload = await heldUpload(url, backend, second, 'key');
    await linkOf(url, 'key').withdraw();
    if (end === 'finish') expect(await upload.finish()).toBe(410);
    else upload.abort();
    await poll(() => keysOf(backend)).toEqual([]);
  });

  it("a withdrawn link's late upload does not take away the same blob that came without a link", async () => {
    const { url, backend } = await start();
    const [body] = bodies(1);
    await begin(url, 'key', [body]);
    const upload = await heldUpload(url, backend, body, 'key');
    await linkOf(url, 'key').withdraw();
    await put(url, body);
    expect(await upload.finish()).toBe(410);
    await sweepAll(backend);
    expect(await served(url, [body])).toEqual([true]);
  });

  it('a withdrawal that races with the making of its link, and with a second try, leaves nothing', async () => {
    const { url, backend } = await start();
    const all = bodies(6);
    for (let round = 0; round < 3; round++) {
      const key = `key ${round}`;
      await begin(url, key, all);
      await Promise.all([
        ...all.map((body) => put(url, body, key)),
        begin(url, key, all),
        linkOf(url, key).withdraw(),
        linkOf(url, `second ${key}`).share(all),
      ]);
      expect(await served(url, all)).not.toContain(false);
      await linkOf(url, `second ${key}`).withdraw();
      await poll(() => keysOf(backend)).toEqual([]);
    }
  });

  it('a link that is made again while it is being released gets all its blobs', async () => {
    const { url, backend } = await start();
    const [first, second] = bodies(2);
    await begin(url, 'key', [first, second]);
    await put(url, first, 'key');
    await uploadsEnded(backend);
    // The client comes back just as the sweep starts to delete.
    let again = Promise.resolve();
    const remove = backend.remove.bind(backend);
    const write = vi.spyOn(backend, 'write');
    vi.spyOn(backend, 'remove').mockImplementationOnce(async (key) => {
      write.mockClear();
      again = linkOf(url, 'key').share([first, second]);
      await poll(() => write.mock.calls.map(([written]) => written).join()).toContain('pending/');
      return remove(key);
    });
    await sweepAll(backend);
    await again;
    expect(await served(url, [first, second])).toEqual([true, true]);
    expect((await takeInventory(backend)).blobs).toEqual([]);
  });

  it("a sweep finishes a killed server's withdrawal, and drops the blob that it had just taken for that link", async () => {
    const { url, backend } = await start();
    const [first, late] = bodies(2);
    await linkOf(url, 'key').share([first]);
    const hash = sha256Of(late);
    await backend.write(`withdrawn/${idOf('key')}`, '');
    await backend.write(`holds/${hash.slice(0, 2)}/${hash}.${idOf('key')}.${randomUUID()}.arriving`, '');
    await backend.write(blobKey(hash), new Blob([late]).stream());
    await sweep(createStore({ backend }), true, rethrow);
    expect(await served(url, [first, late])).toEqual([false, false]);
    await sweepAll(backend);
    expect(await keysOf(backend)).toEqual([]);
  });
});

describe('the time without progress', () => {
  async function stalledLink() {
    const root = await testFolder();
    const backend = await FolderBackend.open(root);
    const { url } = await testServer({ backend });
    const all = bodies(3);
    await begin(url, 'key', all);
    await put(url, all[0], 'key');
    await uploadsEnded(backend);
    const age = async () => {
      for (const key of await keysOf(backend)) await utimes(join(root, key), 0, 0);
    };
    return { root, backend, url, all, age };
  }

  test('is an hour', async () => {
    const { backend, url, all } = await stalledLink();
    await sweepLater(backend, 59);
    expect(await served(url, [all[0]])).toEqual([true]);
    await sweepLater(backend, 61);
    expect(await keysOf(backend)).toEqual([]);
  });

  test.each(['a blob', 'a failed upload', 'the link'])('starts afresh with %s', async (what) => {
    const { backend, url, all, age } = await stalledLink();
    await age();
    if (what === 'a blob') await put(url, all[1], 'key');
    else if (what === 'the link') await begin(url, 'key', all);
    else {
      (await heldUpload(url, backend, all[1], 'key')).abort();
      await uploadsEnded(backend);
    }
    await sweepLater(backend, 59);
    expect(await served(url, [all[0]])).toEqual([true]);
  });

  test('does not run during an upload, however long', async () => {
    const { backend, url, all, age } = await stalledLink();
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    const upload = await heldUpload(url, backend, all[1], 'key');
    await poll(() => backend.list('incoming/')).toHaveLength(1);
    await age();
    vi.advanceTimersByTime(10_000);
    const beating = async () =>
      (await backend.list('')).filter(({ modifiedMs }) => modifiedMs > 0).map(({ key }) => key);
    await expect
      .poll(beating)
      .toEqual(expect.arrayContaining([/\.arriving$/, /\.part$/].map((end) => expect.stringMatching(end))));
    await sweep(createStore({ backend }), true, rethrow);
    expect([await upload.finish(), ...(await served(url, [all[0]]))]).toEqual([201, true]);
  });

  test('is checked when a server starts, and while it runs', async () => {
    const { backend, url, all, age } = await stalledLink();
    await age();
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    await testServer({ backend });
    await poll(() => keysOf(backend)).toEqual([]);

    await begin(url, 'key', all);
    await age();
    await poll(() => (vi.advanceTimersByTime(MINUTE_MS), keysOf(backend))).toEqual([]);
  });
});

test("another machine's partial upload goes once its heartbeat has stopped for two minutes", async () => {
  const root = await testFolder();
  const backend = await FolderBackend.open(root);
  const name = `${randomUUID()}.${'0'.repeat(16)}.999999999.part`;
  await writeFile(join(root, 'incoming', name), 'x');
  await sweepLater(backend, 1);
  expect(await readdir(join(root, 'incoming'))).toEqual([name]);
  await sweepLater(backend, 3);
  expect(await readdir(join(root, 'incoming'))).toEqual([]);
});

test.skipIf(!endpoint)(
  "a multipart upload without a note goes after an hour, unless it is not the store's",
  async () => {
    const options = await s3Options();
    const backend = await S3Backend.open(options);
    const keys = [blobKey(sha256Of('a')), 'backup.tar'].map((key) => options.prefix + key);
    for (const Key of keys) {
      const { UploadId } = await s3().createMultipartUpload({ Bucket: BUCKET, Key });
      await s3().uploadPart({ Bucket: BUCKET, Key, UploadId, PartNumber: 1, Body: 'part' });
    }
    const unfinished = async () =>
      (await s3().listMultipartUploads({ Bucket: BUCKET, Prefix: options.prefix })).Uploads.map(({ Key }) => Key);
    await backend.removeAbandonedUploads(true);
    expect(await unfinished()).toHaveLength(2);
    // Requests are signed with `new Date()`, which must stay right.
    const now = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 61 * MINUTE_MS);
    await backend.removeAbandonedUploads(true).finally(() => now.mockRestore());
    expect(await unfinished()).toEqual([keys[1]]);
  },
);

test('a store of the first release is served whole, survives the sweeps, and can be withdrawn from', async () => {
  const fixture = join(import.meta.dirname, 'fixtures', 'links-store-v1');
  const { secret, short, stored, withdrawn } = JSON.parse(await readFile(join(fixture, 'links.json'), 'utf8'));
  const root = await testFolder();
  await cp(join(fixture, 'store'), root, { recursive: true });
  const backend = await FolderBackend.open(root);
  const before = await keysOf(backend);
  const { url } = await testServer({ backend });
  await sweepLater(backend, 1e6);
  expect(await keysOf(backend)).toEqual(before);

  const expectWhole = async (fragment, count) => {
    const { assets } = await readLink(parseFragment(fragment), url);
    const hashes = Object.values(assets).flatMap(({ files }) => Object.values(files));
    expect(hashes).toHaveLength(count);
    for (const hash of hashes) expect(sha256Of(await (await fetch(`${url}blobs/${hash}`)).text())).toBe(hash);
  };
  await expectWhole(short, 2);
  await expectWhole(stored, 15);
  await expect(readLink(parseFragment(withdrawn), url)).rejects.toThrow('withdrawn');

  await withdrawLink(url + short, secret);
  await expect(readLink(parseFragment(short), url)).rejects.toThrow('withdrawn');
  await expectWhole(stored, 15);
  await withdrawLink(url + stored, secret);
  expect(await takeInventory(backend)).toMatchObject({
    links: [{ id: idOf('failed'), files: 2, bytes: 44, complete: false }],
    blobs: [{ sha256: sha256Of('v 0 0 0\nv 4 0 0\nv 0 1 0\nf 1 2 3\n') }],
  });
  expect(await backend.list('blobs/')).toHaveLength(2);
});
