import { expect, test } from 'vitest';
import type { Camera } from '../../geometry/camera.ts';
import type { Capture, Photo } from '../../geometry/capture.ts';
import { distort } from '../../geometry/distortion.ts';
import { fitSettings } from '../../geometry/fit-settings.ts';
import { psnr } from '../../geometry/psnr.ts';
import { randomSplats } from '../../geometry/random-splats.ts';
import type { RasterImage } from '../../geometry/raster-image.ts';
import { seededRandom } from '../../geometry/random.ts';
import type { SplatBlock } from '../../geometry/splats.ts';
import { testFrames } from '../frame/test-frames.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { testBuffer, testGpu } from '../gpu/test-gpu.ts';
import { prepareCaptureFit } from './capture-fit.ts';
import type { Drawn } from './differentiable.ts';
import { prepareLoss, type FitView } from './loss.ts';
import { SplatParameters } from './parameters.ts';
import { loadPhoto } from './photos.ts';
import { FIT_RECIPE } from './recipe.ts';
import { shrinkSplats } from './shrink.ts';
import { chooseFromStored, prepareWriteStored } from './stored.ts';
import { testShots } from './test-capture.ts';
import { GRADIENT_FIELDS, relativeError } from './test-gradients.ts';
import { train } from './train.ts';
import { Trainer } from './trainer.ts';

const gpu = await testGpu();
const { splatObject, draw, expectTwin } = testFrames(gpu);
const NO_LIMITS = { maxSide: 4096, maxPixels: Infinity };

async function photoOf({ worldFromView, fx }: Camera, { width, height, pixels }: RasterImage): Promise<Photo> {
  const canvas = new OffscreenCanvas(width, height);
  canvas
    .getContext('2d', { willReadFrequently: true })!
    .putImageData(new ImageData(new Uint8ClampedArray(pixels), width), 0, 0);
  return {
    name: 'photo.png',
    blob: await canvas.convertToBlob(),
    worldFromView,
    lens: { focal: { unit: 'px', x: fx } },
  };
}

async function viewOf({ camera, image }: { camera: Camera; image: RasterImage }): Promise<FitView> {
  return {
    ...(await loadPhoto(gpu, new HandleGroup(), await photoOf(camera, image), NO_LIMITS)),
    background: [0, 0, 0],
  };
}

async function blockOf(parameters: SplatParameters): Promise<SplatBlock> {
  for await (const block of (await parameters.read()).blocks) return block;
  throw new Error('no splats');
}

async function trained(block: SplatBlock, views: FitView[], partPixels?: number): Promise<SplatBlock> {
  const parameters = new SplatParameters(gpu, { capacity: block.count, shDegree: 1 });
  parameters.append(block);
  const options = { recipe: { ...FIT_RECIPE, shShare: 0 }, steps: views.length, distance: 4, patience: 99, partPixels };
  const trainer = await Trainer.create(gpu, parameters, options);
  await train(trainer, (step) => [views[step]]);
  trainer.release();
  return blockOf(parameters);
}

test('a fit of a generated capture lowers the held-out error, within its budget, and frees its memory', async () => {
  const photos = await Promise.all(testShots(12).map(({ camera, image }) => photoOf(camera, image)));
  const points = { positions: new Float64Array(), colors: new Float32Array() };
  const capture: Capture = { name: 'generated', photos, points, warnings: [] };
  const fit = await prepareCaptureFit(gpu, capture, fitSettings({ steps: 70, holdout: 6, budget: 200, shDegree: 0 }));
  const [before, firstCount] = [await fit.score(), fit.trainer.parameters.count];
  expect(fit.source(0, 30).some((view) => view === fit.views[0] || view === fit.views[6])).toBe(false);
  let splats = 0;
  await train(fit.trainer, fit.source, { onReport: (report) => (splats = report.splats) });
  const after = await fit.score();
  expect(after.psnr).toBeGreaterThan(before.psnr + 4);
  expect(after.ssim).toBeGreaterThan(before.ssim);
  expect((await fit.trainer.parameters.read()).count).toBe(splats);
  expect(splats).toBeGreaterThan(firstCount);
  expect(splats).toBeLessThanOrEqual(200);
  fit.release();
  expect(gpu.memory.report().owners.map(({ owner }) => owner)).toEqual([]);
});

