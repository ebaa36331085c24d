import { readFileSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { PNG } from 'pngjs';
import { chooseFiles } from '../src/cli/browser/open-in-page.ts';
import { readCameras } from '../src/formats/cameras/read.ts';
import { psnr } from '../src/geometry/pictures/psnr.ts';
import { randomSplats } from '../src/geometry/splats/random-splats.ts';
import { exportSplats } from '../src/ops/export-splats.ts';
import { requestPath } from '../src/server/http-error.ts';
import { listen } from '../src/server/listen.ts';
import { serveFolder } from '../src/server/static-files.ts';
import { boxObj, readPng } from './cli/files.ts';
import { CORPUS, test } from './cli/fixtures.ts';
import { ROOT } from './manual/pages.ts';

const HAS_HARDWARE = process.env.TESSERA_GPU === 'hardware' && Boolean(CORPUS);
const SIDE_PX = 96;
const CAMERA = { width: SIDE_PX, height: SIDE_PX, fx: SIDE_PX, fy: SIDE_PX, position: [0, 0, -4] };

/** Runs in the page. PlayCanvas's picture of one level, as a PNG's data address. */
async function drawInPlayCanvas({ level, side }) {
  const pc = await import(`${location.origin}/playcanvas.mjs`);
  const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side });
  const app = new pc.Application(canvas, { graphicsDeviceOptions: { antialias: false, preserveDrawingBuffer: true } });
  const [eye, splats, asset] = [
    new pc.Entity(),
    new pc.Entity(),
    new pc.Asset('levels', 'gsplat', { url: 'out/lod-meta.json' }),
  ];
  eye.addComponent('camera', { clearColor: pc.Color.BLACK, fov: (360 / Math.PI) * Math.atan(0.5) });
  eye.setPosition(0, 0, -4);
  eye.lookAt(pc.Vec3.ZERO, pc.Vec3.DOWN);
  await new Promise((resolve, reject) => {
    asset.once('load', resolve);
    asset.once('error', reject);
    app.assets.add(asset);
    app.assets.load(asset);
  });
  splats.addComponent('gsplat', { asset, lodRangeMin: level, lodRangeMax: level });
  for (const entity of [eye, splats]) app.root.addChild(entity);
  app.start();
  let readyFrames = 0;
  await new Promise((resolve) =>
    app.systems.gsplat.on('frame:ready', (_camera, _layer, isReady, loading) => {
      readyFrames = isReady && !loading && app.renderer._gsplatCount > 0 ? readyFrames + 1 : 0;
      if (readyFrames > 5) resolve(undefined);
    }),
  );
  const drawn = { picture: canvas.toDataURL(), splats: app.renderer._gsplatCount };
  app.destroy();
  return drawn;
}

