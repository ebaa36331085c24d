import * as bounds from '../src/geometry/maths/bounds.ts';
import * as vec3 from '../src/geometry/maths/vec3.ts';
import { moved } from '../src/controls/screen.ts';
import { expect, test } from './page/fixtures.ts';
import { changedPixels, middlePatch } from './page/pixels.ts';
import { ballFile, boxObj, cubeFile, write } from './page/scene-files.ts';

const FRONT = { position: [0, 0, 8], target: [0, 0, 0] };
const near = (values, digits = 3) => values.map((value) => expect.closeTo(value, digits));
const armOf = ({ position, target }) => vec3.subtract(position, target);

test('the engine’s colours reach the screen unchanged, at any pixel ratio and on a new device', async ({ visit }) => {
  const app = await visit({ eagerBvh: true });
  const { page } = app;
  await app.drop(ballFile(), write('slab.obj', boxObj([-1, -0.3, -1], [1, -0.2, 1])));
  await app.hideGround();
  const shown = await app.picture();
  const { width, height } = shown;
  const data = await page.evaluate(
    async (options) => Array.from((await window.tessera.render({ camera: 'viewport', ...options })).pixels),
    { width, height, background: Array.from(shown.data.subarray(0, 3), (byte) => byte / 255) },
  );
  expect(new Set(middlePatch(shown, 120)).size).toBeGreaterThan(50);
  expect(changedPixels(shown, { width, height, data })).toBe(0);

  await page.evaluate(() => window.gpuSpy.devices[0].destroy());
  await page.waitForFunction(() => window.gpuSpy.devices.length === 2);
  // Only a new frame shows that the canvas still works.
  await app.row('ball.ply').click();
  expect(changedPixels(await app.picture(), shown)).toBeGreaterThan(500);
  await page.keyboard.press('Escape');
  expect(changedPixels(await app.picture(), shown)).toBe(0);

  const session = await page.context().newCDPSession(page);
  await session.send('Emulation.setDeviceMetricsOverride', {
    ...page.viewportSize(),
    deviceScaleFactor: 1.5,
    mobile: false,
  });
  // Unlike a real screen, an emulated one makes Chrome look at its media queries again only when another changes too.
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await expect(app.canvas).toHaveJSProperty('width', Math.round(1.5 * width));
  await page.mouse.click(...(await app.pointOf([0.9, -0.2, 0.9])));
  await expect(app.row('slab.obj')).toHaveAttribute('aria-selected', 'true');
});

test('the scene hides the grid, an idle scene draws nothing, and hovering draws only overlays', async ({ visit }) => {
  const app = await visit();
  const { page } = app;
  await app.drop(cubeFile());
  await app.setCamera({ position: [0.5, 9, 3], target: [0, 0, 0] });
  const gridded = await app.picture();
  await app.hideGround();
  const bare = await app.picture();
  expect(changedPixels(gridded, bare)).toBeGreaterThan(5000);
  expect(middlePatch(gridded, 50)).toEqual(middlePatch(bare, 50));

  await app.openDiagnostics();
  await page.getByRole('switch', { name: 'Show boxes' }).check();
  const root = await app.picture();
  expect(changedPixels(root, bare)).toBeGreaterThan(200);
  await page.getByRole('switch', { name: 'Show boxes' }).uncheck();

  await app.row('cube.obj').click();
  const resting = await app.picture();
  const work = () =>
    page.evaluate(() => ({ frames: window.tessera.stats().count, submissions: window.gpuSpy.submissions }));
  const before = await work();
  const centre = await app.centreOf('cube.obj');
  await page.mouse.move(...moved(centre, [-1, -1], 100), { steps: 5 });
  await page.waitForTimeout(500);
  expect(await work()).toEqual(before);

  await page.mouse.move(...centre);
  expect(changedPixels(await app.picture(), resting)).toBeGreaterThan(50);
  expect((await work()).frames).toBe(before.frames);
});

