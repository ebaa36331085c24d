import { expect, test } from 'vitest';
import type { Capture, Photo } from '../../geometry/captures/capture.ts';
import { correctedCamera } from '../../geometry/captures/corrections.ts';
import { fitSettings } from '../../geometry/captures/fit-settings.ts';
import type { RasterImage } from '../../geometry/pictures/raster-image.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { prepareCaptureFit, type CaptureFit, type CaptureFitOptions } from './capture-fit.ts';
import { FIT_RECIPE } from './recipe.ts';
import { testShots, TRUE_SPLATS } from './test-capture.ts';
import { photoOf } from './test-photos.ts';
import { train } from './train.ts';

const gpu = await testGpu();
const SIDE_PX = 32;

const painted = (image: RasterImage, paint: (value: number, x: number) => number): RasterImage => ({
  ...image,
  pixels: image.pixels.map((value, i) => (i % 4 === 3 ? value : paint(value, (i >> 2) % SIDE_PX))),
});

async function* trueBlocks() {
  yield TRUE_SPLATS;
}

/** A fit that starts from the true splats, and hardly moves them, so that only the photos are learnt. */
function fromTruth(photos: Photo[], steps: number, holdout: number, options?: CaptureFitOptions): Promise<CaptureFit> {
  const points = { positions: new Float64Array(), colors: new Float32Array() };
  const capture: Capture = { name: 'generated', photos, points, warnings: [] };
  const still = [1e-9, 1e-9] as const;
  const rates = { position: still, opacity: still, scale: still, rotation: still, dc: still, sh: still };
  const recipe = { ...FIT_RECIPE, rates, densify: { ...FIT_RECIPE.densify, until: 0 } };
  const resume = { count: TRUE_SPLATS.count, shDegree: 0, step: 0, blocks: trueBlocks() } as const;
  return prepareCaptureFit(gpu, capture, fitSettings({ steps, holdout, budget: 100, shDegree: 0 }), {
    recipe,
    resume,
    ...options,
  });
}

test('each photo’s exposure is learnt, and a held-out one’s is predicted without its pixels', async () => {
  const gains = [1.15, 0.85, 1, 1.15, 1];
  const scoreWith = async (heldOutGain: number) => {
    const photos = testShots(5).map(async ({ camera, image }, i) => ({
      ...(await photoOf(
        camera,
        painted(image, (value) => Math.min(255, value * (i ? gains[i] : heldOutGain))),
      )),
      exposure: gains[i] ** 2.2,
      isTest: i === 0,
    }));
    const fit = await fromTruth(await Promise.all(photos), 80, 0);
    await train(fit.trainer, fit.source);
    const found = { ...(await fit.score()), gains: fit.corrections().map(({ look }) => look[5]) };
    fit.release();
    return found;
  };
  const [honest, dark] = [await scoreWith(gains[0]), await scoreWith(0.6)];
  gains.forEach((gain, i) => expect(Math.abs(honest.gains[i] - gain)).toBeLessThan(0.04));
  expect(honest.psnr).toBeGreaterThan(38);
  expect(dark.gains[0]).toBeCloseTo(honest.gains[0], 1);
  expect(dark.psnr).toBeLessThan(25);
});

test('a wrong pose is refined, whether its photo is fitted to or held out', async () => {
  const panned = [0, 0, 0, 0, 0.7 / (1.4 * SIDE_PX), 0, 0, 0];
  const photos = testShots(2).map(({ camera, image }) => photoOf(correctedCamera(camera, { pose: panned }), image));
  const fit = await fromTruth(await Promise.all(photos), 50, 2);
  const before = await fit.score({ isQuick: true });
  await train(fit.trainer, fit.source);
  const [view] = await fit.source(0, 1);
  for (const { psnr } of [await fit.score(), await fit.trainer.score(view)])
    expect(psnr).toBeGreaterThan(before.psnr + 8);
  fit.release();
});

test('what a mask rules out is neither fitted to nor scored', async () => {
  const [{ camera, image }] = testShots(1);
  const photo = await photoOf(
    camera,
    painted(image, (value, x) => (x < 12 ? 255 - value : value)),
  );
  const { blob: mask } = await photoOf(
    camera,
    painted(image, (_, x) => (x < 12 ? 0 : 255)),
  );
  const [masked, bare] = [await fromTruth([{ ...photo, mask }], 0, 0), await fromTruth([photo], 0, 0)];
  expect((await masked.score()).psnr).toBeGreaterThan(50);
  expect((await bare.score()).psnr).toBeLessThan(15);
  for (const fit of [masked, bare]) fit.release();
});

test('photos that do not fit the budget are streamed at their full size, each with its own camera', async () => {
  const photos = await Promise.all(testShots(30).map(({ camera, image }) => photoOf(camera, image)));
  const photoBytes = 12 * 4 * SIDE_PX ** 2;
  const fit = await fromTruth(photos, 60, 6, { photoBytes });
  const seen = new Set<string>();
  for (let step = 0; step < 25; step++) {
    const [view] = await fit.source(step, 1);
    expect(view.photo.raw.width).toBe(SIDE_PX);
    expect((await fit.trainer.score(view)).psnr).toBeGreaterThan(50);
    expect(gpu.memory.report().owners.find(({ owner }) => owner === 'photos')!.bytes).toBeLessThanOrEqual(photoBytes);
    seen.add(view.camera.worldFromView.join());
  }
  expect(seen).toEqual(new Set(photos.filter((_, i) => i % 6 !== 0).map(({ worldFromView }) => worldFromView.join())));
  expect((await fit.score({ isQuick: true })).psnr).toBeGreaterThan(50);
  fit.release();
  await expect.poll(() => gpu.memory.report().owners).toEqual([]);
});