test('convert writes streamed SOG in place of an earlier one, and PlayCanvas draws its levels as Tessera does', async ({
  cli,
  page,
}) => {
  const block = randomSplats({ count: 2000, seed: 1, shDegree: 1, scales: [0.04, 0.1] });
  const ply = await exportSplats([{ stream: { count: 2000, shDegree: 1, blocks: [block] } }], 'ply');
  await cli.write({
    'cloud.ply': new Uint8Array(await ply.arrayBuffer()),
    'box.obj': boxObj(),
    'cameras.json': JSON.stringify([
      {
        ...CAMERA,
        rotation: [
          [1, 0, 0],
          [0, 1, 0],
          [0, 0, 1],
        ],
      },
    ]),
    'out/lod-meta.json': JSON.stringify({ filenames: ['7_0/meta.json'] }),
    'out/7_0/meta.json': '{}',
    'out/notes.txt': 'mine',
    'taken/lod-meta.json': 'something else',
    'playcanvas.mjs.js': await readFile(join(ROOT, 'node_modules/playcanvas/build/playcanvas.min.mjs')),
    'index.html': '<!doctype html>',
  });
  await cli.fails('convert cloud.ply -o out/lod-meta.json --levels 0.1,0.5', 2, '--levels must be');
  await cli.fails('convert cloud.ply -o taken/lod-meta.json', 1, 'it is in the way');
  await cli.fails('convert cloud.ply box.obj -o new/deep/lod-meta.json', 1, 'box.obj: streamed SOG holds only splats');
  await cli.succeeds('convert cloud.ply -o out/lod-meta.json --levels 0.25');
  expect((await readdir(cli.path('out'))).sort()).toEqual(['0_0', '1_0', 'lod-meta.json', 'notes.txt']);
  await cli.fails('convert out/1_0 -o out/lod-meta.json', 1, 'is an input');

  const { url } = await cli.serve();
  const link = (await cli.succeeds(`share out/lod-meta.json --server ${url} --view-only`)).stdout.trim();
  expect((await (await fetch(`${link}scene.json`)).json()).assets[0]).toMatchObject({
    options: { streamed: true },
    files: { '0_0/meta.json': expect.any(String), '1_0/means_l.webp': expect.any(String) },
  });

  const host = await listen(
    (request, response) => serveFolder(request, response, cli.folder, requestPath(request).replace('.mjs', '.mjs.js')),
    { port: 0, onFault: console.error },
  );
  await page.goto(host.url);
  for (const [level, source, splats] of [
    [0, 'cloud.ply', 2000],
    [1, 'out/1_0', 500],
  ] as const) {
    await cli.succeeds(`render ${source} --camera cameras.json -o ${level}.png`);
    const theirs = await page.evaluate(drawInPlayCanvas, { level, side: SIDE_PX });
    const picture = PNG.sync.read(Buffer.from(theirs.picture.split(',')[1], 'base64'));
    expect(theirs.splats).toBe(splats);
    expect(psnr(picture.data, (await readPng(cli.path(`${level}.png`))).data)).toBeGreaterThan(28);
  }
  await host.close();
});

/** A folder of the corpus's splats, as the files of a page that has Tessera. */
async function corpusInPage(page: Page, folder: string) {
  const root = join(CORPUS, 'data/splats');
  const paths = (await readdir(join(root, folder), { recursive: true })).filter((path) =>
    /\/.*\.(json|webp)$/.test(path),
  );
  await page.goto('/headless.html');
  await page.evaluate('window.tesseraReady');
  return chooseFiles(
    page,
    paths.map((path) => ({ path: `${folder}/${path}`, diskPath: join(root, folder, path) })),
  );
}

test("at equal counts, the levels of playbot are 1.5 dB closer to the original than the scene's own", async ({
  page,
}) => {
  test.skip(!HAS_HARDWARE, 'needs TESSERA_GPU=hardware and TESSERA_CORPUS');
  const cameras = await readCameras({
    path: 'cameras.json',
    blob: new Blob([await readFile(`${CORPUS}/references/playbot/cameras.json`)]),
  });
  const wanted = [500_000, 250_000, 125_000, 31_000, 8406, 3000, 1873];
  const { counts, seconds, scores } = await (
    await corpusInPage(page, 'playbot')
  ).evaluate(
    async (own, { cameras, wanted }) => {
      const ofLevel = (files, level) => files.filter(({ path }) => path.includes(`/${level}_`));
      const startMs = performance.now();
      const { files, counts } = await tessera.exportLevels([{ files: ofLevel(own, 0) }], {
        shares: wanted.slice(1).map((count) => count / wanted[0]),
      });
      const seconds = (performance.now() - startMs) / 1000;
      const picturesOf = async (level) => {
        const [ids, pictures] = [await tessera.open(level, { keepCoordinates: true }), []];
        for (const camera of cameras) pictures.push((await tessera.render({ camera })).pixels);
        tessera.delete(ids);
        return pictures;
      };
      const originals = await picturesOf(ofLevel(own, 0));
      const decibels = (pixels, view) =>
        10 *
        Math.log10(
          (0.75 * pixels.length * 255 ** 2) /
            pixels.reduce((sum, value, at) => sum + (value - originals[view][at]) ** 2, 0),
        );
      const score = async (level) =>
        (await picturesOf(level)).map(decibels).reduce((sum, each) => sum + each) / cameras.length;
      const [ours, scores] = [files.map((file) => ({ ...file, path: `ours/${file.path}` })), []];
      for (let level = 1; level < wanted.length; level++)
        scores.push([await score(ofLevel(ours, level)), await score(ofLevel(own, level))]);
      return { counts, seconds, scores };
    },
    { cameras, wanted },
  );
  console.log(
    `${seconds.toFixed(1)} s for ${counts.join(', ')} splats:`,
    scores.map((pair) => pair.map((each) => each.toFixed(2)).join(' against ')),
  );
  for (const [level, [ours, theirs]] of scores.entries()) {
    expect(counts[level + 1]).toBeLessThanOrEqual(wanted[level + 1]);
    expect(ours - theirs).toBeGreaterThanOrEqual(1.5);
  }
});

