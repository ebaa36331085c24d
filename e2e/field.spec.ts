import { expect, test } from './page/fixtures.ts';
import { ballFile } from './page/scene-files.ts';

test('makes a coloured solid of splats, then smooths it and says what that lost', async ({ visit }) => {
  const app = await visit({ viewport: { width: 1100, height: 600 } });
  const { page } = app;
  await app.drop(ballFile());
  const { id } = await app.node('ball.ply');
  const { node, before, after } = await page.evaluate((id) => window.tessera.remesh(id, { resolution: 24 }), id);
  expect([before.splats, after.mesh]).toEqual([400, expect.objectContaining({ watertight: true, components: 1 })]);
  expect(after.mesh.volume / ((4 / 3) * Math.PI * 0.6 ** 3)).toBeCloseTo(1, 1);
  const { data, width, height } = await app.picture();
  const [red, , blue] = data.subarray(4 * (width * (height >> 1) + (width >> 1)));
  expect(red).toBeGreaterThan(1.5 * blue);

  await app.button('Remesh').click();
  await expect(page.getByRole('dialog')).toContainText('ball.ply');
  await page.keyboard.press('Escape');

  const smoothed = await page.evaluate((id) => window.tessera.smooth(id, { resolution: 24, wavelength: 0.3 }), node);
  expect(smoothed.after.mesh.volume / after.mesh.volume).toBeCloseTo(1, 1);
  const agreement = await page.evaluate((id) => window.tessera.agreement(id, { resolution: 24 }), smoothed.node);
  expect(agreement.featureSize).toBeLessThan(0.3);
  await app.button('Undo').click();
  expect((await app.nodes()).map(({ visible }) => visible)).toEqual([false, true]);
  const { owners } = await page.evaluate(() => window.tessera.memory());
  expect(owners.map(({ owner }) => owner)).not.toContain('remesh');
});
