import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from './page/fixtures.ts';
import { hideCanvases } from './page/no-viewport.ts';
import { changedPixels } from './page/pixels.ts';
import { ballFile, boxObj, cubeFile, write } from './page/scene-files.ts';

test('the empty page is light, invites a drop, and opens a sample', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  await expect(page.getByRole('heading', { name: 'Drop splats' })).toBeVisible();
  await expect(app.canvas).toBeVisible();
  for (const name of ['Undo', 'Redo', 'Remesh', 'Share']) await expect(app.button(name)).toBeDisabled();
  const urls = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  const scripts = await Promise.all(
    urls.filter((url) => url.endsWith('.js')).map(async (url) => (await page.request.get(url)).body()),
  );
  const gzippedBytes = scripts.reduce((sum, script) => sum + gzipSync(script).length, 0);
  expect(gzippedBytes).toBeGreaterThan(50_000);
  expect(gzippedBytes).toBeLessThan(500_000);

  await page.getByRole('group', { name: 'Samples' }).getByRole('button').last().click();
  await app.idle();
  await expect(app.row().first()).toBeVisible();
  await expect(page.getByRole('alert')).toHaveCount(0);
  await app.button('New').click();
  await expect(page.getByRole('heading', { name: 'Drop splats' })).toBeVisible();
});

test('files come by folder, by script and by the file input, and a bad one changes nothing', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  write('kit/parts/paint.mtl', 'newmtl paint\nKd 1 0 0\n');
  const crate = write('kit/parts/crate.obj', `mtllib paint.mtl\nusemtl paint\n${boxObj([0, 0, 0], [1, 1, 1])}`);
  await app.drop(dirname(dirname(crate)));
  const { assets } = await page.evaluate(() => window.tessera.document());
  expect(Object.values(assets).map(({ files }) => Object.keys(files).length)).toEqual([2]);

  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], '<b>made.obj'));
      return transfer;
    },
    boxObj([2, 0, 0], [3, 1, 1]),
  );
  await page.getByRole('banner').dispatchEvent('drop', { dataTransfer });
  await app.idle();
  await page.locator('input[type=file]').setInputFiles(cubeFile());
  await app.idle();
  await expect(app.row()).toHaveText(['crate.obj', '<b>made.obj', 'cube.obj']);

  const [nodes, picture] = [await app.nodes(), await app.picture()];
  await app.drop(write('cut.ply', readFileSync(ballFile()).subarray(0, 2000)));
  await expect(page.getByRole('alert')).toHaveText(/^cut\.ply: it is cut off/);
  expect(await app.nodes()).toEqual(nodes);
  expect(changedPixels(await app.picture(), picture)).toBe(0);
  await app.button('Dismiss').click();
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('an address opens, the inspector leads with its actions, and the palette finds the rest', async ({ visit }) => {
  const app = await visit({ viewport: { width: 1280, height: 800 }, before: hideCanvases });
  const { page } = app;
  await page.route('**/crate.obj', (route) => route.fulfill({ body: boxObj([0, 0, 0], [1, 1, 1]) }));
  await app.type('Address of a file', new URL('crate.obj', page.url()).href);
  await expect(page.getByRole('textbox', { name: 'Roughness' })).toBeInViewport();
  await app.button('Compare objects').click();
  await expect(page.getByRole('tabpanel', { name: 'Compare' })).toBeVisible();

  // Most of these letters are shortcuts, and some are typed before the palette is there.
  await app.command('duplicate');
  await expect(app.row()).toHaveCount(2);
  expect(await app.nodes()).toMatchObject(Array(2).fill({ visible: true }));
  await app.command('bvh');
  await expect(page.getByRole('combobox', { name: 'Tree quality' })).toBeInViewport();
  await app.command('export');
  await expect(page.getByRole('dialog', { name: 'Export' })).toBeVisible();
  await page.keyboard.press('Escape');

  await app.button('Find an action').click();
  await page.keyboard.type('floaters');
  await expect(page.getByRole('option', { name: 'Clean up splats Select splats' })).toBeDisabled();
  await page.keyboard.press('Escape');
  await expect(app.button('Find an action')).toBeFocused();
});

