import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FolderBackend } from './folder-backend.ts';
import { isLoopback } from './guards.ts';
import { sha256Of, testFolder, testServer } from './test-server.ts';

const TEXT = '0123456789';
const HASH = sha256Of(TEXT);

const put = (url, body = TEXT, headers = {}, hash = sha256Of(body)) =>
  fetch(`${url}blobs/${hash}`, { method: 'PUT', body, headers });
const get = (url, headers = {}, method = 'GET') => fetch(`${url}blobs/${HASH}`, { method, headers });
const incoming = (folder) => readdir(join(folder, 'store', 'incoming'));

/** Unlike fetch, sends the path and the headers exactly as given. */
function raw(url, path, options = {}) {
  const sent = request(url, { path, agent: false, ...options });
  const status = once(sent, 'response').then(([response]) => response.resume().statusCode);
  return { sent, status };
}

function rawStatus(url, path, options) {
  const { sent, status } = raw(url, path, options);
  sent.end();
  return status;
}

describe('storing', () => {
  test('a blob is unknown, then stored, then returned', async () => {
    const { url } = await testServer();
    expect([(await get(url)).status, (await get(url, {}, 'HEAD')).status]).toEqual([404, 404]);
    expect([(await put(url)).status, (await put(url)).status]).toEqual([201, 200]);
    expect(await (await get(url)).text()).toBe(TEXT);
    const head = await get(url, {}, 'HEAD');
    expect([head.status, head.headers.get('content-length'), await head.text()]).toEqual([200, '10', '']);
  });

  test('an empty blob is a blob', async () => {
    const { url } = await testServer();
    expect((await put(url, '')).status).toBe(201);
    const response = await fetch(`${url}blobs/${sha256Of('')}`);
    expect([response.status, await response.text()]).toEqual([200, '']);
  });

  test('a body with another hash is refused, and harms no blob of that name', async () => {
    const { url, folder } = await testServer();
    expect((await put(url, 'other', {}, HASH)).status).toBe(400);
    expect((await get(url)).status).toBe(404);
    await put(url);
    expect((await put(url, 'other', {}, HASH)).status).toBe(400);
    expect(await (await get(url)).text()).toBe(TEXT);
    expect(await incoming(folder)).toEqual([]);
  });

  test.each(['abc', `${HASH}0`, '..%2Ftessera-store.json', '', 'missing'])('"%s" names no blob', async (name) => {
    const { url } = await testServer();
    expect((await put(url, TEXT, {}, name)).status).toBe(400);
    expect((await fetch(`${url}blobs/${name}`)).status).toBe(404);
  });

  test('the size cap holds whether or not the length is declared', async () => {
    const { url, folder } = await testServer({ maxBlobBytes: 10 });
    expect((await put(url)).status).toBe(201);
    expect((await put(url, `${TEXT}a`)).status).toBe(413);
    const large = randomBytes(8 << 20);
    expect((await put(url, large)).status).toBe(413);
    const body = new Blob([large]).stream();
    expect((await fetch(`${url}blobs/${sha256Of(large)}`, { method: 'PUT', body, duplex: 'half' })).status).toBe(413);
    expect(await incoming(folder)).toEqual([]);
  });

  test('a client that waits for 100 Continue gets it only if its body is wanted', async () => {
    const { url } = await testServer({ maxBlobBytes: 10 });
    const attempt = async (length) => {
      const headers = { expect: '100-continue', 'content-length': length };
      const { sent, status } = raw(url, `/blobs/${HASH}`, { method: 'PUT', headers });
      let asked = false;
      sent.on('continue', () => {
        asked = true;
        sent.end(TEXT);
      });
      return [await status, asked];
    };
    expect(await attempt(11)).toEqual([413, false]);
    expect(await attempt(10)).toEqual([201, true]);
  });

  test('an upload is not served while it lasts, and leaves nothing when it breaks off', async () => {
    const { url, folder } = await testServer();
    const { sent, status } = raw(url, `/blobs/${HASH}`, { method: 'PUT', headers: { 'content-length': 10 } });
    sent.write('01234');
    await expect.poll(() => incoming(folder), { timeout: 30_000 }).toHaveLength(1);
    expect((await get(url)).status).toBe(404);
    sent.destroy();
    await expect(status).rejects.toThrow('hang up');
    await expect.poll(() => incoming(folder), { timeout: 30_000 }).toEqual([]);
    expect((await get(url)).status).toBe(404);
  });

  test('fifty clients at once, half of them with the same blob, lose nothing', async () => {
    const { url } = await testServer();
    const bodies = Array.from({ length: 50 }, (_, i) => Buffer.alloc(200_000, i % 2 ? i : 0));
    expect((await Promise.all(bodies.map((body) => put(url, body)))).map(({ ok }) => ok)).not.toContain(false);
    for (const body of bodies) {
      const stored = await (await fetch(`${url}blobs/${sha256Of(body)}`)).arrayBuffer();
      expect(body.equals(Buffer.from(stored))).toBe(true);
    }
  });

  test('a full disk is reported as such', async () => {
    const write = () => Promise.reject(Object.assign(new Error('full'), { code: 'ENOSPC' }));
    const { url } = await testServer({
      backend: Object.assign(await FolderBackend.open(await testFolder()), { write }),
    });
    expect((await put(url)).status).toBe(507);
  });

  test('any other failure of the back end is logged, and not told to the client', async () => {
    const faults = [];
    const size = () => Promise.reject(new Error('/secret/path'));
    const backend = Object.assign(await FolderBackend.open(await testFolder()), { size });
    const { url } = await testServer({ backend, onFault: (error) => faults.push(error.message) });
    const response = await get(url);
    expect([response.status, await response.text(), faults]).toEqual([500, 'The server failed.\n', ['/secret/path']]);
  });

  test('tells which blobs are missing', async () => {
    const { url } = await testServer();
    await put(url);
    const ask = (body) => fetch(`${url}blobs/missing`, { method: 'POST', body });
    expect(await (await ask(`${HASH}\r\n${sha256Of('a')}\n`)).text()).toBe(`${sha256Of('a')}\n`);
    expect((await ask('../tessera-store.json')).status).toBe(400);
    expect((await ask(`${HASH}\n`.repeat(130_000))).status).toBe(413);
  });
});

