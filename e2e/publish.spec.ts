import { readdir, readFile } from 'node:fs/promises';
import { mergeTests } from '@playwright/test';
import { unzipSync } from 'fflate';
import { psnr } from '../src/geometry/pictures/psnr.ts';
import { splatSheetPly } from '../src/workbench/test-files.ts';
import { boxObj, splatPly } from './cli/files.ts';
import { test as withCli } from './cli/fixtures.ts';
import { runSample } from './manual/commands.ts';
import { COARSE, expect, test as withPage } from './page/fixtures.ts';
import { hideCanvases } from './page/no-viewport.ts';
import { builtApp, staticHost } from './static-host.ts';

const test = mergeTests(withPage, withCli);

test.use(COARSE);

test('an author previews a scene, publishes it until a date, and updates the link in place', async ({ visit }) => {
  const app = await visit({ viewport: { width: 900, height: 700 } });
  const { page } = app;
  const writes = [];
  page.on('request', (request) => request.method() !== 'GET' && writes.push(request.url()));
  await page.evaluate(
    async (text) => {
      const [id] = await tessera.open([new File([text], 'box.obj')]);
      tessera.addNote({ node: id, point: [0, 0, 0] }, 'A corner');
      tessera.setPresentation({ eyeHeight: 1 });
    },
    boxObj([1, 2, 41]),
  );
  await app.button('Share').click();
  await app.button('View only').click();
  await page.getByRole('textbox', { name: 'Title' }).fill('First');
  await page.getByLabel('Expires after').fill('2999-01-31');
  await expect(page.getByLabel('What will be sent')).toContainText(/Size[\d.]+ kB/);

  await app.button('Preview').click();
  const preview = page.frameLocator('iframe[title=Preview]');
  await expect(preview.locator('tessera-viewer')).toHaveAttribute('state', 'sharp');
  await expect(preview.getByRole('heading', { level: 1 })).toHaveText('First');
  await page.getByRole('dialog', { name: 'What a visitor gets' }).getByRole('button', { name: 'Close' }).click();
  expect(writes).toEqual([]);

  await app.button('Create link').click();
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  await expect(page.getByText(/It closes on .*2999/)).toBeVisible();
  const sceneAtLink = async () => (await page.request.get(`${link}scene.json`)).json();
  const { published, assets } = await sceneAtLink();
  expect(published).toEqual({ poster: expect.anything(), stills: [expect.anything()], collision: expect.anything() });
  expect(new Set(Object.values(assets).map(({ entry }) => entry))).toEqual(
    new Set(['box.glb', 'ground.bin', 'still.jpg']),
  );

  await page.getByRole('textbox', { name: 'Title' }).fill('Second');
  await page.getByLabel('Publish to').selectOption(link);
  await expect(page.getByLabel('Expires after')).toHaveValue('2999-01-31');
  await app.button('Update link').click();
  await expect(page.getByRole('textbox', { name: 'Link' })).toHaveValue(link);
  expect((await sceneAtLink()).presentation.title).toBe('Second');

  const guest = await visit({ url: link });
  await expect(guest.page).toHaveTitle('Second');
  guest.page.removeAllListeners('console');
  await expect(guest.page.evaluate((update) => tessera.share({ viewOnly: true, update }), link)).rejects.toThrow(
    'Only whoever made',
  );
  expect((await sceneAtLink()).presentation.title).toBe('Second');
});

test('every kind of object looks the same once it is published', async ({ visit }) => {
  const app = await visit({ url: '/headless.html' });
  const cloud =
    'ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n0 0 0 200 40 9\n.5 .5 0 9 99 200\n';
  const files = {
    'parts.obj': 'v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nv 1 1 0 1 1 0\no shown\nf 1 2 3\no hidden\nf 2 4 3\n',
    'line.obj': 'v 0 0 0\nv 1 1 0\nl 1 2\n',
    'facet.stl':
      'solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 1\nendloop\nendfacet\nendsolid\n',
    'cloud.ply': cloud,
    'far.ply': splatPly([40_000, 0, 0], [0, 1, 0]),
    'card.jpg': await readFile(new URL('../src/formats/picture/fixtures/tagged.jpg', import.meta.url)),
  };
  const link = await app.page.evaluate(
    async (given) => {
      for (const [at, [name, bytes]] of given.entries()) {
        const [id] = await tessera.open([new File([Uint8Array.from(bytes)], name)], { keepCoordinates: true });
        tessera.transform(id, { position: [1.3 * (at % 3) - (name === 'far.ply' ? 40_000 : 0), at < 3 ? 0 : 1.5, 0] });
        if (name === 'far.ply') tessera.addNote({ node: id, point: [1.25, 1.5, 0] }, 'Far out');
      }
      tessera.setCamera({ position: [1.6, 1.2, 4], target: [1.6, 1.2, 0] });
      return (await tessera.share({ viewOnly: true })).link;
    },
    Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]),
  );
  const guest = await visit({ url: link });
  const [own, theirs] = await Promise.all(
    [app, guest].map(({ page }) =>
      page.evaluate(async () => [...(await tessera.render({ camera: 'viewport', width: 96, height: 64 })).pixels]),
    ),
  );
  expect(new Set(own).size).toBeGreaterThan(100);
  expect(psnr(theirs, own)).toBeGreaterThan(45);
  const { assets, nodes, notes } = await (await app.page.request.get(`${link}scene.json`)).json();
  expect(nodes.map(({ asset }) => assets[asset].entry)).toEqual([
    'parts.glb',
    'line.glb',
    'facet.glb',
    'cloud.glb',
    'lod-meta.json',
    'card.glb',
  ]);
  expect(notes[0].at).toEqual({ point: [expect.closeTo(1.25), 1.5, 0] });
});

