import { expect, test } from 'vitest';
import type { Camera } from '../../geometry/cameras/camera.ts';
import type { Capture } from '../../geometry/captures/capture.ts';
import { fitSettings } from '../../geometry/captures/fit-settings.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import type { RasterImage } from '../../geometry/pictures/raster-image.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import type { SplatBlock } from '../../geometry/splats/splats.ts';
import { testFrames } from '../frame/test-frames.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { testBuffer, testGpu } from '../gpu/test-gpu.ts';
import { drawOnCpu } from '../splats/cpu-twin.ts';
import { prepareCaptureFit } from './capture-fit.ts';
import type { Drawn } from './differentiable.ts';
import { prepareLoss, type FitView } from './loss.ts';
import { SplatParameters } from './parameters.ts';
import { loadPhoto } from './photos.ts';
import { FIT_RECIPE } from './recipe.ts';
import { shrinkSplats } from './shrink.ts';
import { chooseFromStored, prepareWriteStored } from './stored.ts';
import { testShots, TRUE_SPLATS } from './test-capture.ts';
import { GRADIENT_FIELDS, relativeError } from './test-gradients.ts';
import { NO_LIMITS, photoOf } from './test-photos.ts';
import { train } from './train.ts';
import { Trainer } from './trainer.ts';

const gpu = await testGpu();
const { splatObject, draw, expectTwin } = testFrames(gpu);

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
  const options = {
    recipe: { ...FIT_RECIPE, shShare: 0 },
    steps: views.length,
    distance: 4,
    passSteps: 33,
    partPixels,
  };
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

test('seeds are whole splats for any budget, and are never more than it', async () => {
  const photos = await Promise.all(testShots(4).map(({ camera, image }) => photoOf(camera, image)));
  const { positions, dc } = randomSplats({ count: 150, seed: 1 });
  const points = { positions: Float64Array.from(positions), colors: dc.map(Math.abs) };
  for (const budget of [103, 403, 1003]) {
    const fit = await prepareCaptureFit(gpu, { name: 'dense', photos, points, warnings: [] }, fitSettings({ budget }));
    const { count } = fit.trainer.parameters;
    expect((await fit.trainer.parameters.read()).count).toBe(count);
    expect(count).toBeLessThan(budget);
    fit.release();
  }
});

test('a black subject is fitted from the transparency of its photos alone', async () => {
  const alphasOf = (block: SplatBlock, camera: Camera) => {
    const objects = [{ block, worldFromModel: IDENTITY }];
    const backdrop = () => ({ color: [1, 1, 1] as const, z: Infinity });
    const [onBlack, onWhite] = [drawOnCpu({ objects, camera }), drawOnCpu({ objects, camera, backdrop })];
    return Array.from(
      { length: onBlack.colors.length / 3 },
      (_, i) => 1 - onWhite.colors[3 * i] + onBlack.colors[3 * i],
    );
  };
  const shots = testShots(12);
  const cutOut = shots.map(({ camera, image }) => {
    const alphas = alphasOf(TRUE_SPLATS, camera);
    return photoOf(camera, { ...image, pixels: image.pixels.map((_, i) => (i % 4 === 3 ? 255 * alphas[i >> 2] : 0)) });
  });
  const points = { positions: new Float64Array(), colors: new Float32Array() };
  const capture: Capture = { name: 'cut out', photos: await Promise.all(cutOut), points, warnings: [] };
  const fit = await prepareCaptureFit(gpu, capture, fitSettings({ steps: 140, holdout: 12, budget: 200, shDegree: 0 }));
  await train(fit.trainer, fit.source);
  const [found, wanted] = [await blockOf(fit.trainer.parameters), TRUE_SPLATS].map((block) =>
    alphasOf(block, shots[0].camera),
  );
  // Fitted over black alone, nothing would be left, for an error of 1.
  expect(relativeError(found, wanted)).toBeLessThan(0.35);
  fit.release();
});

test('the loss and its gradient are those of L1 and SSIM written out plainly', async () => {
  const [width, height, share] = [19, 13, 0.7];
  const random = seededRandom(1);
  const pixels = new Uint8Array(4 * width * height).map((_, i) => (i % 4 === 3 ? 255 : 254 * random()));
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
      { ssimShare: share, headroom: 0 },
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

test('splats in pages are trained, split and pruned as they are in one', async () => {
  const views = await Promise.all(testShots(3, 16).map(viewOf));
  const densify = { ...FIT_RECIPE.densify, from: 0, full: 1, until: 1, minPull: 0, minOpacity: 0.1 };
  const [inOne, inPages] = await Promise.all(
    [512, 128].map(async (slotsPerPage) => {
      const parameters = new SplatParameters(gpu, { capacity: 300, shDegree: 1, slotsPerPage });
      parameters.append(randomSplats({ count: 200, seed: 7, shDegree: 1 }));
      const options = { recipe: { ...FIT_RECIPE, densify }, firstStep: 19, steps: 20, distance: 4, passSteps: 3 };
      await train(await Trainer.create(gpu, parameters, options), (step) => [views[step % 3]]);
      const values: number[] = [];
      for await (const { positions, sh, count } of (await parameters.read()).blocks)
        for (let i = 0; i < count; i++) values.push(positions[3 * i], sh![9 * i + 8]);
      return values;
    }),
  );
  expect(inOne).toHaveLength(2 * 300);
  expect(relativeError(inPages, inOne)).toBeLessThan(1e-5);
});

test('pruning takes the splats that change the pictures least, and spares the sky that no photo shows', async () => {
  const views = await Promise.all(testShots(2, 16).map(viewOf));
  // Ten large splats, ten specks of the same opacity, and two far above every view, of which the last is in the sky.
  const cloud = randomSplats({ count: 22, seed: 4 });
  const block = { ...cloud, opacities: cloud.opacities.fill(0.3), dc: cloud.dc.fill(1.5) };
  block.logScales.fill(Math.log(0.3), 0, 30).fill(Math.log(0.002), 30);
  block.positions.set([0, 40, 0, 0, 100, 0], 60);
  const parameters = new SplatParameters(gpu, { capacity: 22, shDegree: 0 });
  parameters.append(block);
  const still = [1e-9, 1e-9] as const;
  const recipe = {
    ...FIT_RECIPE,
    rates: { ...FIT_RECIPE.rates, position: still, scale: still, opacity: still, dc: still },
    densify: { ...FIT_RECIPE.densify, until: 1, prunedShare: 0.5, minPull: 1e9 },
  };
  const sky = { center: [0, 0, 0], radius: 100 } as const;
  const options = { recipe, sky, firstStep: 12, steps: 20, distance: 4, passSteps: 2 };
  await train(await Trainer.create(gpu, parameters, options), (step) => [views[step % 2]]);
  const { positions } = await blockOf(parameters);
  expect(relativeError(positions, [...block.positions.subarray(0, 30), 0, 100, 0])).toBeLessThan(1e-5);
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
  gpu.submit('write', (recorder) => write(recorder, parameters, other.model.splats[0].pages));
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