describe('reading', () => {
  test.each([
    ['bytes=2-4', 206, '234', 'bytes 2-4/10'],
    ['bytes=0-0', 206, '0', 'bytes 0-0/10'],
    ['bytes=7-', 206, '789', 'bytes 7-9/10'],
    ['bytes=-3', 206, '789', 'bytes 7-9/10'],
    ['bytes=-30', 206, TEXT, 'bytes 0-9/10'],
    ['bytes=8-99', 206, '89', 'bytes 8-9/10'],
    ['bytes=10-', 416, expect.any(String), 'bytes */10'],
    ['bytes=-0', 416, expect.any(String), 'bytes */10'],
    ['bytes=4-2', 200, TEXT, null],
    ['bytes=0-1,4-5', 200, TEXT, null],
    ['lines=1-2', 200, TEXT, null],
  ])('Range: %s', async (range, ...expected) => {
    const { url } = await testServer();
    await put(url);
    const response = await get(url, { range });
    expect([response.status, await response.text(), response.headers.get('content-range')]).toEqual(expected);
  });

  test('revalidates by ETag', async () => {
    const { url } = await testServer();
    await put(url);
    expect((await get(url, { 'if-none-match': `"${HASH}"` })).status).toBe(304);
    expect((await get(url, { range: 'bytes=0-1', 'if-range': '"another"' })).status).toBe(200);
  });

  test('a blob is never served as a page, whatever its uploader said', async () => {
    const { url } = await testServer();
    await put(url, TEXT, { 'content-type': 'text/html' });
    expect(Object.fromEntries((await get(url)).headers)).toMatchObject({
      'content-type': 'application/octet-stream',
      'content-disposition': 'attachment',
      'x-content-type-options': 'nosniff',
      'content-security-policy': "default-src 'none'; sandbox",
    });
  });
});

