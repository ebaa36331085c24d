import { PNG } from 'pngjs';
import type { Page } from 'puppeteer-core';
import { psnr } from '../src/geometry/pictures/psnr.ts';
import { randomSplats } from '../src/geometry/splats/random-splats.ts';
import { unbundledSog } from '../src/runtime/streaming/test-levels.ts';
import { captureFiles } from './cli/capture.ts';
import { expect, test } from './firefox/fixtures.ts';
import { fftShaders, fileShaders, type Shader } from './firefox/shaders.ts';
import { changedPixels, type Picture } from './page/pixels.ts';
import { ballPly, boxObj } from './page/scene-files.ts';

test.skip(!process.env.TESSERA_TEST_FIREFOX, 'TESSERA_TEST_FIREFOX names no Firefox');

/** Runs in the page. Compiles each shader and each of its compute kernels, and returns what went wrong. */
async function compile(shaders: readonly Shader[]): Promise<string[]> {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const errors: string[] = [];
  for (const { label, code } of shaders) {
    device.pushErrorScope('internal');
    device.pushErrorScope('validation');
    const module = device.createShaderModule({ code });
    for (const [, entryPoint] of code.matchAll(/@compute\b[^{]*?\bfn (\w+)/g))
      device.createComputePipeline({ layout: 'auto', compute: { module, entryPoint } });
    for (const error of await Promise.all([device.popErrorScope(), device.popErrorScope()]))
      if (error) errors.push(`${label}: ${error.message}`);
  }
  device.destroy();
  return errors;
}

test('every portable shader compiles', async ({ visit }) => {
  const shaders = [...(await fileShaders()), ...fftShaders()];
  expect(shaders.map(({ label }) => label)).toEqual(
    expect.arrayContaining(['select/apply', 'splats/blend_patches MESHES']),
  );
  const page = await visit('/headless.html');
  expect(await page.evaluate(compile, shaders)).toEqual([]);
});

const VIEW = { position: [0, 0, 4], target: [0, 0, 0] };

async function rendered(page: Page): Promise<Picture> {
  const [width, height] = [96, 64];
  const data = await page.evaluate(
    async (size) => [...(await tessera.render({ camera: 'viewport', ...size })).pixels],
    { width, height },
  );
  return { width, height, data };
}

/** How many pixels of the red ball lie left and right of the middle, beyond the reach of splats on the other side. */
function redHalves({ width, height, data }: Picture): number[] {
  const counts = [0, 0];
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [red, green, blue] = [0, 1, 2].map((channel) => data[4 * pixel + channel]);
    const offset = ((pixel % width) + 0.5 - width / 2) / height;
    if (red > 150 && red > green + 60 && red > blue + 100 && Math.abs(offset) > 0.08) counts[Number(offset > 0)]++;
  }
  return counts;
}

async function expectLeftHalfOnScreen(page: Page) {
  await page.evaluate(() => tessera.idle());
  const canvas = await page.$('pierce/canvas[aria-label=Viewport]');
  const [left, right] = redHalves(PNG.sync.read(Buffer.from(await canvas.screenshot())));
  expect(left).toBeGreaterThan(1000);
  // The axes and the compass have a little red.
  expect(right).toBeLessThan(left / 10);
}

