import { splatPly } from './cli/files.ts';
import { expect, test } from './page/fixtures.ts';
import { changedPixels } from './page/pixels.ts';
import { write } from './page/scene-files.ts';

test('the ray cost map shows splats in a tree of the chosen quality, with its statistics', async ({ visit }) => {
  const app = await visit({ viewport: { width: 900, height: 500 }, eagerBvh: true });
  const { page } = app;
  const bvh = () => page.evaluate(() => window.tessera.bvh());
  await app.drop(write('splat.ply', splatPly([0, 0, 0], [1, 0, 0])));
  const plain = await app.picture();
  expect((await bvh()).stats.elements).toBe(0);

  await app.openDiagnostics();
  await page.getByRole('combobox', { name: 'Tree quality' }).selectOption({ label: 'Balanced' });
  await page.getByRole('switch', { name: 'Ray cost map' }).check();
  expect(changedPixels(await app.picture(), plain, 20)).toBeGreaterThan(5000);
  const { quality, stats, rayCosts } = await bvh();
  expect([quality, stats.elements]).toEqual(['balanced', 1]);
  // The top level's root; then for a ray that comes near, the bottom level's root and the splat.
  expect(rayCosts.largest).toBe(3);
  expect(rayCosts.mean).toBeGreaterThan(1);
  await expect(page.getByRole('figure', { name: 'tested per ray' })).toContainText(rayCosts.mean.toFixed(1));
  await page.getByText('Tree statistics').click();
  await expect(page.getByText(`${(stats.bytes / stats.elements).toFixed(1)} bytes`)).toBeVisible();

  await page.evaluate(() => window.tessera.setBvh({ costMap: false }));
  expect(changedPixels(await app.picture(), plain)).toBe(0);
  expect((await bvh()).stats.elements).toBe(0);
});
