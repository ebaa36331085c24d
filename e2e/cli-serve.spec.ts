import { spawnSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { request } from 'node:http';
import { get } from 'node:https';
import { pipeline } from 'node:stream/promises';
import { expect } from '@playwright/test';
import { RUNS_ALL } from '../scripts/runs-all.ts';
import { test } from './cli/fixtures.ts';

const blobUrl = (url, body) => `${url}blobs/${createHash('sha256').update(body).digest('hex')}`;
const put = (url, body, headers = {}) => fetch(blobUrl(url, body), { method: 'PUT', body, headers });

test('serves the app and the store on loopback, stops cleanly, and still has its blobs next time', async ({ cli }) => {
  const { url, child } = await cli.serve('--data deep/store', { CHROME_PATH: '/no/browser' });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(await (await fetch(url)).text()).toContain('<title>Tessera');
  expect((await put(url, 'kept')).status).toBe(201);
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);

  const again = await cli.serve('--data deep/store');
  expect(await (await fetch(blobUrl(again.url, 'kept'))).text()).toBe('kept');
});

test('killed in the middle of an upload, it never serves part of the blob', async ({ cli }) => {
  const body = randomBytes(1 << 20);
  const { url, child } = await cli.serve();
  const upload = request(blobUrl(url, body), { method: 'PUT', headers: { 'content-length': body.length } });
  const broken = once(upload, 'error');
  upload.write(body.subarray(0, -1));
  await expect.poll(() => readdir(cli.path('.tessera/incoming'))).toHaveLength(1);
  child.kill('SIGKILL');
  await broken;

  const again = await cli.serve();
  expect((await fetch(blobUrl(again.url, body))).status).toBe(404);
  expect((await put(again.url, body)).status).toBe(201);
});

test('takes a token, a cap and a public address', async ({ cli }) => {
  const { url } = await cli.serve('--token secret --max-blob-mib 1 --public-url https://tessera.test/app');
  const headers = { authorization: 'Bearer secret' };
  expect((await put(url, 'a')).status).toBe(401);
  expect((await put(url, Buffer.alloc(2 ** 20), headers)).status).toBe(201);
  expect((await put(url, Buffer.alloc(2 ** 20 + 1), headers)).status).toBe(413);
  expect(await (await fetch(`${url}store.json`)).json()).toEqual({
    version: 1,
    needsToken: true,
    maxBlobBytes: 2 ** 20,
    publicUrl: 'https://tessera.test/app/',
    withdraws: true,
    publishes: true,
  });
  const fromEnvironment = await cli.serve('', { TESSERA_TOKEN: 'secret' });
  expect((await put(fromEnvironment.url, 'a')).status).toBe(401);
});

test('serves HTTPS', async ({ cli }) => {
  const args =
    'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  test.skip(spawnSync('openssl', args.split(' '), { cwd: cli.folder }).status !== 0, 'needs openssl');
  const { url } = await cli.serve('--cert cert.pem --key key.pem');
  const [response] = await once(get(url, { ca: await readFile(cli.path('cert.pem')) }), 'response');
  expect(response.resume().statusCode).toBe(200);
});

test('says why it cannot start', async ({ cli }) => {
  await cli.write({ 'text.pem': 'Not a key', 'newer/tessera-store.json': '{"version": 2}' });
  const { port } = new URL((await cli.serve()).url);
  await cli.fails(`serve --port ${port}`, 1, `127.0.0.1:${port}: address already in use`);
  await cli.fails('serve --port 0 --data text.pem', 1, 'text.pem: not a directory');
  await cli.fails('serve --port 0 --data newer', 1, /newer: .*newer Tessera/);
  await cli.fails('serve --port 0 --cert absent.pem --key text.pem', 1, 'absent.pem: no such file');
  await cli.fails('serve --port 0 --cert text.pem --key text.pem', 1, 'not a PEM certificate');
});

test('a browser downloads an uploaded page rather than running it', async ({ cli, page }) => {
  const { url } = await cli.serve();
  const html = '<!doctype html><script>localStorage.ran = 1</script>';
  await put(url, html, { 'content-type': 'text/html' });
  await page.goto(`${url}store.json`);
  await expect(page.goto(blobUrl(url, html))).rejects.toThrow('Download is starting');
  expect(await page.evaluate(() => localStorage.ran)).toBeUndefined();
});

test(`takes a file of ${RUNS_ALL ? '2 GB' : '400 MB'} in under 200 MB of memory`, async ({ cli }) => {
  test.skip(process.platform !== 'linux', "reads the peak from Linux's /proc");
  const [piece, pieces] = [randomBytes(2 ** 24), RUNS_ALL ? 120 : 24];
  const hash = createHash('sha256');
  for (let i = 0; i < pieces; i++) hash.update(piece);
  const { url, child } = await cli.serve();
  const address = `${url}blobs/${hash.digest('hex')}`;
  const upload = request(address, { method: 'PUT' });
  const [[response]] = await Promise.all([once(upload, 'response'), pipeline(Array(pieces).fill(piece), upload)]);
  expect(response.resume().statusCode).toBe(201);
  expect(Number((await fetch(address, { method: 'HEAD' })).headers.get('content-length'))).toBe(pieces * piece.length);
  const peakMb = /VmHWM:\s*(\d+) kB/.exec(await readFile(`/proc/${child.pid}/status`, 'utf8'))[1] * 1024e-6;
  console.log(`The server's peak: ${peakMb.toFixed(0)} MB`);
  expect(peakMb).toBeLessThan(200);
});
