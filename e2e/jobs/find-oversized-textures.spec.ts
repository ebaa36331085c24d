import { resolve } from 'node:path';
import { expect, test } from '../page/fixtures.ts';
import { hideCanvases } from '../page/no-viewport.ts';
import { skipUnlessAll } from '../slow.ts';
import { texturedFile } from './files.ts';

async function survey(visit, path: string) {
  const app = await visit({ before: hideCanvases });
  await app.drop(path);
  await app.row().click();
  await app.button('Find oversized textures').click();
  return app.page.getByRole('region', { name: 'All textures' });
}

test('the texture that is larger than its content comes first, with its picture', async ({ visit }) => {
  const pane = await survey(visit, await texturedFile(128));
  await expect(pane).toContainText('1 of 2 could be smaller');
  const [, waves, noise] = await pane.getByRole('row').all();
  // 8 waves need two pixels each, and the window spreads them a little.
  await expect(waves).toHaveAccessibleName(/^waves.* 128 × 128 (1[6-9]|2\d) × \d+$/);
  await expect(noise).toHaveAccessibleName(/^noise.* All of it$/);

  await waves.scrollIntoViewIfNeeded();
  const firstRow = (canvas) => new Set(canvas.getContext('2d').getImageData(0, 0, canvas.width, 1).data).size;
  await expect.poll(() => waves.locator('canvas').evaluate(firstRow)).toBeGreaterThan(5);
});

test('three of Sponza’s textures could be smaller, and one is a single colour', async ({ visit }) => {
  skipUnlessAll();
  const corpus = process.env.TESSERA_CORPUS;
  test.skip(!corpus, 'TESSERA_CORPUS is not set');
  const pane = await survey(visit, resolve(corpus, 'data/mesh/architecture/sponza_cd.glb'));
  await expect(pane).toContainText('3 of 69 could be smaller');
  await expect(pane.getByRole('row').nth(1)).toHaveAccessibleName('image 11 (roughness) 512 × 512 1 × 1');
});
