import { readdirSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { writeSplatPly } from '../src/formats/ply/write-splats.ts';
import { randomSplats } from '../src/geometry/splats/random-splats.ts';
import { splatSheetPly } from '../src/workbench/test-files.ts';
import { CORPUS } from './cli/fixtures.ts';
import { expect, test } from './page/fixtures.ts';
import { changedPixels } from './page/pixels.ts';

test('splats are selected with the pointer, deleted, brought back, and stay deleted over a reload', async ({
  visit,
}, info) => {
  const path = info.outputPath('sheet.ply');
  await writeFile(path, await splatSheetPly().bytes());
  const app = await visit();
  const { page } = app;
  await app.drop(path);
  await app.setCamera({ position: [0, 0.3, 3], target: [0, 0.3, 0] });
  const counts = page.getByLabel('Counts of splats');
  const exported = () => page.evaluate(async () => (await tessera.export(tessera.nodes()[0].id, 'ply')).text());

  await app.button('Edit splats').click();
  await expect(counts).toContainText('Splats144');
  const plain = await app.picture();
  const [from, to] = [await app.pointOf([0, -0.55, 0]), await app.pointOf([0.6, 0.55, 0])];
  await app.drag(from, [to[0] - from[0], to[1] - from[1]]);
  await expect(counts).toContainText('Selected72');
  expect(changedPixels(await app.picture(), plain, 100)).toBeGreaterThan(2000);

  // A stroke shows before it is let go.
  await page.keyboard.press('b');
  await page.keyboard.down('Control');
  await page.mouse.move(...(await app.pointOf([0.5, -0.5, 0])));
  const hovering = await app.picture();
  await page.mouse.down();
  expect(changedPixels(await app.picture(), hovering, 100)).toBeGreaterThan(200);
  await page.mouse.up();
  await page.keyboard.up('Control');
  await expect(counts).not.toContainText('Selected72');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(counts).toContainText('Selected72');

  await page.keyboard.press('Delete');
  await expect(counts).toContainText('Splats72Selected0Deleted72');
  await app.button('Undo').click();
  await expect(counts).toContainText('Splats144Selected72Deleted0');
  await app.button('Redo').click();
  const cleaned = await app.picture();

  await page.reload();
  await app.idle();
  await page.keyboard.press('s');
  await expect(counts).toContainText('Splats72Selected0Deleted72');
  expect(changedPixels(await app.picture(), cleaned)).toBe(0);
  expect(await exported()).toContain('element vertex 72\n');

  // What a box tints is counted before it is taken up.
  await app.command('crop splats');
  for (const axis of 'XYZ') await app.type(`Size ${axis}`, 9);
  await expect(page.locator('.splat-tally')).toHaveText('72 selected');
  expect(await page.evaluate(() => tessera.splatCounts())).toMatchObject({ selected: 0 });
});

test('the Size of splats spans all that are present, strays included', async ({ visit }, info) => {
  const block = randomSplats({ count: 400, seed: 1 });
  block.positions.set([-3, -2, -1.5, 3, 2, 1.5, 10, 0, 0]);
  const path = info.outputPath('cloud.ply');
  await writeFile(path, await (await writeSplatPly({ shDegree: 0, blocks: [block] })).bytes());
  const app = await visit();
  await app.drop(path);
  await app.row('cloud.ply').click();
  await expect(app.page.getByText('13 × 4 × 3')).toBeVisible();
  await app.page.evaluate(() => tessera.cropSplats({ shape: 'sphere', center: [0, 0, 0], radius: 5 }));
  await expect(app.page.getByText('6 × 4 × 3')).toBeVisible();
});

test('a link to the cleaned garden is short, and opens to the same picture', async ({ visit }) => {
  test.skip(!CORPUS || process.env.TESSERA_GPU !== 'hardware', 'It needs TESSERA_CORPUS and a hardware GPU');
  const app = await visit();
  await app.drop(...readdirSync(`${CORPUS}/data/splats/garden`).map((part) => `${CORPUS}/data/splats/garden/${part}`));
  const { link, deleted } = await app.page.evaluate(async () => {
    await tessera.removeFloaters();
    await tessera.selectSplats({
      shape: 'brush',
      points: [
        [100, 200],
        [250, 230],
      ],
      radius: 12,
    });
    await tessera.deleteSplats();
    await tessera.cropSplats({ shape: 'sphere', center: tessera.camera().target, radius: 40 });
    return { ...(await tessera.splatCounts()), link: (await tessera.share()).link };
  });
  expect(deleted).toBeGreaterThan(10_000);
  expect(link.length).toBeLessThan(2000);
  const other = await visit({ url: link });
  const render = async () => {
    const { pixels, ...size } = await tessera.render({ camera: 'viewport', width: 320, height: 180 });
    return { ...size, data: [...pixels] };
  };
  expect(changedPixels(await other.page.evaluate(render), await app.page.evaluate(render))).toBe(0);
  console.log(`The link has ${link.length} characters, with ${deleted} splats deleted.`);
});
