import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { expect } from '@playwright/test';
import { writeNpy } from '../src/formats/npy/npy.ts';
import { boxObj, splatPly } from './cli/files.ts';
import { test } from './cli/fixtures.ts';

const NO_BROWSER = { CHROME_PATH: '/no/browser' };
const documentIn = (link) => JSON.parse(inflateSync(Buffer.from(link.split('#scene=')[1], 'base64url')).toString());
const share = async (cli, args) => (await cli.succeeds(`share ${args}`, NO_BROWSER)).stdout.trim();

test('uploads files and their side files, and prints a link that opens them', async ({ cli, page }) => {
  await cli.write({
    'private/model/box.obj': boxObj([1, 2, 3], 'mtllib box.mtl\nusemtl red'),
    'private/model/box.mtl': 'newmtl red\nKd 1 0 0\nmap_Kd .secret/key.png\n',
    'private/model/.secret/key.png': 'A hidden file that the model names',
    'private/model/unrelated.txt': 'Not named by the model',
    'one.ply': splatPly([0, 5, 0], [0, 1, 0]),
  });
  const { url } = await cli.serve('--token secret');
  const link = await share(cli, `private/model/box.obj one.ply --server ${url} --token secret`);
  const { assets, nodes } = documentIn(link);
  expect(Object.values(assets).map(({ files }) => Object.keys(files))).toEqual([['box.obj', 'box.mtl'], ['one.ply']]);
  expect(nodes.map(({ rotation }) => rotation.join())).toEqual(['0,0,0,1', '0,0,0,1']);

  await page.goto(link);
  await page.evaluate(() => window.tessera.idle());
  expect(await page.evaluate(() => window.tessera.nodes())).toMatchObject([
    { name: 'box.obj', info: { triangles: 12 } },
    { name: 'one.ply', info: { splats: 1 } },
  ]);
  expect(await page.evaluate(() => window.tessera.camera())).toEqual(documentIn(link).camera);
});

test('--upright stands splats up, and the link bears the public address', async ({ cli }) => {
  await cli.write({ 'one.ply': splatPly([0, 5, 0], [0, 1, 0]) });
  const { url } = await cli.serve('--public-url https://tessera.test/');
  const link = await share(cli, `one.ply --server ${url} --upright`);
  expect(link).toMatch(/^https:\/\/tessera\.test\/#scene=[\w-]+$/);
  expect(documentIn(link).camera.target[1]).toBeCloseTo(-5);
});

test('says why it cannot share, and uploads nothing', async ({ cli }) => {
  await cli.write({
    'box.obj': boxObj(),
    'large.obj': boxObj(undefined, '# filler\n'.repeat(120_000)),
    'cut.ply': splatPly([0, 0, 0], [1, 0, 0]).subarray(0, -9),
  });
  const { url, child } = await cli.serve('--token secret --max-blob-mib 1');
  await cli.fails(`share box.obj --server ${url}`, 1, /box\.obj: .*needs a token/);
  await cli.fails(`share box.obj --server ${url} --token wrong`, 1, 'does not accept this token');
  await cli.fails(`share box.obj cut.ply --server ${url} --token secret`, 1, /^tessera: cut\.ply: .*cut off/);
  await cli.fails(`share box.obj large.obj --server ${url} --token secret`, 1, /large\.obj: .*more than/);
  await cli.fails(`share box.obj --server ${url}elsewhere/`, 1, 'no share store');
  expect(await readdir(cli.path('.tessera'))).not.toContain('blobs');
  child.kill();
  await once(child, 'exit');
  await cli.fails(`share box.obj --server ${url}`, 1, /cannot be reached .*ECONNREFUSED/);
});

test('a project file is traced as it was arranged, and refused where that would be lost', async ({ cli }) => {
  const project = join(import.meta.dirname, '../src/storage/fixtures/project-v1.tessera');
  await cli.fails(['info', project], 1, 'a project file opens in the page');
  // Its box stands from y = 1 to 3.
  const rays = writeNpy({ data: Float32Array.of(0.5, 10, 0.5, 0, -1, 0), shape: [1, 6] });
  await cli.write({ 'rays.npy': new Uint8Array(await new Response(rays).arrayBuffer()) });
  await cli.succeeds(['raycast', project, '--rays', 'rays.npy', '-o', 'hits.npy']);
  const hits = await readFile(cli.path('hits.npy'));
  expect(hits.readFloatLE(hits.length - 4)).toBeCloseTo(7);
});
