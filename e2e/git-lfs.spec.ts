import { createHash } from 'node:crypto';
import { expect, test, type BrowserContext, type Page } from '@playwright/test';
import { PNG } from 'pngjs';
import { boxObj } from '../src/workbench/test-files.ts';
import { hideViewport } from './page/no-viewport.ts';

test.use({ viewport: { width: 900, height: 560 } });

const sha256Of = (body) => createHash('sha256').update(body).digest('hex');
const pointerTo = (body) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${sha256Of(body)}\nsize ${body.length}\n`;

const GLTF = JSON.stringify({
  asset: { version: '2.0' },
  scenes: [{ nodes: [0] }],
  nodes: [{ mesh: 0 }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
  accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
  bufferViews: [{ buffer: 0, byteLength: 36 }],
  buffers: [{ uri: 'data.bin', byteLength: 36 }],
});
const BUFFER = Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer);
const TEXTURE = PNG.sync.write(new PNG({ width: 2, height: 2 }));
const OBJ = `mtllib box.mtl\nusemtl skin\n${boxObj()}`;
const IN_LFS = { 'a%20box.obj': OBJ, 'maps/skin.png': TEXTURE, 'data.bin': BUFFER };
const IN_GIT = { 'box.mtl': 'newmtl skin\nmap_Kd maps/skin.png\n', 'model.gltf': GLTF };

/** Stands in for GitHub, with one repository, and lets no request leave this machine. */
async function mockGitHub(context: BrowserContext, media: Record<string, string | Buffer | undefined> = IN_LFS) {
  await hideViewport(context);
  await context.route(/^https:/, (route) => {
    const url = route.request().url();
    const [, raw] = /^https:\/\/raw\.githubusercontent\.com\/o\/r\/main\/(.*)/.exec(url) ?? [];
    const [, large] = /^https:\/\/media\.githubusercontent\.com\/media\/o\/r\/main\/(.*)/.exec(url) ?? [];
    const body = raw in IN_LFS ? pointerTo(IN_LFS[raw]) : (IN_GIT[raw] ?? media[large]);
    return route.fulfill({ status: body ? 200 : 404, body, headers: { 'access-control-allow-origin': '*' } });
  });
}

async function nodesAt(page: Page, address: string) {
  await page.goto(address);
  await page.waitForFunction(() => window.tessera);
  return page.evaluate(() => tessera.idle().then(tessera.nodes));
}

const loading = (...urls: string[]) => `/?${new URLSearchParams(urls.map((url) => ['load', url]))}`;
const hashesIn = async (page: Page) =>
  Object.values((await page.evaluate(() => tessera.document())).assets).flatMap(({ files }) => Object.values(files));

test('each kind of GitHub address opens a file in Git LFS with its side files, and so does a link', async ({
  page,
  context,
  browser,
  baseURL,
}) => {
  await mockGitHub(context);
  const nodes = await nodesAt(
    page,
    loading(
      'https://github.com/o/r/blob/main/a%20box.obj',
      'https://github.com/o/r/raw/main/model.gltf',
      'https://raw.githubusercontent.com/o/r/main/a%20box.obj',
      'https://media.githubusercontent.com/media/o/r/main/a%20box.obj',
    ),
  );
  const expected = [12, 1, 12, 12].map((triangles) => ({ info: { triangles, warnings: [] } }));
  expect(nodes).toMatchObject(expected);
  expect(new Set(await hashesIn(page))).toEqual(new Set(Object.values({ ...IN_LFS, ...IN_GIT }).map(sha256Of)));

  const { link, uploadedBytes } = await page.evaluate(() => tessera.share());
  expect(uploadedBytes).toBe(0);
  const visitor = await browser.newContext({ baseURL });
  await mockGitHub(visitor);
  expect(await nodesAt(await visitor.newPage(), link)).toMatchObject(expected);
  await visitor.close();
});

test('a pointer that cannot be followed is named as one', async ({ page, context }) => {
  await mockGitHub(context, { 'a%20box.obj': 'v 0 0 0' });
  const names = ['a%20box.obj', 'model.gltf', 'data.bin'];
  expect(await nodesAt(page, loading(...names.map((name) => `https://github.com/o/r/blob/main/${name}`)))).toEqual([]);
  const alertOn = (name: string) => page.getByRole('alert').filter({ hasText: `${name}:` });
  await expect(alertOn('a box.obj')).toContainText(/Git LFS.*it sent 7 bytes/);
  await expect(alertOn('data.bin')).toContainText(/Git LFS.*media.githubusercontent.com answered 404/);
  await expect(alertOn('model.gltf')).toContainText('"data.bin" is a Git LFS pointer');
});

test("a link that was made with a texture's pointer opens as it was made", async ({
  page,
  context,
  browser,
  baseURL,
}) => {
  await mockGitHub(context, { ...IN_LFS, 'maps/skin.png': undefined });
  const expected = [
    { info: { triangles: 12, warnings: expect.arrayContaining([expect.stringMatching(/skin.png.* Git LFS/)]) } },
  ];
  expect(await nodesAt(page, loading('https://github.com/o/r/blob/main/a%20box.obj'))).toMatchObject(expected);
  expect(await hashesIn(page)).toContain(sha256Of(pointerTo(TEXTURE)));
  const { link } = await page.evaluate(() => tessera.share());

  const visitor = await browser.newContext({ baseURL });
  await mockGitHub(visitor);
  const tab = await visitor.newPage();
  expect(await nodesAt(tab, link)).toMatchObject(expected);
  await expect(tab.getByRole('alert').filter({ hasText: 'SHA-256' })).toHaveCount(0);
  await visitor.close();
});
