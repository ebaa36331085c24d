import { captureFiles } from './cli/capture.ts';
import { expect, test } from './page/fixtures.ts';
import { changedPixels } from './page/pixels.ts';
import { ballFile, boxObj, write } from './page/scene-files.ts';
import { skipUnlessAll } from './slow.ts';

const QUICK = { samples: 1, bounces: 1, denoise: false, toneMap: 'filmic' };

async function setTracing(app, on: boolean) {
  await app.page.getByRole('switch', { name: 'Trace' }).setChecked(on);
  await app.idle();
}

/** Trace is on before and after. The picture must be the rasteriser's, which shows what the tracer knows nothing of. */
async function expectPaused(app) {
  await expect(app.page.locator('.sample-count')).toHaveText('Paused');
  const shown = await app.picture();
  await setTracing(app, false);
  expect(changedPixels(shown, await app.picture())).toBe(0);
  await setTracing(app, true);
}

const expectTraced = (app) => expect(app.page.locator('.sample-count')).toHaveText('1 sample');

test('with Trace on, health marks, a wipe and the deviation map all show', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  await app.drop(write('cup.obj', boxObj([-1, -1, -1], [1, 1, 1]).replace(/f .*\n$/, '')));
  const [{ id }] = await app.nodes();
  await page.evaluate((settings) => window.tessera.setTraceSettings(settings), QUICK);
  await setTracing(app, true);
  await expectTraced(app);

  const traced = await app.picture();
  await page.getByRole('tab', { name: 'Health' }).click();
  await expect(page.getByText('Not a solid')).toBeVisible();
  await expectTraced(app);
  expect(changedPixels(traced, await app.picture(), 20)).toBeGreaterThan(300);

  const { node } = await page.evaluate((source) => window.tessera.remesh(source, { resolution: 16 }), id);
  for (const view of ['deviation', 'wipe']) {
    await page.evaluate(([result, as]) => window.tessera.compare(result, as), [node, view]);
    await expectPaused(app);
  }
  await app.button('End comparison').click();
  await expectTraced(app);
});

test('with Trace on, selected splats, floaters and a running fit all show', async ({ visit }) => {
  skipUnlessAll();
  const app = await visit();
  const { page } = app;
  await app.drop(ballFile());
  await page.evaluate((settings) => window.tessera.setTraceSettings(settings), QUICK);
  await app.button('Edit splats').click();
  await setTracing(app, true);
  await page.evaluate(() => window.tessera.selectSplats({ shape: 'all' }));
  await expect(page.locator('.splat-tally')).toHaveText('400 selected');
  await expectPaused(app);
  // Switching Trace would end the preview, which here finds nothing and shows the ball untinted.
  const tinted = await app.picture();
  await page.evaluate(() => window.tessera.previewFloaters({ faint: false }));
  expect(changedPixels(tinted, await app.picture(), 20)).toBeGreaterThan(10_000);
  await expect(page.locator('.sample-count')).toHaveText('Paused');
  await page.keyboard.press('Escape');
  await page.getByRole('toolbar', { name: 'Tools' }).getByRole('button', { name: 'Move' }).click();
  await expectTraced(app);

  const files = Object.entries(captureFiles('capture')).map(([path, content]) => [path, [...Buffer.from(content)]]);
  await page.evaluate((given) => {
    const sources = given.map(([path, bytes]) => ({ path, blob: new Blob([Uint8Array.from(bytes)]) }));
    void window.tessera.fit(sources, { steps: 1_000_000, budget: 200, shDegree: 0 });
  }, files);
  await expect.poll(() => page.evaluate(() => window.tessera.fitStatus()?.step)).toBeGreaterThan(0);
  await expect(page.locator('.sample-count')).toHaveText('Paused');
  await page.evaluate(() => window.tessera.finishFit());
  await expectTraced(app);
});