test('the tree works by keyboard, and every edit undoes and redoes', async ({ visit }) => {
  const app = await visit();
  const { keyboard } = app.page;
  await app.drop(cubeFile('a.obj'), cubeFile('b.obj'), cubeFile('c.obj'));
  const first = await app.nodes();
  await app.page.getByRole('tree').focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'F2']) await keyboard.press(key);
  await keyboard.type('left wheel');
  for (const key of ['Enter', 'F2', 'x', 'Escape', 'Space', 'Home', 'Delete']) await keyboard.press(key);
  await expect(app.row()).toHaveText(['left wheel', 'c.obj']);
  await expect(app.row('left wheel')).toHaveAttribute('aria-selected', 'true');
  const last = await app.nodes();
  expect(last.map((node) => node.visible)).toEqual([false, true]);

  for (let step = 0; step < 3; step++) await keyboard.press('ControlOrMeta+z');
  expect(await app.nodes()).toEqual(first);
  for (let step = 0; step < 3; step++) await keyboard.press('ControlOrMeta+Shift+z');
  expect(await app.nodes()).toEqual(last);
  await expect(app.button('Redo')).toBeDisabled();
});

test('the inspector places an object, and the top bar exports it', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  await app.dropAndKeepSelected(cubeFile());
  await app.type('Position X', '0.123456789');
  await app.type('Position Y', '2');
  await app.type('Rotation Y', '270');
  await app.type('Scale Z', '0');
  await expect(page.getByRole('textbox', { name: 'Rotation Y' })).toHaveValue('270');
  await expect(page.getByRole('textbox', { name: 'Scale Z' })).toHaveValue('1');
  await page.getByRole('switch', { name: 'Wireframe' }).check();
  expect(await app.node('cube.obj')).toMatchObject({
    position: [0.123456789, 2, 0],
    scale: [1, 1, 1],
    wireframe: true,
  });
  await app.button('Undo').click();
  await app.button('Undo').click();
  await expect(page.getByRole('textbox', { name: 'Rotation Y' })).toHaveValue('0');
  await expect(page.getByRole('textbox', { name: 'Position Y' })).toHaveValue('2');

  await app.type('Scale X', '-2');
  await app.button('Unlock proportions').click();
  await app.type('Scale Y', '3');
  expect((await app.node('cube.obj')).scale).toEqual([-2, 3, 2]);

  await app.button('Export').click();
  const size = (axis: string) => page.getByRole('textbox', { name: `Size, mm ${axis}` });
  await expect(size('Z')).not.toHaveValue('0');
  const proportion = Number(await size('X').inputValue()) / Number(await size('Z').inputValue());
  await app.type('Size, mm Z', '60');
  await expect(size('X')).toHaveValue(String(60 * proportion));
  const path = await app.download('Download STL');
  expect(path).toMatch(/\bcube\.stl$/);
  const stl = readFileSync(path);
  expect(stl.length).toBe(84 + 12 * 50);
  const heights = Array.from({ length: 12 }, (_, facet) => stl.readFloatLE(84 + 50 * facet + 20));
  expect(Math.max(...heights) - Math.min(...heights)).toBeCloseTo(60, 3);
});

test('view settings change the picture, a slider’s drag is one step, and Stats tells the cost', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  await app.drop(ballFile());
  const plain = await app.picture();
  const track = page.locator('.tp-lblv', { hasText: 'Splat scale' }).locator('.tp-sldv_t');
  await track.scrollIntoViewIfNeeded();
  const slider = await track.boundingBox();
  await app.drag([slider.x + slider.width / 2, slider.y + 5], [-0.4 * slider.width, 0]);
  await app.button('Degree 1').click();
  expect(await page.evaluate(() => window.tessera.settings())).toMatchObject({
    splatScale: expect.closeTo(0.2, 1),
    maxShDegree: 1,
  });
  expect(changedPixels(await app.picture(), plain, 20)).toBeGreaterThan(5000);
  await app.button('Undo').click();
  await app.button('Undo').click();
  expect(changedPixels(await app.picture(), plain)).toBe(0);

  await app.openDiagnostics();
  await page.getByRole('combobox', { name: 'Tile heat map' }).selectOption({ label: 'Splats listed' });
  expect(changedPixels(await app.picture(), plain, 20)).toBeGreaterThan(5000);
  await expect(page.getByRole('figure', { name: 'Splats listed' })).toHaveText(/0[1-9]\d*$/);

  await page.getByRole('tab', { name: 'Stats' }).click();
  await expect(
    page.getByRole('table', { name: 'Memory by owner' }).getByRole('row', { name: /^splats [\d.]+ .?B/ }),
  ).toBeVisible();
  await expect(
    page.getByRole('table', { name: 'Time per pass' }).getByRole('row', { name: /blend [\d.]+ ms/ }),
  ).toBeVisible();
});

