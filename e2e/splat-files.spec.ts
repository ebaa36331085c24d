import { readFile } from 'node:fs/promises';
import { unzipSync } from 'fflate';
import { randomSplats } from '../src/geometry/splats/random-splats.ts';
import { exportSplats } from '../src/ops/export-splats.ts';
import { fileOf, splatsOf } from '../src/ops/test-files.ts';
import { expect, test } from './page/fixtures.ts';

const PARTS = { fine_a: 40, fine_b: 30, coarse: 5 };
const bound = { min: [-9, -9, -9], max: [9, 9, 9] };
const LIST = JSON.stringify({
  lodLevels: 2,
  filenames: Object.keys(PARTS).map((part) => `${part}/meta.json`),
  tree: {
    children: [
      { bound, lods: { 0: { file: 0, count: 40 }, 1: { file: 2, count: 5 } } },
      { bound, lods: { 0: { file: 1, count: 30 } } },
    ],
  },
});

async function sogOf(count) {
  const stream = { count, shDegree: 1, blocks: [randomSplats({ count, seed: count, shDegree: 1 })] };
  return fileOf('a.sog', await exportSplats([{ stream }], 'sog'));
}

test('levels of detail open before the finest has come, as one step, and export at the finest', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route('**/site/lod-meta.json', (route) => route.fulfill({ body: LIST }));
  await page.route('**/site/*/*', async (route) => {
    const [part, name] = route.request().url().split('/').slice(-2);
    if (part !== 'coarse') await released;
    const files = unzipSync(new Uint8Array(await (await sogOf(PARTS[part])).blob.arrayBuffer()));
    await route.fulfill({ body: Buffer.from(files[name]) });
  });
  const [id] = await page.evaluate(() => window.tessera.open(['/site/lod-meta.json']));
  await expect(app.row('site')).toBeVisible();
  release();
  expect(await app.nodes()).toMatchObject([{ id, name: 'site', info: { splats: 70, isStreamed: true, warnings: [] } }]);
  await app.button('Undo').click();
  expect(await app.nodes()).toEqual([]);
  await app.button('Redo').click();

  // The page's +Y is the -Y of a PLY.
  await page.evaluate((node) => window.tessera.transform(node, { position: [0, 10, 0] }), id);
  await app.idle();
  await app.button('Export').click();
  await page.getByRole('button', { name: 'PLY', exact: true }).click();
  const found = await splatsOf(fileOf('a.ply', await readFile(await app.download('Download PLY'))));
  const parts = [await splatsOf(await sogOf(40)), await splatsOf(await sogOf(30))];
  const moved = parts.flatMap(({ positions }) => positions).map((value, i) => (i % 3 === 1 ? value - 10 : value));
  expect(found.positions).toEqual(moved.map((value) => expect.closeTo(value, 5)));
  expect(found.sh).toEqual(parts.flatMap(({ sh }) => sh));
});
