import { readFileSync } from 'node:fs';
import { expect, test } from './page/fixtures.ts';
import { cubeFile } from './page/scene-files.ts';

test('the Benchmark tab times the open scene, shows its passes, and saves the result', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  await page.getByRole('tab', { name: 'Stats' }).click();
  await app.button('Benchmark').click();
  await expect(app.button('This scene')).toBeDisabled();
  await app.drop(cubeFile());
  await app.button('This scene').click();
  const row = page.getByRole('table', { name: 'Benchmark results' }).getByRole('row').last();
  await row.getByText('scene/frame').click();
  await expect(row).toContainText('Checked: the last timed frame');

  const [download] = await Promise.all([page.waitForEvent('download'), app.button('Save the results as JSON').click()]);
  const [{ name, samples, passes, peakBytes }] = JSON.parse(readFileSync(await download.path(), 'utf8')).results;
  expect(name).toBe('scene/frame');
  expect(peakBytes).toBeGreaterThan(4 * 1920 * 1080);
  await expect(row).toContainText(passes[0].name);
  await expect(row.getByRole('cell').nth(1)).toHaveText(samples > 1 ? /%/ : 'One run');
});