test('a scene is opened, cropped, saved and shared', async ({ visit }) => {
  const page = await visit('/');
  await page.evaluate(
    async (ball, box, view) => {
      const files = [new File([Uint8Array.from(ball)], 'ball.ply'), new File([box], 'plinth.obj')];
      await tessera.open(files, { keepCoordinates: true });
      tessera.select([]);
      tessera.setCamera(view);
    },
    [...ballPly()],
    boxObj([-1, -1.2, -0.5], [1, -0.9, 0.5]),
    VIEW,
  );
  const [left, right] = redHalves(await rendered(page));
  expect(Math.min(left, right)).toBeGreaterThan(50);

  await page.evaluate(() => tessera.cropSplats({ shape: 'sphere', center: [-100, 0, 0], radius: 100 }));
  const cropped = await rendered(page);
  expect(redHalves(cropped)).toEqual([expect.closeTo(left, -1), 0]);
  await expectLeftHalfOnScreen(page);

  await test.step('the stored scene', async () => {
    await page.reload();
    await expectLeftHalfOnScreen(page);
    expect(changedPixels(cropped, await rendered(page))).toBe(0);
  });

  for (const viewOnly of [false, true]) {
    await test.step(viewOnly ? 'a view-only link' : 'an editable copy', async () => {
      await page.bringToFront();
      const { link } = await page.evaluate((options) => tessera.share(options), { viewOnly });
      const guest = await visit(link);
      await expectLeftHalfOnScreen(guest);
      // A view-only link's splats are compressed.
      expect(changedPixels(cropped, await rendered(guest), viewOnly ? 24 : 2)).toBe(0);
      if (!viewOnly) return;
      expect(await guest.$eval('tessera-viewer', ({ state }) => state)).toBe('sharp');
      const cameraAfter = async (action: Promise<void>) =>
        action.then(() => guest.evaluate(() => tessera.idle().then(() => tessera.camera())));
      await guest.mouse.move(300, 200);
      await guest.mouse.down();
      await guest.mouse.move(400, 200);
      expect((await cameraAfter(guest.mouse.up())).position[0]).toBeLessThan(-1);
      expect(await cameraAfter(guest.click('pierce/button[aria-label="Back to the start"]'))).toMatchObject(VIEW);
    });
  }
});

test('a fit hears of each finished step without waiting for the browser’s timer', async ({ visit }) => {
  const page = await visit('/headless.html');
  const files = Object.entries(captureFiles('capture')).map(([path, content]) => [path, [...Buffer.from(content)]]);
  const { report, prompts, atRest } = await page.evaluate(async (given) => {
    let prompts = 0;
    const submit = Reflect.get(GPUQueue.prototype, 'submit');
    GPUQueue.prototype.submit = function (buffers) {
      if (buffers.length === 0) prompts++;
      submit.call(this, buffers);
    };
    const sources = given.map(([path, bytes]) => ({ path, blob: new Blob([Uint8Array.from(bytes)]) }));
    const report = await tessera.fit(sources, { steps: 40, budget: 500, shDegree: 0 });
    await tessera.idle();
    await tessera.memory();
    const during = prompts;
    // The last reports may still be on their way, and after them the prompts must stop.
    let atRest = Infinity;
    for (let tries = 0; tries < 25 && atRest > 0; tries++) {
      const before = prompts;
      await new Promise((resolve) => setTimeout(resolve, 200));
      atRest = prompts - before;
    }
    return { report, prompts: during, atRest };
  }, files);
  expect(report.steps).toBe(40);
  // Firefox looks for finished work whenever something is submitted, and otherwise only ten times a second.
  expect(prompts).toBeGreaterThan(0);
  expect(atRest).toBe(0);
});

test('a streamed scene, which the browser and the GPU unpack, looks as it does when it is read whole', async ({
  visit,
}) => {
  const count = 300;
  const sog = await unbundledSog('site/0_0', randomSplats({ count, seed: 3, shDegree: 1 }), 1);
  const tree = { bound: { min: [-2, -2, -2], max: [2, 2, 2] }, lods: { 0: { file: 0, offset: 0, count } } };
  const list = new Blob([JSON.stringify({ filenames: ['0_0/meta.json'], tree })]);
  const files = await Promise.all(
    [{ path: 'site/lod-meta.json', blob: list }, ...sog].map(async ({ path, blob }) => ({
      path,
      bytes: [...new Uint8Array(await blob.arrayBuffer())],
    })),
  );
  const page = await visit('/headless.html');
  const isStreamed = (): Promise<unknown> => page.evaluate(() => tessera.nodes()[0].info.isStreamed);
  await page.evaluate(
    async (given, view) => {
      await tessera.open(given.map(({ path, bytes }) => ({ path, blob: new Blob([new Uint8Array(bytes)]) })));
      tessera.setCamera(view);
    },
    files,
    VIEW,
  );
  const streamed = await rendered(page);
  expect(await isStreamed()).toBe(true);
  await page.evaluate(() => tessera.selectSplats({ shape: 'all' }));
  expect(await isStreamed()).toBeUndefined();
  expect(streamed.data.filter((value, at) => at % 4 < 3 && value > 50).length).toBeGreaterThan(500);
  expect(psnr(streamed.data, (await rendered(page)).data)).toBeGreaterThan(55);
});