test('the loss and its gradient are those of L1 and SSIM written out plainly', async () => {
  const [width, height, share] = [19, 13, 0.7];
  const random = seededRandom(1);
  const pixels = new Uint8Array(4 * width * height).map((_, i) => (i % 4 === 3 ? 255 : 255 * random()));
  const view = await viewOf({ camera: testShots(1, 1)[0].camera, image: { width, height, pixels } });
  const picture = new Float32Array(4 * 32 * 16).map(() => random());
  const window = Array.from({ length: 11 }, (_, i) => Math.exp(-((i - 5) ** 2) / 4.5) / 3.7592328);
  function lossOf(values: ArrayLike<number>): number {
    let total = 0;
    for (let i = 0; i < 3 * width * height; i++) {
      const [c, x, y] = [i % 3, Math.floor(i / 3) % width, Math.floor(i / 3 / width)];
      const pair = (u: number, v: number) => [values[4 * (32 * v + u) + c], pixels[4 * (width * v + u) + c] / 255];
      let [a, b, aa, bb, ab] = [0, 0, 0, 0, 0];
      for (let v = Math.max(0, y - 5); v < Math.min(height, y + 6); v++) {
        for (let u = Math.max(0, x - 5); u < Math.min(width, x + 6); u++) {
          const [w, [p, q]] = [window[u - x + 5] * window[v - y + 5], pair(u, v)];
          [a, b, aa, bb, ab] = [a + w * p, b + w * q, aa + w * p * p, bb + w * q * q, ab + w * p * q];
        }
      }
      const ssim =
        ((2 * a * b + 1e-4) * (2 * (ab - a * b) + 9e-4)) / ((a * a + b * b + 1e-4) * (aa - a * a + bb - b * b + 9e-4));
      total += ((1 - share) * Math.abs(pair(x, y)[0] - pair(x, y)[1]) + share * (1 - ssim)) / 3;
    }
    return total;
  }
  const compare = await prepareLoss(gpu);
  const region = { first: [0, 0], size: [2, 1] } as const;
  const [sums, bytes] = await gpu.submit('loss', (recorder) => {
    const comparison = compare(
      recorder,
      { region, picture: testBuffer(gpu, picture) } as unknown as Drawn,
      view,
      share,
      false,
    );
    return Promise.all([comparison.sumsOver(region), recorder.read(comparison.gradient(), picture.byteLength)]);
  });
  expect(((1 - share) * sums.absolute + share * (sums.values - sums.ssim)) / 3 / lossOf(picture)).toBeCloseTo(1, 4);
  for (const at of [0, 4 * (32 * 6 + 15) + 1, 4 * (32 * 6 + 16) + 2, 4 * (32 * 12 + 18)]) {
    const moved = (step: number) => lossOf(Array.from(picture, (value, i) => value + (i === at ? step : 0)));
    expect(new Float32Array(bytes)[at]).toBeCloseTo((moved(1e-6) - moved(-1e-6)) / 2e-6, 4);
  }
});

test('a photo trained in parts with a halo gives the splats that it gives whole', async () => {
  const views = await Promise.all(testShots(2, 64).map(viewOf));
  const block = randomSplats({ count: 60, seed: 7, shDegree: 1, scales: [0.1, 0.4] });
  const [whole, inParts] = [await trained(block, views), await trained(block, views, 1024)];
  for (const field of GRADIENT_FIELDS) {
    const change = (result: SplatBlock) => Array.from(result[field]!, (value, i) => value - block[field]![i]);
    expect(relativeError(change(inParts), change(whole)), field).toBeLessThan(1e-3);
  }
});

