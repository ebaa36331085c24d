import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { PNG } from 'pngjs';
import * as vec3 from '../src/geometry/maths/vec3.ts';
import { codeAt } from './manual/pages.ts';
import { COARSE, expect, test } from './page/fixtures.ts';
import { middlePatch } from './page/pixels.ts';
import { yardPly } from './page/scene-files.ts';
import { Workbench } from './page/workbench.ts';
import { builtApp, staticHost } from './static-host.ts';

test.use(COARSE);
test.describe.configure({ mode: 'serial' });

const START = { position: [0, 1.6, 4], target: [0, 1, 0], fieldOfViewDegrees: 50 };
const ABOVE = { position: [3, 6, 6], target: [0, 0, 0], fieldOfViewDegrees: 50 };
const AT_WALL = { position: [-1, 1.5, 2], target: [0, 1, 0], fieldOfViewDegrees: 40 };
const NOTE = 'Built in 1890 (see https://example.com/wall?a=1). <b>Not bold</b> javascript:alert(1)';
const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

/** A published link, and an editable one to the same yard: a floor of 10 by 10, with a wall across it at z = 0. */
let [published, editable] = ['', ''];

test.beforeAll(async ({ browser }) => {
  const page = await browser.newPage();
  await page.goto('/headless.html');
  [published, editable] = await page.evaluate(
    async ({ bytes, START, ABOVE, AT_WALL, NOTE }) => {
      await window.tesseraReady;
      await tessera.open([new File([Uint8Array.from(bytes)], 'yard.ply')], { keepCoordinates: true });
      tessera.setCamera(ABOVE);
      tessera.saveView('From above');
      tessera.setNote(tessera.addNote({ point: [0, 1, 0] }, NOTE), { title: 'The <i>wall</i>', camera: AT_WALL });
      tessera.addMeasurement([{ point: [-1, 0, 1] }, { point: [1.5, 0, 1] }]);
      const limits = { farthest: 12, lowestDegrees: 5 };
      tessera.setPresentation({ title: 'A yard', description: 'With a wall.', start: START, eyeHeight: 1.6, limits });
      const { link } = await tessera.share({ viewOnly: true });
      tessera.setPresentation({ measurements: false, navigation: 'walk' });
      return [link, (await tessera.share()).link];
    },
    { bytes: [...yardPly()], START, ABOVE, AT_WALL, NOTE },
  );
  await page.close();
});

const viewerIn = (page: Page) => page.locator('tessera-viewer');
const named = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

/** Unlike `visit`, it leaves `window.tessera` unused. */
const bare = test.extend<{ blank: () => Promise<Page> }>({
  async blank({ browser }, provide) {
    const [pages, errors]: [Page[], string[]] = [[], []];
    await provide(async () => {
      pages.push(await (await browser.newContext({ viewport: { width: 800, height: 450 } })).newPage());
      return pages.at(-1).on('pageerror', (error) => errors.push(error.message));
    });
    for (const page of pages) await page.context().close();
    expect(errors).toEqual([]);
  },
});

