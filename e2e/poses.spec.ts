import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { unzipSync, zipSync } from 'fflate';
import { COLMAP_PATHS } from '../src/formats/capture/write-colmap.ts';
import { roomCameras } from '../src/ops/poses/test-room.ts';
import { roomPhotos } from './cli/room.ts';
import { COARSE, expect, test } from './page/fixtures.ts';
import { hideCanvases } from './page/no-viewport.ts';

test.use(COARSE);

const CAMERAS = roomCameras(5, { width: 128, height: 96, focal: 150, k1: 0 }, 0.6);

test('a dropped zip of bare photos is posed in view, stands upright, and trains', async ({ visit }, { outputDir }) => {
  const stranger = roomPhotos('', [CAMERAS[0]], 2)['/0.png'];
  await mkdir(outputDir, { recursive: true });
  await writeFile(`${outputDir}/room.zip`, zipSync({ ...roomPhotos('room', CAMERAS), 'room/other.png': stranger }));
  const workbench = await visit();
  const { page, button } = workbench;

  const cancelled = workbench.drop(`${outputDir}/room.zip`);
  await page.getByRole('progressbar', { name: 'Finding the poses of room.zip' }).waitFor();
  await button('Cancel').click();
  await cancelled;
  expect(await workbench.nodes()).toEqual([]);
  await expect(page.getByRole('alert')).toHaveCount(0);

  // The search is over within moments, so the page itself watches for the cover to lift from its cameras.
  const watch = await page.evaluateHandle(() => {
    const seen = { uncovered: false };
    const look = () => (seen.uncovered ||= !document.querySelector('.empty-page') && !window.tessera.nodes().length);
    new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
    return seen;
  });
  const dropped = workbench.drop(`${outputDir}/room.zip`);
  await page.waitForFunction(() => window.tessera.fitStatus()?.step > 0);
  await button('Finish now').click();
  await dropped;
  expect(await watch.jsonValue()).toEqual({ uncovered: true });
  await expect(page.getByText('other.png was not placed: it overlaps no other photo.')).toBeVisible();
  expect(await workbench.nodes()).toMatchObject([{ name: 'room.zip', rotation: [1, 0, 0, 0] }]);

  await page.evaluate(() => window.tessera.showPhoto(2));
  const { position, target, rollDegrees = 0 } = await workbench.camera();
  const tilt = (target[1] - position[1]) / Math.hypot(...target.map((value, i) => value - position[i]));
  expect(tilt).toBeCloseTo(CAMERAS[2].worldFromView[9], 1);
  expect(Math.abs(rollDegrees)).toBeLessThan(2);

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button('Download the photos and poses').click(),
  ]);
  const saved = Object.keys(unzipSync(await readFile(await download.path())));
  expect(saved).toEqual([...COLMAP_PATHS, ...CAMERAS.map((_, i) => `images/${i}.png`)]);

  // That zip brings its poses, so they are not searched for again.
  await download.saveAs(`${outputDir}/again.zip`);
  const again = workbench.drop(`${outputDir}/again.zip`);
  await page.waitForFunction(() => window.tessera.fitStatus()?.name === 'again.zip');
  await button('Finish now').click();
  await again;
  expect((await workbench.node('again.zip')).rotation).not.toEqual([1, 0, 0, 0]);
});

test('a search goes on after a reload, from the features that it had found', async ({ visit }, { outputDir }) => {
  await mkdir(outputDir, { recursive: true });
  await writeFile(`${outputDir}/room.zip`, zipSync(roomPhotos('room', CAMERAS)));
  const { page, button, idle, nodes } = await visit({ before: hideCanvases });
  const keptStages = () =>
    page.evaluate(async () => {
      if (!(await indexedDB.databases()).some(({ name }) => name === 'tessera-searches')) return [];
      const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await result(indexedDB.open('tessera-searches'));
      const keys = await result(database.transaction('results').objectStore('results').getAllKeys());
      database.close();
      return keys.map(([, stage]) => stage);
    });
  // Until the reload, no pair of photos is matched.
  await page.evaluate(() => {
    const createCommandEncoder = Reflect.get(GPUDevice.prototype, 'createCommandEncoder');
    GPUDevice.prototype.createCommandEncoder = function (descriptor) {
      if (descriptor?.label === 'match') GPUBuffer.prototype.mapAsync = () => new Promise(() => {});
      return createCommandEncoder.call(this, descriptor);
    };
  });
  await page.locator('input[type=file]').first().setInputFiles(`${outputDir}/room.zip`);
  await expect.poll(keptStages, { timeout: 120_000 }).toContain('features/4');
  expect(await nodes()).toEqual([]);

  await page.addInitScript(() => {
    const createCommandEncoder = Reflect.get(GPUDevice.prototype, 'createCommandEncoder');
    GPUDevice.prototype.createCommandEncoder = function (descriptor) {
      if (descriptor?.label === 'scale space') throw new Error('The features were looked for again.');
      return createCommandEncoder.call(this, descriptor);
    };
  });
  await page.reload();
  await page.waitForFunction(() => window.tessera?.fitStatus()?.step > 0);
  await button('Finish now').click();
  await idle();
  expect(await nodes()).toMatchObject([{ name: 'room.zip', rotation: [1, 0, 0, 0] }]);
  expect(await keptStages()).toEqual([]);
});

test('many loose pictures that cannot be posed open as cards, with the reason', async ({ visit }) => {
  const { page, nodes } = await visit();
  await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(32, 32);
    canvas.getContext('2d').fillRect(0, 0, 32, 32);
    const blob = await canvas.convertToBlob();
    await window.tessera.open(Array.from({ length: 8 }, (_, i) => ({ path: `${i}.png`, blob })));
  });
  await expect(page.getByText('capture: the photos show too little detail')).toBeVisible();
  expect(await nodes()).toHaveLength(8);
});