test('steps that yield NaN leave the splats as they were, and a NaN splat does not spread', async () => {
  const [view] = await Promise.all(testShots(1).map(viewOf));
  const block = randomSplats({ count: 40, seed: 8, shDegree: 1, scales: [0.1, 0.4] });
  const poisoned = { ...view, background: [NaN, Infinity, 0] as const };
  expect(await trained(block, [poisoned, poisoned])).toEqual(await trained(block, []));

  [block.positions[0], block.logScales[3], block.rotations[8], block.dc[9]] = [NaN, NaN, NaN, NaN];
  const result = await trained(block, [poisoned, view, view]);
  for (const field of GRADIENT_FIELDS) {
    const others = Array.from(result[field]!).slice((4 * result[field]!.length) / 40);
    expect(others.every(Number.isFinite), field).toBe(true);
  }
  expect(result.dc.slice(12)).not.toEqual(block.dc.slice(12));
});

test('a step whose tile lists overflow changes nothing, and the next has room', async () => {
  const [view] = await Promise.all(testShots(1, 64).map(viewOf));
  const block = randomSplats({ count: 1500, seed: 3, shDegree: 1, scales: [2, 3] });
  const untouched = await trained(block, []);
  expect(await trained(block, [view])).toEqual(untouched);
  expect((await trained(block, [view, view])).dc).not.toEqual(untouched.dc);
});

test('a distorted photo is resampled to a pinhole that it fills', async () => {
  const [side, focal, distortion] = [48, 40, { radial: [-0.25, 0.05], tangential: [0.01, -0.02] }];
  const pixels = new Uint8Array(4 * side * side).map(
    (_, i) => [5 * ((i >> 2) % side), 5 * Math.floor(i / 4 / side), 0, 255][i % 4],
  );
  const photo = await photoOf({ ...testShots(1, 1)[0].camera, fx: focal }, { width: side, height: side, pixels });
  const loaded = await loadPhoto(gpu, new HandleGroup(), { ...photo, lens: { ...photo.lens, distortion } }, NO_LIMITS);
  const found = new Uint8Array(await gpu.submit('read', (recorder) => recorder.readTexture(loaded.photo)));
  const wanted = found.map((_, i) => {
    const tangent = [(i >> 2) % side, Math.floor(i / 4 / side)].map((at) => (at + 0.5 - side / 2) / loaded.camera.fx);
    const inPhoto = distort(distortion, [tangent[0], tangent[1]]).map((value) => focal * value + side / 2 - 0.5);
    return Math.round(Math.max(0, 5 * (inPhoto[i % 4] ?? 0)));
  });
  expect(psnr(found, wanted)).toBeGreaterThan(50);
  expect(loaded.camera.fx).toBeLessThan(focal);
});

test('splats come back the same from the viewport’s pages and into them', async () => {
  const block = randomSplats({ count: 80, seed: 9, shDegree: 2 });
  const [original, other] = [
    await splatObject(block),
    await splatObject(randomSplats({ count: 90, seed: 1, shDegree: 2 })),
  ];
  const parameters = await chooseFromStored(gpu, original.model.splats, { count: 80 });
  const { pixels } = await expectTwin([await splatObject(await blockOf(parameters))]);
  expect(psnr(pixels, (await draw([original])).pixels)).toBeGreaterThan(55);

  const write = await prepareWriteStored(gpu);
  parameters.count = 0;
  parameters.append(block);
  gpu.submit('write', (recorder) => write(recorder, parameters, other.model.splats[0].pages[0]));
  expect(psnr(pixels, (await draw([other])).pixels)).toBeGreaterThan(55);
});

test('shrinking refits the kept splats to look more like the original', async () => {
  const haze = randomSplats({ count: 240, seed: 6, scales: [0.1, 0.2] });
  const { model } = await splatObject({ ...haze, opacities: haze.opacities.fill(0.3), dc: haze.dc.map(Math.abs) });
  const {
    stream,
    psnr: refitted,
    psnrBeforeRefit,
  } = await shrinkSplats(gpu, model.splats, { count: 60, steps: 30, sidePx: 32 });
  expect(stream.count).toBe(60);
  expect(refitted).toBeGreaterThan(psnrBeforeRefit + 1);
});
