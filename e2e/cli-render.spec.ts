import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { watchGpuErrors } from '../src/cli/browser/gpu-errors.ts';
import { findChrome } from '../src/cli/find-chrome.js';
import { boxObj, camerasJson, readPng, readTileCounts, SPLAT_OPACITY, SPLAT_SIGMA, splatPly } from './cli/files.ts';
import { test } from './cli/fixtures.ts';
import { runSample } from './manual/commands.ts';

/** The opacity of a round splat on the camera's axis, at a pixel that far from the picture's centre. */
function opacityAt(distancePx, focalPx, depth) {
  const variance = ((focalPx * SPLAT_SIGMA) / depth) ** 2 + 0.3;
  return SPLAT_OPACITY * Math.exp((-0.5 * distancePx ** 2) / variance);
}

const pixelsOf = ({ width, height }) =>
  Array.from({ length: width * height }, (_, i) => {
    const [x, y] = [i % width, Math.floor(i / width)];
    return { x, y, distancePx: Math.hypot(x + 0.5 - width / 2, y + 0.5 - height / 2) };
  });

test('draws several files from the chosen camera, at a size, on a background, with tile counts', async ({ cli }) => {
  await cli.write({
    'skull.ply': splatPly([1, 2, 3], [1, 0, 0]),
    'garden/far.ply': splatPly([1, 2, 7], [0, 1, 0]),
    'cameras.json': camerasJson([9, 9, 9], [1, 2, -1]),
  });
  const [{ stdout }] = await runSample(cli, 'docs/reference/cli.md#render', [
    ['1920x1080', '144x50 --mode raster --tile-counts t.npy'],
  ]);
  expect(stdout).toBe('');

  const picture = await readPng(cli.path('view.png'));
  expect(picture).toMatchObject({ width: 144, height: 50, hasAlpha: false });
  let [worst, blended] = [0, 0];
  for (const { x, y, distancePx } of pixelsOf(picture)) {
    // Twice the width at the same field of view is twice the focal length.
    const [near, far] = [4, 8].map((depth) => opacityAt(distancePx, 160, depth));
    const expected = [near, (1 - near) * far, 0.6 * (1 - near) * (1 - far)];
    worst = Math.max(worst, ...picture.at(x, y).map((byte, channel) => Math.abs(byte - 255 * expected[channel])));
    blended += [near, far].filter((opacity) => opacity >= 1 / 255).length;
  }
  // Rounding, and the splats' tails below 1/255, which are not drawn.
  expect(worst).toBeLessThan(2);
  const counts = await readTileCounts(cli.path('t.npy'));
  expect(counts).toMatchObject({ descr: '<i4', shape: '3, 4, 9' });
  expect(Math.abs(counts.blended / blended - 1)).toBeLessThan(0.01);
});

test('frames a mesh with its side files on black, and says which GPU it chose', async ({ cli }) => {
  await cli.write({
    'box.obj': boxObj([100, 200, 300], 'mtllib box.mtl\nusemtl red'),
    'box.mtl': 'newmtl red\nKd 1 0 0\n',
  });
  const { stderr } = await cli.succeeds('render box.mtl box.obj -o out.png --size 64x48', { TESSERA_GPU: '' });
  expect(stderr).toMatch(/^Using the (hardware|software) GPU \(.+\).*\n$/);
  const picture = await readPng(cli.path('out.png'));
  const [red, green] = picture.at(32, 24);
  expect(red).toBeGreaterThan(green + 50);
  const edge = pixelsOf(picture).filter(({ x, y }) => x % 63 === 0 || y % 47 === 0);
  expect(edge.filter(({ x, y }) => picture.at(x, y).some(Boolean))).toEqual([]);
});

test('refuses bad input before it looks for a browser', async ({ cli }) => {
  await cli.write({ 'a.obj': boxObj(), 'cameras.json': camerasJson([0, 0, 0]), 'bad.json': '[{"width": 1}]' });
  await mkdir(cli.path('folder.png'));
  const env = { CHROME_PATH: '/no/browser' };
  await cli.fails('render a.obj absent.ply -o out.png', 1, 'absent.ply: no such file', env);
  await cli.fails('render a.obj -o absent/out.png', 1, 'absent/out.png: cannot be written', env);
  await cli.fails('render a.obj -o folder.png', 1, 'it is a folder', env);
  await cli.fails('render a.obj -o out.png --tile-counts absent/t.npy', 1, 'absent/t.npy: cannot be written', env);
  await cli.fails('render a.obj -o out.png --camera absent.json', 1, 'absent.json: no such file', env);
  await cli.fails('render a.obj -o out.png --camera bad.json', 1, /bad\.json: \w/, env);
  await cli.fails('render a.obj -o out.png --camera cameras.json --view 1', 1, /cameras\.json: .*no view 1/, env);
});

test('a damaged file fails the whole picture, and an earlier one stays as it was', async ({ cli }) => {
  await cli.write({
    'a.obj': boxObj(),
    'in/cut.ply': splatPly([0, 0, 0], [1, 0, 0]).subarray(0, -9),
    'out.png': 'earlier',
  });
  await cli.fails('render a.obj in -o out.png --tile-counts t.npy', 1, /^tessera: in: cut\.ply: .*cut off/);
  expect(await readFile(cli.path('out.png'), 'utf8')).toBe('earlier');
});

test('exits with 3 when there is no browser', async ({ cli }) => {
  await cli.write({ 'a.obj': boxObj() });
  await cli.fails('render a.obj -o out.png', 3, '/no/browser: CHROME_PATH names no browser', {
    CHROME_PATH: '/no/browser',
  });
  await cli.fails('render a.obj -o out.png', 3, 'did not start', { CHROME_PATH: cli.path('a.obj'), TESSERA_GPU: '' });
  await cli.fails('bench', 3, 'CHROME_PATH', { CHROME_PATH: '/no/browser' });
});

test('exits with 3 when the browser has no WebGPU', async ({ cli }) => {
  test.skip(process.platform === 'win32', 'the stand-in browser is a shell script');
  await cli.write({ 'a.obj': boxObj() });
  const script = `#!/bin/sh\nexec "$REAL_BROWSER" "$@" --disable-gpu --disable-software-rasterizer\n`;
  await writeFile(cli.path('browser'), script, { mode: 0o755 });
  await cli.fails('render a.obj -o out.png', 3, 'no WebGPU', {
    CHROME_PATH: cli.path('browser'),
    REAL_BROWSER: findChrome(),
  });
});

test("a WebGPU error on any of the page's devices is caught", async ({ page }) => {
  const requireNoGpuError = await watchGpuErrors(page);
  await page.goto('/headless.html');
  await page.evaluate('window.tesseraReady');
  await requireNoGpuError();
  await page.evaluate(async () => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    device.createBuffer({ label: 'without a use', size: 4, usage: 0 });
  });
  await expect(requireNoGpuError()).rejects.toThrow(/^WebGPU error: .*usage/i);
});