test('a job shows its progress and can be cancelled', async ({ visit }) => {
  const app = await visit();
  await app.page.route('**/slow.obj', () => undefined);
  await app.page.goto('/?load=slow.obj');
  await expect(app.page.getByRole('progressbar', { name: 'slow.obj' })).toBeVisible();
  await app.button('Cancel').click();
  await app.idle();
  await expect(app.page.getByRole('progressbar').or(app.page.getByRole('alert')).or(app.row())).toHaveCount(0);
});

test('the theme follows the system until it is toggled, and reaches the viewport', async ({ visit }) => {
  const app = await visit({ colorScheme: 'light' });
  const corner = async () => (await app.picture()).data[0];
  await app.drop(cubeFile());
  expect(await corner()).toBeGreaterThan(200);
  await app.page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(corner).toBeLessThan(50);
  await app.button('Light theme').click();
  await app.page.reload();
  await expect(app.row('cube.obj')).toBeVisible();
  expect(await corner()).toBeGreaterThan(200);
});

test('a tab that is left takes its panel with it at once, not a frame later', async ({ visit }) => {
  const { page } = await visit();
  for (const [from, to] of [
    ['Spectrum', 'Stats'],
    ['Cameras', 'History'],
  ]) {
    await page.getByRole('tab', { name: from }).click();
    const left = await page.getByRole('tabpanel', { name: from }).elementHandle();
    const stays = await page.getByRole('tab', { name: to }).evaluate(async (tab: HTMLElement, panel) => {
      tab.click();
      // React answers a click in a microtask.
      await Promise.resolve();
      return panel.isConnected;
    }, left);
    expect(stays, from).toBe(false);
    await expect(page.getByRole('tabpanel', { name: to })).toBeVisible();
  }
});

test('a closed panel gives its room to the viewport, and reopens as it was', async ({ visit }) => {
  const app = await visit();
  const { width } = await app.canvas.boundingBox();
  const widthNow = async () => Math.round((await app.canvas.boundingBox()).width);
  for (const name of ['hide the object list', 'hide the inspector']) await app.button(name).click();
  await expect.poll(widthNow).toBeGreaterThan(app.page.viewportSize().width - 5);
  for (const name of ['hide the object list', 'hide the inspector']) await app.button(name).click();
  await expect.poll(widthNow).toBe(Math.round(width));

  // As a phone is turned.
  const wide = app.page.viewportSize();
  await app.page.setViewportSize({ width: wide.height, height: wide.width });
  await expect.poll(widthNow).toBe(wide.height);
  await app.page.setViewportSize(wide);
  await expect.poll(widthNow).toBe(Math.round(width));
});

test('at an insecure address, the page says why it cannot start', async ({ visit, baseURL }) => {
  const { page } = await visit();
  // The test answers for this name from its own server. To the browser it is plain HTTP on some other machine.
  await page.route('http://tessera.test/**', async (route) => {
    const url = new URL(new URL(route.request().url()).pathname, baseURL).href;
    await route.fulfill({ response: await page.request.get(url) });
  });
  await page.goto('http://tessera.test/');
  await expect(page.getByRole('alert')).toContainText('needs a secure address');
  await expect(page.getByRole('list')).toContainText('localhost');
});

const CAUSES = [
  ['has no WebGPU', 'Chrome or Edge', () => delete Navigator.prototype.gpu],
  ['found no graphics card', 'chrome://gpu', () => (GPU.prototype.requestAdapter = async () => null)],
  [
    'could not be started',
    'graphics driver',
    () => (GPUAdapter.prototype.requestDevice = () => Promise.reject(new Error('busy'))),
  ],
] as const;

for (const [cause, advice, before] of CAUSES) {
  test(`without WebGPU, the page says why and what to do: ${cause}`, async ({ visit }) => {
    const { page } = await visit({ before });
    await expect(page.getByRole('alert').getByRole('heading')).toContainText(cause);
    await expect(page.getByRole('list')).toContainText(advice);
  });
}

test('the editor does not start before its styles have come, since it reads its colours from them', async ({
  page,
}) => {
  await page.route('**/*.css', (route) =>
    new Promise((resolve) => setTimeout(resolve, 1500)).then(() => route.continue()),
  );
  await page.addInitScript(() => {
    const set = () =>
      (window.colourAtStart = getComputedStyle(document.documentElement).getPropertyValue('--surface-sunken'));
    Object.defineProperty(window, 'tessera', { set });
  });
  await page.goto('/');
  expect(await page.evaluate(() => window.colourAtStart)).toMatch(/^#/);
});
