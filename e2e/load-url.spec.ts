import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from '@playwright/test';
import { boxObj } from '../src/workbench/test-files.ts';

const FILES = {
  '/open/models/red box.obj': `mtllib ../materials/red.mtl\nusemtl red\n${boxObj()}`,
  '/open/materials/red.mtl': 'newmtl red\nKd 1 0 0\nmap_Kd lost.png\n',
  '/closed/private.obj': boxObj(),
};

let server;
let origin;

test.use({ viewport: { width: 900, height: 560 } });

test.beforeAll(async () => {
  server = createServer((request, response) => {
    const path = decodeURIComponent(request.url.split('?')[0]);
    if (path.startsWith('/open/')) response.setHeader('Access-Control-Allow-Origin', '*');
    if (path === '/open/endless.obj') response.writeHead(200, { 'Content-Length': 1000 }).write('v 0 0 0\n');
    else response.writeHead(path in FILES ? 200 : 404).end(FILES[path]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  origin = `http://127.0.0.1:${server.address().port}`;
});

test.afterAll(() => {
  server.closeAllConnections();
  server.close();
});

const loading = (...paths) => `/?${new URLSearchParams(paths.map((path) => ['load', origin + path]))}`;

async function nodesWhenIdle(page) {
  await page.waitForFunction(() => window.tessera);
  return page.evaluate(() => tessera.idle().then(tessera.nodes));
}

test('?load= brings side files along, explains each failure, and a reload keeps the edits', async ({ page }) => {
  await page.goto(loading('/open/models/red%20box.obj?v=2', '/closed/private.obj', '/open/missing.glb'));
  const [node, ...others] = await nodesWhenIdle(page);
  expect(others).toEqual([]);
  expect(node).toMatchObject({ name: 'red box.obj', info: { warnings: [expect.stringContaining('lost.png')] } });
  const manifest = (await page.evaluate(() => tessera.document())).assets[node.asset];
  expect(Object.keys(manifest.files)).toEqual(['open/models/red box.obj', 'open/materials/red.mtl']);
  expect(manifest.url).toBe(`${origin}/open/models/red%20box.obj?v=2`);
  await expect(page.getByRole('alert').filter({ hasText: 'private.obj' })).toContainText('Access-Control-Allow-Origin');
  await expect(page.getByRole('alert').filter({ hasText: 'missing.glb' })).toContainText('404');

  await page.evaluate((id) => (tessera.rename(id, 'mine'), tessera.idle()), node.id);
  await page.reload();
  expect(await nodesWhenIdle(page)).toMatchObject([{ name: 'mine' }]);
});

test('a download that never ends can be cancelled', async ({ page }) => {
  await page.goto(loading('/open/endless.obj'));
  await expect(page.getByRole('progressbar')).toBeVisible();
  await page.getByRole('button', { name: 'Cancel' }).click();
  expect(await nodesWhenIdle(page)).toEqual([]);
  await expect(page.getByRole('alert')).toHaveCount(0);
});
