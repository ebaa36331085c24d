import { getBounds, NodeIO } from '@gltf-transform/core';
import { stepMount } from '../../src/formats/cad/test-mount.ts';
import * as bounds from '../../src/geometry/maths/bounds.ts';
import { readPng } from '../cli/files.ts';
import { COARSE, expect, test } from '../page/fixtures.ts';
import { write } from '../page/scene-files.ts';

test.use(COARSE);

const SIDE = 48;

test('a STEP assembly becomes an exploded, coloured, traced still, and a GLB with its part names', async ({
  visit,
}) => {
  const app = await visit();
  const { page } = app;
  await app.drop(write('mount.step', stepMount()));
  await app.row('mount.step').click();
  await app.type('Explode', 2);
  await app.button('Colour each part').click();
  await app.idle();
  const parts = await page.evaluate(() => tessera.parts(tessera.nodes()[0].id));
  const [plate, hub] = ['plate', 'hub'].map((wanted) => parts.find(({ name }) => name === wanted).bounds);
  expect(hub.min[1] - plate.max[1], 'the gap between parts that touched').toBeGreaterThan(10);
  const view = await app.canvas.boundingBox();
  for (const part of parts) {
    const [x, y] = await app.pointOf(bounds.center(part.bounds));
    expect([x > view.x && x < view.x + view.width, y > view.y && y < view.y + view.height]).toEqual([true, true]);
  }

  await page.evaluate(() => tessera.setTraceSettings({ bounces: 1 }));
  await app.button('Save a picture').click();
  await app.type('Width', SIDE);
  await app.type('Height', SIDE);
  await app.choose('Renderer', 'Path traced');
  await app.choose('Samples', '4');
  const still = await readPng(await app.download('Download PNG'));
  const pixels = Array.from({ length: SIDE ** 2 }, (_, at) =>
    [...still.at(at % SIDE, Math.floor(at / SIDE))].slice(0, 3),
  );
  const tinted = pixels.filter((pixel) => Math.max(...pixel) - Math.min(...pixel) > 40);
  expect(new Set(tinted.map((pixel) => pixel.indexOf(Math.max(...pixel)))).size, 'reds, greens and blues').toBe(3);
  await page.keyboard.press('Escape');

  await app.button('Export').click();
  await page.getByRole('button', { name: 'GLB', exact: true }).click();
  await expect(page.getByText('saved assembled')).toBeVisible();
  const nodes = (await new NodeIO().read(await app.download('Download GLB'))).getRoot().listNodes();
  const solids = nodes.filter((node) => node.getMesh());
  expect(solids.map((node) => node.getName()).sort()).toEqual([
    'bolt',
    'bolt',
    'bolt',
    'bolt',
    'hub',
    'plate',
    'shaft',
  ]);
  const colors = solids.map((node) => String(node.getMesh().listPrimitives()[0].getMaterial().getBaseColorFactor()));
  expect(new Set(colors).size).toBe(4);
  const shaft = solids.find((node) => node.getName() === 'shaft');
  expect(getBounds(shaft).min[1], 'assembled, in metres').toBeCloseTo(0.03, 5);
  await expect(page.getByRole('alert')).toHaveCount(0);
});