test('the mouse orbits, pans, zooms, flies, focuses and frames', async ({ visit }) => {
  const app = await visit();
  const { mouse, keyboard } = app.page;
  await app.drop(cubeFile());
  await app.setCamera(FRONT);
  const centre = await app.centreOf('cube.obj');

  await app.drag(centre, [40, 0]);
  expect((await app.camera()).position[0]).toBeLessThan(-1);
  await expect(app.row('cube.obj')).toHaveAttribute('aria-selected', 'false');
  await app.button('Look from the front').click();
  expect((await app.camera()).position).toEqual(near(FRONT.position));

  await app.drag(centre, [30, -20], 'middle');
  const panned = await app.centreOf('cube.obj');
  expect(panned).toEqual(near([centre[0] + 30, centre[1] - 20], 0));
  await mouse.wheel(0, -120);
  await expect.poll(async () => vec3.length(armOf(await app.camera()))).toBeLessThan(7);
  expect(await app.centreOf('cube.obj')).toEqual(near(panned, 0));

  await app.setCamera(FRONT);
  await mouse.down({ button: 'right' });
  await keyboard.down('e');
  await expect.poll(async () => (await app.camera()).position[1]).toBeGreaterThan(0.1);
  await keyboard.up('e');
  await mouse.up({ button: 'right' });
  expect(armOf(await app.camera())).toEqual(near([0, 0, 8]));
  await expect(app.button('Rotate')).toHaveAttribute('aria-pressed', 'false');

  await app.setCamera(FRONT);
  await app.idle();
  await mouse.dblclick(...(await app.pointOf([0.7, -0.6, 1])));
  await app.idle();
  expect((await app.camera()).target).toEqual(near([0.7, -0.6, 1], 1));
  await keyboard.press('f');
  expect((await app.camera()).target).toEqual(near([0, 0, 0]));
});

test('the gizmo turns and scales', async ({ visit }) => {
  const app = await visit();
  await app.drop(write('plank.obj', boxObj([1, 0, 0], [5, 1, 1])));
  await app.setCamera({ position: [3, 0.5, 12], target: [3, 0.5, 0.5] });
  await app.row('plank.obj').click();
  const centre = await app.centreOf('plank.obj');
  const box = async () => (await app.node('plank.obj')).bounds;

  await app.page.keyboard.press('r');
  await app.drag(moved(centre, [1, 0], 80), [-40, 0]);
  expect(bounds.size(await box())).toEqual(near([2, 1, 1], 1));
  await app.page.keyboard.press('e');
  await app.drag(moved(centre, [1, 1], 50), [0, -100]);
  expect(bounds.size(await box())).toEqual(near([1, 2, 1], 1));
  expect(bounds.center(await box())).toEqual(near([3, 0.5, 0.5]));
});

test('on a phone, a tap selects; in a view-only link, fingers orbit, pinch and pan, and a tap opens a note', async ({
  visit,
}) => {
  const app = await visit({ viewport: { width: 390, height: 500 }, hasTouch: true });
  const { page } = app;
  await app.drop(cubeFile());
  await app.setCamera(FRONT);
  await expect(app.button('Share')).toBeInViewport({ ratio: 1 });
  await page.touchscreen.tap(...(await app.centreOf('cube.obj')));
  await app.button('hide the inspector').tap();
  await expect(page.getByRole('heading', { name: 'cube.obj' })).toBeInViewport();
  expect((await app.canvas.boundingBox()).width).toBe(390);

  const text = 'The hinge sits here, and it needs a wider bore than the drawing gives.';
  const { link } = await page.evaluate((given) => {
    window.tessera.addNote({ node: window.tessera.nodes()[0].id, point: [1, 1, 1] }, given);
    return window.tessera.share();
  }, text);
  await page.goto('about:blank');
  await page.goto(`${link}&view`);
  await app.idle();
  const [x, y] = await app.centreOf('cube.obj');
  const session = await page.context().newCDPSession(page);
  const gesture = async (from: number[], to: number[]) => {
    await app.setCamera(FRONT);
    for (const [type, offsets] of [
      ['touchStart', from],
      ['touchMove', to],
      ['touchEnd', []],
    ] as const) {
      await session.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: offsets.map((offset, id) => ({ x: x + offset, y, id })),
      });
    }
    await app.idle();
  };

  await gesture([-40, 40], [-80, 80]);
  expect(armOf(await app.camera())).toEqual(near([0, 0, 4], 1));
  await gesture([0], [60]);
  expect((await app.camera()).position[0]).toBeLessThan(-1);
  await gesture([-40, 40], [10, 90]);
  expect(await app.centreOf('cube.obj')).toEqual(near([x + 50, y], 0));
  expect(armOf(await app.camera())).toEqual(near([0, 0, 8], 1));

  await page.touchscreen.tap(...(await app.pointOf([1, 1, 1])));
  await expect(page.getByRole('note')).toHaveText(text);
  await expect(page.getByRole('note')).toBeInViewport({ ratio: 1 });
  await page.touchscreen.tap(20, 120);
  await expect(page.getByRole('note')).toBeHidden();
});
