import { readFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from './cli/fixtures.ts';

// That release made this store, link and project file of one scene, and said what it saw of each object. The scene has
// cropped, deleted and separated splats, a hidden object, and files whose axes or unit that release did not heed.
const FOLDER = join(import.meta.dirname, 'fixtures/c2dd726');
const { fragment, seen, document } = JSON.parse(readFileSync(join(FOLDER, 'scene.json'), 'utf8'));

// That release lost one of this file's two objects.
const mended = seen.find(({ name }) => name === 'boolean-required.3mf');
[mended.triangles, mended.bounds.min[0]] = [36, 0];

const roughly = (box) =>
  Object.fromEntries(['min', 'max'].map((end) => [end, box[end].map((value) => expect.closeTo(value, 2))]));

async function expectWhole(page) {
  await page.evaluate(() => window.tesseraReady.then(() => tessera.idle()));
  const nodes = await page.evaluate(() => tessera.nodes());
  expect(
    nodes.map(({ name, info: { splats, triangles, textures }, bounds }) => ({
      name,
      splats,
      triangles,
      textures: textures.length,
      bounds,
    })),
  ).toEqual(seen.map((node) => ({ ...node, bounds: roughly(node.bounds) })));
  const { notes, groups, lights, savedViews, camera, unit } = document;
  expect(await page.evaluate(() => tessera.document())).toMatchObject({
    notes,
    groups,
    lights,
    savedViews,
    camera,
    unit,
  });
  await page.evaluate(() => tessera.restoreSplats());
  expect(await page.evaluate(() => tessera.splatCounts())).toMatchObject({ deleted: 0 });
}

test('a link, its store and a project file of commit c2dd726 open whole', async ({ cli, page, context }) => {
  await cp(join(FOLDER, 'store'), cli.path('.tessera'), { recursive: true });
  const { url } = await cli.serve();
  await page.goto(`${url}headless.html${fragment}`);
  await expectWhole(page);

  const other = await context.newPage();
  await other.goto(`${url}headless.html`);
  await other.evaluate(
    (bytes) => window.tesseraReady.then(() => tessera.open([new File([Uint8Array.from(bytes)], 'scene.tessera')])),
    [...readFileSync(join(FOLDER, 'scene.tessera'))],
  );
  await expectWhole(other);
});

test('its view-only link opens in the viewer', async ({ cli, page }) => {
  await cp(join(FOLDER, 'store'), cli.path('.tessera'), { recursive: true });
  const { url } = await cli.serve();
  await page.setViewportSize({ width: 320, height: 200 });
  await page.goto(`${url}${fragment}&view`);
  await expect(page.locator('tessera-viewer')).toHaveAttribute('state', 'sharp', { timeout: 200_000 });
  await expect(page.getByRole('alert')).toHaveCount(0);
  const shown = seen.filter((_, at) => document.nodes[at].visible);
  const nodes = await page.evaluate(() => tessera.idle().then(() => tessera.nodes()));
  expect(nodes.map(({ info, bounds }) => [info.splats, bounds])).toEqual(
    shown.map(({ splats, bounds }) => [splats, roughly(bounds)]),
  );
});
