import type { Page } from '@playwright/test';
import { MESH_FORMATS, SPLAT_FORMATS } from '../src/ops/export-formats.ts';
import { texturedFile } from './jobs/files.ts';
import { expect, test } from './page/fixtures.ts';
import { hideCanvases } from './page/no-viewport.ts';
import { ballFile } from './page/scene-files.ts';

/** Runs in the page and in each worker, before the app. It takes away what Chrome has and Safari 26.0 lacks. */
function becomeSafari() {
  const lacking = {
    '': [
      'requestIdleCallback',
      'scheduler',
      'showSaveFilePicker',
      'showOpenFilePicker',
      'ImageDecoder',
      'Temporal',
      'DisposableStack',
      'AsyncDisposableStack',
      'ReadableStreamBYOBReader',
      'ReadableByteStreamController',
    ],
    ReadableStream: ['from'],
    'ReadableStream.prototype': [Symbol.asyncIterator, 'values'],
    'Map.prototype': ['getOrInsert', 'getOrInsertComputed'],
    'WeakMap.prototype': ['getOrInsert', 'getOrInsertComputed'],
    Math: ['sumPrecise'],
  };
  for (const [path, names] of Object.entries(lacking)) {
    const owner = path.split('.').reduce((outer, name) => (name ? outer[name] : outer), globalThis);
    for (const name of names) Reflect.deleteProperty(owner, name);
  }
  const getReader = Reflect.get(ReadableStream.prototype, 'getReader');
  ReadableStream.prototype.getReader = function (options) {
    if (options?.mode === 'byob') throw new TypeError('There are no byte streams.');
    return getReader.call(this);
  };
}

/** Workers get no init scripts, so the code goes in front of their own. Returns the workers that it has reached. */
async function reloadAsSafari(page: Page, url = page.url()): Promise<string[]> {
  const reached: string[] = [];
  await page.addInitScript(becomeSafari);
  await page.context().route(/worker[^/]*\.js$/, async (route) => {
    const response = await route.fetch();
    reached.push(route.request().url());
    await route.fulfill({ response, body: `(${becomeSafari.toString()})();${await response.text()}` });
  });
  await page.goto('about:blank');
  await page.goto(url);
  await page.evaluate(() => tessera.idle());
  return reached;
}

const contents = async (app) =>
  (await app.nodes()).map(({ info }) => info.splats + info.triangles).toSorted((a, b) => a - b);

test('without what Safari lacks, such as stream iteration, a scene is saved, shared and exported', async ({
  visit,
}) => {
  const app = await visit({ before: hideCanvases });
  const { page } = app;
  const reached = await reloadAsSafari(page);
  const workers = new Set<string>();
  page.on('worker', (worker) => workers.add(worker.url()));
  await app.drop(ballFile(), await texturedFile(32));
  const [ball, mesh] = [await app.node('ball.ply'), await app.node('sheets.glb')];
  await page.evaluate(() => tessera.cropSplats({ shape: 'sphere', center: [0, 1000, 0], radius: 1000 }));
  await app.idle();
  const expected = [200, 4096];
  expect(await contents(app)).toEqual(expected);

  await test.step('autosave', async () => {
    await page.reload();
    await app.idle();
    expect(await contents(app)).toEqual(expected);
  });

  await test.step('links', async () => {
    for (const viewOnly of [false, true]) {
      const { link } = await page.evaluate((options) => tessera.share(options), { viewOnly });
      const guest = await visit({ before: hideCanvases });
      await reloadAsSafari(guest.page, link);
      expect(await contents(guest)).toEqual(expected);
      await guest.page.close();
    }
  });

  await test.step('exports open again', async () => {
    for (const [{ id, info }, formats] of [
      [await app.node(ball.name), SPLAT_FORMATS],
      [mesh, [...MESH_FORMATS, 'gltf']],
    ] as const) {
      for (const format of formats) {
        const reopened = await page.evaluate(
          async ([node, as]) => {
            const [copy] = await tessera.open([await tessera.export(node, as)]);
            const found = tessera.nodes().find((each) => each.id === copy).info;
            tessera.undo();
            return found;
          },
          [id, format],
        );
        expect(reopened, format).toMatchObject({ splats: info.splats, triangles: info.triangles });
      }
    }
  });

  await test.step('a project file and a site', async () => {
    const siteBytes = await page.evaluate(async () => {
      const [project, site] = [await tessera.saveProject(), await tessera.saveSite()];
      await tessera.newScene();
      await tessera.open([project]);
      await tessera.idle();
      return site.size;
    });
    expect(siteBytes).toBeGreaterThan(1e6);
    expect(await contents(app)).toEqual(expected);
  });

  await expect(page.getByRole('alert')).toHaveCount(0);
  expect(workers.size).toBeGreaterThan(1);
  expect(reached).toEqual(expect.arrayContaining([...workers]));
});