/** What a process has in main memory, with all that it shares with others. It works on Linux. */
function heldBytes(processId: number): number {
  try {
    const status = readFileSync(`/proc/${processId}/status`, 'utf8');
    return 1024 * Number(/^VmRSS:\s*(\d+)/m.exec(status)?.[1] ?? 0);
  } catch {
    return 0;
  }
}

test('thirty gardens are written as one streamed scene in 4 GB of main memory', async ({ page, browser }) => {
  const folder = process.env.TESSERA_STREAMED && join(process.env.TESSERA_STREAMED, 'gardens');
  test.skip(!HAS_HARDWARE || !folder, 'needs TESSERA_GPU=hardware, TESSERA_CORPUS, and a folder in TESSERA_STREAMED');
  test.setTimeout(20 * 60_000);
  const disk = await listen(
    async (request, response) => {
      const path = join(folder, requestPath(request));
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, request);
      response.writeHead(200, { 'access-control-allow-origin': '*' }).end();
    },
    { port: 0, onFault: console.error },
  );
  const garden = await corpusInPage(page, 'garden');
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  let peak = { bytes: 0, parts: '' };
  const watch = setInterval(() => {
    const held = processInfo.map(({ id }) => heldBytes(id));
    const bytes = held.reduce((sum, each) => sum + each);
    if (bytes > peak.bytes)
      peak = { bytes, parts: processInfo.map(({ type }, at) => `${type} ${(held[at] / 1e9).toFixed(2)}`).join(', ') };
  }, 100);
  page.on('console', (message) =>
    console.log(message.text(), `at most ${(peak.bytes / 1e9).toFixed(2)} GB: ${peak.parts}`),
  );
  const counts = await garden.evaluate(async (files, url) => {
    const placeOf = (copy) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 60 * (copy % 6), 110 * Math.floor(copy / 6), 0, 1];
    const startMs = performance.now();
    let [tenths, bytes] = [0, 0];
    const tell = (what) =>
      console.log(
        `${what} after ${((performance.now() - startMs) / 1000).toFixed(1)} s, ${(bytes / 1e9).toFixed(2)} GB written;`,
      );
    const { counts } = await tessera.exportLevels(
      Array.from({ length: 30 }, (_, copy) => ({ files, transform: placeOf(copy) })),
      {
        onProgress: (share) => Math.floor(10 * share) > tenths && tell(`${10 * (tenths = Math.floor(10 * share))}%`),
        async onFile({ path, blob }) {
          bytes += blob.size;
          await fetch(url + path, { method: 'POST', body: blob });
        },
      },
    );
    tell(`Levels of ${counts.join(', ')} splats`);
    return counts;
  }, disk.url);
  clearInterval(watch);
  await disk.close();
  expect(counts[0]).toBe(30 * 3_382_239);
  expect(peak.bytes).toBeLessThan(4e9);
});
