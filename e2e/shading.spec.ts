import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, test } from './page/fixtures.ts';
import { changedPixels, type Picture } from './page/pixels.ts';
import { boxObj, write } from './page/scene-files.ts';
import type { Workbench } from './page/workbench.ts';

/** The scene from the viewport's camera, at the size and on the background of what the screen shows. */
async function rendered({ page }: Workbench, { width, height, data }: Picture, asInPage: boolean): Promise<Picture> {
  const background = [0, 1, 2].map((channel) => data[channel] / 255);
  const draw = async (options) => Array.from((await window.tessera.render({ camera: 'viewport', ...options })).pixels);
  return { width, height, data: await page.evaluate(draw, { width, height, background, asInPage }) };
}

test('a mesh stands on the grid with a shadow, which a saved picture and a visitor also get', async ({ visit }) => {
  const app = await visit({ colorScheme: 'light', shaded: true });
  const { page } = app;
  const choose = async (name: string) => {
    await app.button('Shading').click();
    await page.getByRole('menuitemcheckbox', { name, exact: true }).click();
  };
  await app.drop(write('post.obj', boxObj([-0.5, -3, -0.5], [0.5, 1, 0.5])));
  await page.evaluate(() => window.tessera.select([]));
  await app.setCamera({ position: [4, 3, 8], target: [0, -1, 0] });
  const gridded = await app.picture();
  await app.hideGround();
  const shown = await app.picture();
  const plain = await rendered(app, shown, false);
  expect(changedPixels(shown, plain, 20)).toBeGreaterThan(200);

  await test.step('no line of the grid crosses the mesh', () => {
    const [all, onMesh] = [changedPixels(gridded, shown, 2), [0, 0]];
    const isMesh = (at: number) => plain.data[at] !== plain.data[0];
    for (let at = 4 * shown.width; at < plain.data.length - 4 * shown.width; at += 4) {
      const isWithin = [-4, 4, -4 * shown.width, 4 * shown.width].every((step) => isMesh(at + step));
      if (isWithin) onMesh[Number(gridded.data[at] !== shown.data[at])]++;
    }
    expect([all > 500, onMesh[0] > 500, onMesh[1]]).toEqual([true, true, 0]);
  });

  await test.step('Save a picture', async () => {
    await app.button('Save a picture').click();
    await app.type('Width', shown.width);
    await app.type('Height', shown.height);
    const saved = PNG.sync.read(readFileSync(await app.download('Download PNG')));
    expect(changedPixels(saved, shown, 1)).toBe(0);
    await app.choose('Renderer', 'Path traced');
    await page.getByRole('switch', { name: 'Ground shadow' }).check();
    await page.getByText('Filmic').click();
    expect(await page.evaluate(() => window.tessera.settings().trace)).toEqual({ ground: true, toneMap: 'filmic' });
    await page.keyboard.press('Escape');
  });

  await test.step('the Shading menu', async () => {
    await choose('Ground shadow');
    expect(changedPixels(await app.picture(), plain, 2)).toBe(0);
    await choose('Edge lines');
    expect(changedPixels(await app.picture(), plain, 20)).toBeGreaterThan(200);
    await choose('Ground shadow');
    await choose('Normals');
    const settings = await page.evaluate(() => window.tessera.settings());
    expect(settings).toMatchObject({ groundShadow: true, edges: true, meshView: 'normals' });
  });

  await test.step('the viewer', async () => {
    const authors = await rendered(app, { width: 96, height: 64, data: [0, 0, 0] }, true);
    const { link } = await page.evaluate(() => window.tessera.share());
    await page.goto('about:blank');
    await page.goto(`${link}&view`);
    await app.idle();
    expect(changedPixels(await rendered(app, authors, true), authors)).toBe(0);
    const passes = await page.evaluate(() => window.tessera.stats().passTimes.map(({ name }) => name));
    expect(passes).toContain('shade');
  });
});