bare(
  'a poster comes first, 150 kB of code make the splats sharp, and the tour and the limits hold',
  async ({ blank }) => {
    const page = await blank();
    const code: Promise<number>[] = [];
    page.context().on('response', (response) => {
      if (/\.(js|css|wasm)$/.test(response.url())) code.push(response.body().then((body) => gzipSync(body).length));
    });
    await page.addInitScript(() => {
      window.states = [];
      document.addEventListener('statechange', ({ target }) => window.states.push(target.state), true);
    });
    const holdBack = async (pattern: string) => {
      let release: () => void;
      const released = new Promise<void>((resolve) => (release = resolve));
      await page.route(pattern, (route) => released.then(() => route.continue()));
      return release;
    };
    const [sendScripts, sendFiles] = [await holdBack('**/*.js'), await holdBack('**/blobs/*')];
    await page.goto(published, { waitUntil: 'commit' });
    await expect(page.locator('img[slot=poster]')).toBeInViewport({ ratio: 1 });
    await expect(page.locator('img[slot=poster]')).not.toHaveJSProperty('naturalWidth', 0);
    sendScripts();
    await expect(page.getByRole('heading', { name: 'A yard' })).toBeVisible();
    await expect(page.getByRole('progressbar')).toHaveAttribute('aria-valuenow', '0');
    await expect(viewerIn(page)).toHaveAttribute('state', 'loading');
    sendFiles();
    await expect(viewerIn(page)).toHaveAttribute('state', 'sharp');
    await expect(page.getByRole('progressbar')).toBeHidden();
    await expect(page.locator('img[slot=poster]')).toBeHidden();
    await expect(page.getByText('2.5', { exact: true })).toBeVisible();
    expect((await page.evaluate(() => window.states)).slice(0, 3)).toEqual(['loading', 'coarse', 'sharp']);
    const [red, green] = middlePatch(
      PNG.sync.read(await page.screenshot({ clip: { x: 450, y: 170, width: 60, height: 60 } })),
    );
    expect(red).toBeGreaterThan(green + 100);
    const codeBytes = (await Promise.all(code)).reduce((sum, bytes) => sum + bytes);
    expect(codeBytes).toBeGreaterThan(50_000);
    expect(codeBytes).toBeLessThan(150_000);

    const app = new Workbench(page);
    const cameraAfter = async (action: Promise<unknown>) => action.then(app.idle).then(app.camera);
    expect(await app.camera()).toEqual(START);
    expect(await page.evaluate(() => tessera.nodes().length)).toBe(1);

    await test.step('the tour', async () => {
      expect(await cameraAfter(named(page, 'Next').click())).toEqual(ABOVE);
      expect(await cameraAfter(named(page, 'Next').click())).toEqual(AT_WALL);
      const note = page.getByRole('note');
      await expect(note.getByRole('heading')).toHaveText('The <i>wall</i>');
      await expect(note.getByRole('paragraph')).toHaveText(NOTE);
      await expect(note.getByRole('link')).toHaveAttribute('href', 'https://example.com/wall?a=1');
      expect(await cameraAfter(named(page, 'Previous').click())).toEqual(ABOVE);
      expect(await cameraAfter(named(page, 'Back to the start').click())).toEqual(START);
      await named(page, 'Play').click();
      await expect(note).toBeVisible();
      await app.drag([100, 150], [10, 0]);
      await expect(named(page, 'Play')).toBeVisible();
    });

    await test.step('the limits', async () => {
      await app.drag([40, 350], [0, -200]);
      for (let notch = 0; notch < 6; notch++) await page.mouse.wheel(0, 400);
      const { position, target } = await cameraAfter(page.keyboard.press('ArrowLeft'));
      expect(vec3.distance(position, START.target)).toBeGreaterThan(10);
      expect(vec3.distance(position, START.target)).toBeLessThan(12.001);
      expect((position[1] - target[1]) / vec3.distance(position, target)).toBeCloseTo(Math.sin(Math.PI / 36));
    });

    await test.step('flying passes the wall, and walking stops at it', async () => {
      await named(page, 'Back to the start').click();
      await named(page, 'Fly').click();
      await app.idle();
      const holdUntil = async (key: string, depth: number) => {
        await page.keyboard.down(key);
        await expect.poll(async () => (await app.camera()).position[2], { intervals: [50] }).toBeLessThan(depth);
      };
      await holdUntil('w', -0.5);
      await page.keyboard.up('w');
      await cameraAfter(named(page, 'Back to the start').click());
      await cameraAfter(named(page, 'Walk').click());
      await holdUntil('ArrowUp', 1);
      await page.mouse.wheel(0, -2000);
      await page.mouse.wheel(0, -2000);
      const { position } = await cameraAfter(page.keyboard.up('ArrowUp'));
      expect(position[2]).toBeGreaterThan(0.25);
      expect(position[1]).toBeCloseTo(1.6, 0);
    });
  },
);