test('publish writes a site without the editor or the peers, and replaces only its own files', async ({
  cli,
  visit,
}) => {
  await cli.write({
    'garden.ply': splatPly([0, 0, 0], [0, 1, 0]),
    'site/CNAME': 'mine',
    'site/blobs/old': '',
    'site/tessera-site.txt': 'tessera-site.txt\nblobs',
    'other/index.html': 'mine',
  });
  await cli.fails('publish garden.ply -o other', 1, 'index.html: it is in the way');
  await cli.fails('publish garden.ply -o new', 3, 'names no browser', { CHROME_PATH: '/none' });
  await runSample(cli, 'docs/reference/sharing.md#a-static-site');
  const files = builtApp(cli.path('site'));
  expect([String(files.CNAME), await readdir(cli.path('site/blobs'))]).toEqual([
    'mine',
    expect.not.arrayContaining(['old']),
  ]);
  const unwanted = /playcanvas\.com|SparkRenderer|jax-js|three-gpu-pathtracer|react\.dev\/errors/;
  expect(
    Object.keys(files).filter(
      (name) => /peer|-racer/.test(name) || (name.endsWith('.js') && unwanted.test(String(files[name]))),
    ),
  ).toEqual([]);

  const host = await staticHost(files);
  const site = await visit({ url: host.url });
  await expect(site.page.locator('tessera-viewer')).toHaveAttribute('state', 'sharp');
  expect([await site.page.title(), (await site.nodes())[0].info.splats, host.served.slice(0, 3)]).toEqual([
    'The garden',
    1,
    expect.arrayContaining(['poster.jpg']),
  ]);
  await host.expectNoViolations(site.page);
  await host.close();
});

test('the Export panel writes streamed SOG, which keeps its levels in either kind of link', async ({ visit }) => {
  const app = await visit({ before: hideCanvases });
  const { page } = app;
  const open = (files: Record<string, Uint8Array>) =>
    page.evaluate(
      async (given) => {
        await tessera.newScene();
        await tessera.open(given.map(([path, bytes]) => ({ path, blob: new Blob([Uint8Array.from(bytes)]) })));
      },
      Object.entries(files).map(([path, bytes]) => [path, [...bytes]] as const),
    );
  await open({ 'sheet.ply': new Uint8Array(await splatSheetPly().arrayBuffer()) });
  await app.button('Export').click();
  await page.getByLabel('Layout').selectOption('streamed');
  await open(unzipSync(await readFile(await app.download('Download SOG'))));
  expect(await app.nodes()).toMatchObject([{ info: { splats: 144, isStreamed: true } }]);

  const own = Object.values((await page.evaluate(() => tessera.document())).assets)[0];
  const [editable, published] = await page.evaluate(async () => [
    await tessera.share(),
    await tessera.share({ viewOnly: true }),
  ]);
  const { assets, nodes } = await (await page.request.get(`${published.link}scene.json`)).json();
  expect(assets[nodes[0].asset]).toMatchObject({ files: own.files, options: { streamed: true } });
  const guest = await visit({ url: editable.link, before: hideCanvases });
  expect(await guest.nodes()).toMatchObject([{ info: { splats: 144, isStreamed: true } }]);
  // The guest has fetched none of its levels, and can still pass them all on.
  expect((await guest.page.evaluate(() => tessera.previewShare())).bytes).toBe(
    (await page.evaluate(() => tessera.previewShare())).bytes,
  );
});
