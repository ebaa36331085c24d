import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { RUNS_ALL } from '../scripts/runs-all.ts';
import { captureFiles } from './cli/capture.ts';
import { COARSE, expect, test } from './page/fixtures.ts';

test.use(COARSE);

test('a dropped capture trains, pauses, survives a reload, and ends as an ordinary node', async ({ visit }, {
  outputDir,
}) => {
  const { 'album/transforms.json': _, ...album } = captureFiles('album', 3);
  for (const [path, content] of Object.entries({ ...captureFiles('toy'), ...album })) {
    await mkdir(dirname(`${outputDir}/${path}`), { recursive: true });
    await writeFile(`${outputDir}/${path}`, content);
  }
  const workbench = await visit();
  const { page, button } = workbench;
  const status = () => page.evaluate(() => window.tessera.fitStatus());
  await workbench.drop(`${outputDir}/album`);
  await expect(page.getByRole('alert')).toContainText('album: the photos show too little detail');

  const dropped = workbench.drop(`${outputDir}/toy`);
  await page.waitForFunction(() => window.tessera.fitStatus()?.step > 1);
  await button('Pause').click();
  await dropped;
  const paused = await status();
  expect(paused).toMatchObject({ state: 'paused', settings: { holdout: 8 } });
  await expect(page.getByRole('figure').filter({ hasText: 'Held-out PSNR' })).toContainText(
    `${paused.scores.at(-1).psnr.toFixed(2)} dB`,
  );

  await page.reload();
  await page.waitForFunction(() => window.tessera);
  await workbench.idle();
  expect(await status()).toEqual(paused);

  // A window that a page opens gets a copy of its scene, as a duplicated tab does.
  const [copy] = await Promise.all([page.waitForEvent('popup'), page.evaluate(() => void window.open('/'))]);
  await expect(copy.getByText('toy: another tab is fitting it')).toBeVisible();
  expect(await copy.evaluate(() => window.tessera.fitStatus())).toBeUndefined();
  await copy.close();

  const own = { fieldOfViewDegrees: 35, orthographic: true, rollDegrees: 10 };
  await workbench.setCamera(own);
  await button('Next photo').click();
  await expect(page.getByText('Held-out photo')).toBeVisible();
  await page.evaluate(() => window.tessera.frame());
  await expect(page.getByRole('slider', { name: 'Divider' })).toBeHidden();
  expect(await workbench.camera()).toMatchObject(own);
  for (const leave of [() => window.tessera.showPhoto(), () => window.tessera.setCamera({ position: [5, 5, 5] })]) {
    for (const index of [1, 2]) await page.evaluate((i) => window.tessera.showPhoto(i), index);
    expect((await workbench.camera()).orthographic).toBeUndefined();
    // This is what a reload would bring back.
    expect((await page.evaluate(() => window.tessera.document())).camera).toMatchObject(own);
    await page.evaluate(leave);
    expect(await workbench.camera()).toMatchObject(own);
  }

  await button('Resume').click();
  await page.waitForFunction((step) => window.tessera.fitStatus().step > step, paused.step);
  await button('Finish now').click();
  await workbench.idle();
  const [done, [node]] = [await status(), await workbench.nodes()];
  expect(done.state).toBe('done');
  expect(node).toMatchObject({ name: 'toy', info: { splats: done.splats } });
  expect(node.fitting).toBeUndefined();
  await workbench.row('toy').click();
  await expect(button('Shrink to 25%')).toBeVisible();

  // The capture stays with its result, and not in a link.
  await page.reload();
  await page.waitForFunction(() => window.tessera);
  await workbench.idle();
  expect(await status()).toMatchObject({ state: 'done', step: done.step, splats: done.splats, scores: done.scores });
  await page.getByRole('tab', { name: 'Fit' }).click();
  await button('Next photo').click();
  await expect(page.getByText('Held-out photo')).toBeVisible();
  const further = await page.evaluate((id) => window.tessera.fitFurther(id, { steps: 3 }), node.id);
  expect(further).toMatchObject({ node: node.id, steps: done.step + 3 });
  const { link } = await page.evaluate(() => window.tessera.share());
  await page.goto('about:blank');
  await page.goto(link);
  await page.waitForFunction(() => window.tessera?.nodes().length === 1);
  await workbench.idle();
  expect((await workbench.nodes())[0].capture).toBeUndefined();
  expect(await status()).toBeUndefined();
});

test('a fit goes on after undo and redo and after a lost device, and can be started over', async ({ visit }) => {
  const steps = RUNS_ALL ? 200 : 3;
  const { page, button, idle, nodes } = await visit();
  const files = Object.entries(captureFiles('toy')).map(
    ([path, content]) => [path, [...Buffer.from(content)]] as const,
  );
  const passes = (step: number) => page.waitForFunction((least) => window.tessera.fitStatus()?.step > least, step);
  await page.evaluate((given) => {
    const sources = given.map(([path, bytes]) => ({ path, blob: new Blob([Uint8Array.from(bytes)]) }));
    window.tessera.fit(sources, { steps: 1_000_000, budget: 200, shDegree: 0 }).catch(() => undefined);
  }, files);
  await passes(steps);
  await expect(page.evaluate(() => window.tessera.export(window.tessera.nodes()[0].id, 'ply'))).rejects.toThrow(
    'toy: it is being fitted',
  );

  await page.evaluate(() => window.tessera.undo());
  await idle();
  expect(await page.evaluate(() => window.tessera.fitStatus())).toBeUndefined();
  expect((await page.evaluate(() => window.tessera.memory())).owners.map(({ owner }) => owner)).not.toContain('fit');
  await page.evaluate(() => window.tessera.redo());
  const restored = await page.waitForFunction(() => window.tessera.fitStatus());
  expect((await restored.jsonValue()).step).toBeGreaterThan(steps);

  await page.evaluate(() => window.gpuSpy.devices.at(-1).destroy());
  await page.waitForFunction(() => window.gpuSpy.devices.length > 1);
  await passes(((await page.evaluate(() => window.tessera.fitStatus()))?.step ?? 0) + steps);

  await page.getByRole('combobox', { name: 'Steps' }).selectOption('500');
  await button('Start over').click();
  await page.waitForFunction(() => window.tessera.fitStatus()?.settings.steps === 500);
  if (!RUNS_ALL) await button('Finish now').click();
  await idle();
  const done = await page.evaluate(() => window.tessera.fitStatus());
  expect(done).toMatchObject({ state: 'done', ...(RUNS_ALL && { step: 500 }) });
  expect(await nodes()).toHaveLength(1);
  await expect(page.getByRole('alert')).toHaveCount(0);
});
