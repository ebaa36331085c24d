import { readFile } from 'node:fs/promises';
import { boxObj } from './cli/files.ts';
import { test as cliTest } from './cli/fixtures.ts';
import { expect, test } from './page/fixtures.ts';
import { ballFile } from './page/scene-files.ts';
import { skipUnlessAll } from './slow.ts';

test('makes a coloured solid of splats, then smooths it and says what that lost', async ({ visit }) => {
  skipUnlessAll();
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
  await expect(page.getByRole('tabpanel', { name: 'Remesh' })).toContainText('ball.ply');
  await page.getByRole('tab', { name: 'Object' }).click();

  await page.getByRole('tab', { name: 'Spectrum' }).click();
  await page.getByRole('combobox', { name: 'Source' }).selectOption({ label: 'Shape of ball (remeshed)' });
  await page.getByRole('combobox', { name: 'Resolution' }).selectOption('32');
  await page.getByRole('img', { name: 'Slice of the distance field' }).hover();
  await expect(page.getByText('At the pointer')).toContainText(/−0\.(5[5-9]|6)/);
  await page.getByRole('button', { name: 'Smooth', exact: true }).click();
  await app.button('Apply').click();
  await expect(app.row('smoothed')).toBeVisible();
  const { id: smoothed, recipe } = (await app.nodes()).at(-1);
  const agreement = await page.evaluate((id) => window.tessera.agreement(id, { resolution: 32 }), smoothed);
  expect(recipe.source).toBe(node);
  expect(agreement.featureSize).toBeLessThan(recipe.parameters.wavelength);
  await app.button('Undo').click();
  expect((await app.nodes()).map(({ visible }) => visible)).toEqual([false, true]);
  const { owners } = await page.evaluate(() => window.tessera.memory());
  expect(owners.map(({ owner }) => owner)).not.toContain('remesh');

  // Splats follow a slider too.
  await app.row('(remeshed)').click();
  await app.button('Remesh').click();
  const panel = page.getByRole('tabpanel', { name: 'Remesh' });
  await panel.locator('.tp-lblv', { hasText: 'Cut base' }).locator('.tp-sldv_t').hover();
  await page.mouse.down();
  await app.idle();
  await expect(panel.getByRole('status')).toContainText('Preview at resolution 24');
});

cliTest("writes the spectrum of a mesh's distance field", async ({ cli }) => {
  await cli.write({ 'box.obj': boxObj() });
  const { stdout } = await cli.succeeds('spectrum box.obj --resolution 12 -o box.csv --json');
  const { size, voxelSize, power } = JSON.parse(stdout);
  // The mean is the share of the grid that is inside, a little more for the rounding of the edges.
  const volume = Math.sqrt(power[0]) * size[0] * size[1] * size[2] * voxelSize ** 3;
  expect(volume).toBeGreaterThan(6);
  expect(volume).toBeLessThan(8.5);
  expect((await readFile(cli.path('box.csv'), 'utf8')).trim().split('\n')).toHaveLength(1 + power.length);
});
