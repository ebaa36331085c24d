import { readFile } from 'node:fs/promises';
import { PNG } from 'pngjs';
import { expect, test } from './page/fixtures.ts';
import { cubeFile, write } from './page/scene-files.ts';

/** An even green that is shown as (0, 188, 0). */
const GREEN_HDR = Buffer.concat([
  Buffer.from('#?RADIANCE\n\n-Y 16 +X 32\n'),
  Buffer.alloc(4 * 16 * 32, Uint8Array.of(0, 128, 0, 128)),
]);

const at = ({ data, width, height }: PNG, across: number, down: number) => {
  const first = 4 * (Math.floor(down * height) * width + Math.floor(across * width));
  return [...data.subarray(first, first + 4)];
};

test('a panorama lights the scene, the switch traces it, and stills are saved in both modes', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  await app.drop(cubeFile(), write('green.hdr', GREEN_HDR), write('broken.hdr', '#?RADIANCE\n\n-Y 9 +X 9\n'));
  await expect(page.getByRole('alert')).toContainText('broken.hdr: it is cut off');
  await expect(app.row()).toHaveCount(1);

  const still = async () => {
    await app.button('Save a picture').click();
    for (const [name, px] of [
      ['Width', '24'],
      ['Height', '16'],
    ]) {
      await page.getByRole('textbox', { name }).fill(px);
      await page.keyboard.press('Enter');
    }
    await page.getByRole('switch', { name: 'Transparent' }).check();
    const [download] = await Promise.all([page.waitForEvent('download'), app.button('Download PNG').click()]);
    await page.keyboard.press('Escape');
    const png = PNG.sync.read(await readFile(await download.path()));
    expect([download.suggestedFilename(), png.width, png.height, at(png, 0, 0)[3]]).toEqual(['cube.png', 24, 16, 0]);
    return at(png, 0.5, 0.5);
  };
  const raster = await still();
  expect(raster).toEqual([0, expect.closeTo(150, -1.5), 0, 255]);

  // The rasteriser has no tone map but its own, so a backdrop in another shows that the picture is the tracer's.
  await page.evaluate(() => window.tessera.setTraceSettings({ samples: 4, bounces: 1, toneMap: 'filmic' }));
  const before = at(await app.picture(), 0.02, 0.02);
  await page.getByRole('switch', { name: 'Trace' }).click();
  await expect(page.getByRole('group', { name: 'Rendering' })).toContainText('4 samples');
  expect([before, at(await app.picture(), 0.02, 0.02)]).toEqual([
    [0, 188, 0, 255],
    [0, 177, 0, 255],
  ]);
  expect(await still()).toEqual([0, expect.closeTo(143, -1.5), 0, 255]);

  await page.getByRole('switch', { name: 'Trace' }).click();
  await app.idle();
  const { owners } = await page.evaluate(() => window.tessera.memory());
  expect(owners.map(({ owner }) => owner)).not.toContain('tracer');
});
