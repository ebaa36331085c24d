import { readFile } from 'node:fs/promises';
import { ALL_FORMATS, BufferSource, Input } from 'mediabunny';
import * as bounds from '../../src/geometry/maths/bounds.ts';
import { exportModel } from '../../src/ops/export-model.ts';
import { fileOf, open } from '../../src/ops/test-files.ts';
import { readPng } from '../cli/files.ts';
import { COARSE, expect, test } from '../page/fixtures.ts';
import { boxObj, write } from '../page/scene-files.ts';
import { lawn, splatFile } from './files.ts';

test.use(COARSE);

const isGreen = ([red, green]: number[]) => green > red + 40;

test('a part stands in a capture at true scale, and is measured, cut, traced and filmed', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  const stl = await exportModel(await open(fileOf('a.obj', boxObj([0, 0, 0], [800, 400, 600]))), 'stl');
  await app.drop(await splatFile('lawn.ply', lawn(12)));
  await app.choose('Scene unit', 'Metres');
  await app.drop(write('part.stl', await stl.bytes()));
  await app.button('Read as mm').click();
  await app.row('part.stl').click();
  await expect(page.getByRole('tabpanel', { name: 'Object' })).toContainText('0.8 × 0.6 × 0.4 m');

  await app.setCamera({ position: [-1, 2, 3], target: [-1, 0, 1] });
  await app.button('Place on a surface').click();
  await expect(page.getByText('to stand part.stl there')).toBeVisible();
  await app.clickAt([-1, 0, 1]);
  const box = (await app.node('part.stl')).bounds;
  const [x, y, z] = bounds.center(box);
  expect(Math.hypot(x + 1, box.min[1], z - 1)).toBeLessThan(0.35);

  await app.setCamera({ position: [x, y + 1, z + 1.5], target: [x, y, z] });
  await app.button('Add').click();
  await page.getByRole('menuitem', { name: 'Section plane' }).click();
  await expect(page.getByRole('switch', { name: 'Cut splats' })).not.toBeChecked();
  await app.button('Measure').click();
  await expect(page.getByText('Click the first point')).toBeVisible();
  for (const side of [-0.3, 0.3]) await app.clickAt([x + side, y, z]);
  await expect(app.row('Distance')).toHaveAccessibleName(/ 0\.(59|6|60)\d* m$/);
  await expect(page.getByRole('tabpanel', { name: 'Object' })).toContainText('Pinned topart.stl');

  await page.evaluate(() => window.tessera.setTraceSettings({ bounces: 1 }));
  await app.button('Save a picture').click();
  await app.type('Width', 32);
  await app.type('Height', 32);
  await app.choose('Renderer', 'Path traced');
  await app.choose('Samples', '4');
  const still = await readPng(await app.download('Download PNG'));
  expect(isGreen(still.at(16, 16)), 'the cut face').toBe(false);
  expect(isGreen(still.at(16, 24)), 'the ground under the half that is cut away').toBe(true);
  expect((await page.evaluate(() => window.tessera.document())).view.traced).toBeFalsy();
  await page.keyboard.press('Escape');

  await app.button('Make a video').click();
  await app.choose('Size', '640 × 360');
  await app.button('24 frames a second').click();
  await app.type('Seconds', 1);
  const video = await readFile(await app.download('Record 24 frames'));
  const track = await new Input({ source: new BufferSource(video), formats: ALL_FORMATS }).getPrimaryVideoTrack();
  expect([track.displayWidth, (await track.computePacketStats()).packetCount]).toEqual([640, 24]);
  await expect(page.getByRole('alert')).toHaveCount(0);
});