describe('guards', () => {
  test('with a token, writes need it and reads do not', async () => {
    const { url } = await testServer({ token: 'secret' });
    for (const authorization of ['', 'Bearer wrong', 'Bearer secre', 'secret', 'Basic secret']) {
      expect((await put(url, TEXT, { authorization })).status).toBe(401);
    }
    expect((await fetch(`${url}blobs/missing`, { method: 'POST', body: HASH })).status).toBe(401);
    expect((await put(url, TEXT, { authorization: 'Bearer secret' })).status).toBe(201);
    expect((await get(url)).status).toBe(200);
    expect(await (await fetch(`${url}store.json`)).text()).not.toContain('secret');
  });

  test('only its own pages may write', async () => {
    const { url } = await testServer({ publicUrl: 'https://tessera.test/app/' });
    for (const origin of ['https://other.test', 'null', 'http://127.0.0.1:1', 'http://tessera.test']) {
      expect((await put(url, TEXT, { origin })).status).toBe(403);
    }
    const preflight = await get(url, { origin: 'https://other.test' }, 'OPTIONS');
    expect([preflight.status, preflight.headers.get('access-control-allow-origin')]).toEqual([405, null]);
    expect((await get(url)).status).toBe(404);
    for (const origin of [new URL(url).origin, 'https://tessera.test']) {
      expect((await put(url, TEXT, { origin })).ok).toBe(true);
    }
  });

  test.each([
    ['localhost:8377', 200],
    ['[::1]:8377', 200],
    ['tessera.test', 200],
    ['rebound.test:8377', 403],
    ['localhost.rebound.test', 403],
    ['127.0.0.1.rebound.test', 403],
  ])('on loopback, Host: %s gets %i', async (host, status) => {
    const { url } = await testServer({ publicUrl: 'https://tessera.test/' });
    expect(await rawStatus(url, '/store.json', { headers: { host } })).toBe(status);
  });

  test('knows loopback from other addresses', () => {
    expect(['127.0.0.1', '127.8.8.8', '::1', 'LOCALHOST', '::ffff:127.0.0.1'].filter(isLoopback)).toHaveLength(5);
    expect(['0.0.0.0', '::', '', '192.168.1.2', '127.test', 'notlocalhost'].filter(isLoopback)).toEqual([]);
  });
});

describe('the app', () => {
  test('is served with types and caching', async () => {
    const { url, folder } = await testServer();
    await mkdir(join(folder, 'app', 'assets'));
    await writeFile(join(folder, 'app', 'assets', 'a b.wasm'), TEXT);
    const headers = async (path) => Object.fromEntries((await fetch(url + path)).headers);
    expect(await headers('?load=x')).toMatchObject({
      'content-type': 'text/html; charset=utf-8',
      'cache-control': 'no-cache',
    });
    expect(await headers('assets/a%20b.wasm')).toMatchObject({
      'content-type': 'application/wasm',
      'cache-control': 'max-age=31536000, immutable',
    });
    expect((await fetch(url, { method: 'POST' })).status).toBe(405);
  });

  test.each([
    ['/../store/tessera-store.json', 404],
    ['/%2e%2e/store/tessera-store.json', 404],
    ['/..%2fstore%2ftessera-store.json', 404],
    ['/..%5cstore%5ctessera-store.json', 404],
    ['/index.html%00', 404],
    ['/absent', 404],
    ['/%zz', 400],
  ])('%s gets %i', async (path, status) => {
    expect(await rawStatus((await testServer()).url, path)).toBe(status);
  });
});