test('on a phone, a link that was never published finds its ground, and a tap walks there', async ({ visit }) => {
  const app = await visit({ url: `${editable}&view`, ...PHONE });
  const { page } = app;
  await expect(viewerIn(page)).toHaveAttribute('state', 'sharp');
  await expect(named(page, 'Walk')).toHaveAttribute('aria-pressed', 'true');
  await expect(page.getByText('2.5', { exact: true })).toHaveCount(0);
  for (const name of ['Previous', 'Play', 'Orbit', 'Back to the start'])
    await expect(named(page, name)).toBeInViewport({ ratio: 1 });
  expect((await app.camera()).fieldOfViewDegrees).toBeGreaterThan(75);

  await page.touchscreen.tap(...(await app.pointOf([0.8, 0, 1])));
  await app.idle();
  expect(vec3.distance((await app.camera()).position, [0.8, 1.6, 1])).toBeLessThan(0.6);
  await named(page, 'Back to the start').tap();
  await app.idle();
  await app.button('Note 2').tap();
  await expect(page.getByRole('note')).toBeInViewport({ ratio: 1 });
  await named(page, 'About this scene').tap();
  await expect(page.getByText('With a wall.')).toBeVisible();
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
});

bare('without WebGPU the tour shows as stills', async ({ blank }) => {
  const page = await blank();
  await page.addInitScript('delete Navigator.prototype.gpu');
  await page.goto(published);
  await expect(viewerIn(page)).toHaveAttribute('state', 'stills');
  await expect(named(page, 'Walk')).toHaveCount(0);
  const pictures = new Set<string>();
  for (const [button, name] of [
    ['Next', 'From above'],
    ['Next', 'The <i>wall</i>'],
    ['Back to the start', 'A yard'],
  ]) {
    await named(page, button).click();
    await expect(page.getByRole('img', { name })).toBeVisible();
    pictures.add(await page.getByRole('img', { name }).evaluate((canvas) => canvas.toDataURL()));
  }
  expect(pictures.size).toBe(3);

  await page.goto(`${editable}&view`);
  await expect(viewerIn(page)).toHaveAttribute('state', 'stills');
  await expect(page.getByText('It needs a browser with WebGPU')).toBeVisible();
});

bare(
  'in another site, the element fits its box and leaves scrolling to the page until it is clicked',
  async ({ blank }) => {
    const host = await staticHost({
      ...builtApp(),
      'site.css': 'body { height: 300vh; margin: 0 } div { width: 300px; height: 220px; margin: 100px }',
      'site.html': `<link rel="stylesheet" href="site.css"><div>${codeAt('docs/reference/viewer.md#the-element', 'html').replace('garden/', published)}</div>`,
    });
    const page = await blank();
    await page.goto(`${host.url}site.html`);
    const viewer = viewerIn(page);
    await expect(viewer).toHaveAttribute('state', 'sharp');
    expect(await viewer.boundingBox()).toEqual({ x: 100, y: 100, width: 300, height: 220 });
    const afterWheel = async () => {
      await page.mouse.move(130, 200);
      await page.mouse.wheel(0, 20);
      return viewer.evaluate(async ({ runtime }) => {
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
        await runtime.jobs.idle();
        return runtime.session.getState().camera.position[2];
      });
    };
    expect(await afterWheel()).toBe(4);
    await expect.poll(() => page.evaluate(() => scrollY)).toBe(20);
    await page.mouse.click(130, 200);
    const zoomed = await afterWheel();
    expect(zoomed).toBeGreaterThan(4.05);
    await page.mouse.click(600, 200);
    expect(await afterWheel()).toBe(zoomed);
    await expect.poll(() => page.evaluate(() => scrollY)).toBe(40);

    for (const [src, cause] of [
      ['site.css', 'site.css is not a published scene'],
      ['./#scene=AAAA', 'damaged'],
    ]) {
      await viewer.evaluate((element, given) => (element.src = given), src);
      await expect(page.getByRole('alert')).toContainText(cause);
      await expect(viewer).toHaveAttribute('state', 'failed');
    }
    await host.expectNoViolations(page);
    await host.close();
  },
);
