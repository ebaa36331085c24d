import { readFile } from 'node:fs/promises';
import { igesSheet, stepBall } from '../src/formats/cad/test-cad.ts';
import { plainExr } from '../src/formats/exr/test-exr.ts';
import { fbxScene, textFbx } from '../src/formats/fbx/test-fbx.ts';
import { usdzOf } from '../src/formats/usd/test-usd.ts';
import { describeModel } from '../src/ops/info.ts';
import { fileOf, open } from '../src/ops/test-files.ts';
import { boxObj, readPng } from './cli/files.ts';
import { test as cliTest } from './cli/fixtures.ts';
import { expect, test } from './page/fixtures.ts';
import { hideCanvases } from './page/no-viewport.ts';
import { builtApp, staticHost } from './static-host.ts';

test('on a static host the readers work, and the CAD decoder is kept from its first use', async ({ visit }) => {
  const host = await staticHost(builtApp());
  const app = await visit({ url: host.url, before: hideCanvases, serviceWorkers: 'allow' });
  const { page } = app;
  const openText = (name: string, text: string) =>
    page.evaluate(([path, content]) => tessera.open([new File([content], path)]), [name, text]);
  const isKept = () => page.evaluate(async () => !!(await caches.match('occt/occt-import-js.wasm')));
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  expect(await isKept()).toBe(false);

  const picture = await readFile('src/formats/obj/fixtures/gold.png');
  await openText('a.step', stepBall());
  await openText('b.igs', igesSheet());
  await openText('c.fbx', textFbx(fbxScene({ picture })));
  await page.evaluate(
    (bytes) => tessera.open([new File([Uint8Array.from(bytes)], 'd.usdz')]),
    [...usdzOf('scene.usdc', picture)],
  );
  expect((await app.nodes()).map(({ info }) => [info.triangles > 1, info.warnings])).toEqual([
    [true, []],
    [true, []],
    [true, []],
    [true, []],
  ]);
  expect(await isKept()).toBe(true);
  await expect(openText('c.step', stepBall().slice(0, 500))).rejects.toThrow(/c\.step: it is cut off/);
  expect(await page.evaluate(async () => (await fetch('licences.txt')).text())).toMatch(
    /\nocct-import-js 0[^]*\nOpen CASCADE Technology[^]*LESSER GENERAL PUBLIC/,
  );
  await host.expectNoViolations(page);
  await host.close();
});

cliTest('a CAD file keeps its real size, and its decoder prints nothing', async ({ cli }) => {
  await cli.write({ 'a.igs': igesSheet() });
  const widthOf = async (name: string) => {
    await cli.succeeds(`convert a.igs -o ${name}`);
    return describeModel(await open(fileOf(name, await readFile(cli.path(name))))).bounds.max[0];
  };
  expect(JSON.parse((await cli.succeeds('info a.igs --json')).stdout).warnings).toEqual([]);
  expect(await widthOf('a.stl')).toBeCloseTo(50.8, 4);
  expect(await widthOf('a.glb')).toBeCloseTo(0.0508, 6);
});

cliTest('an OpenEXR panorama lights a picture', async ({ cli }) => {
  await cli.write({ 'a.obj': boxObj(), 'sky.exr': plainExr([0, 1, 0], { half: true, zipped: true }) });
  await cli.succeeds('render a.obj sky.exr --size 32x32 -o a.png');
  const [red, green, blue] = (await readPng(cli.path('a.png'))).at(16, 16);
  expect(green).toBeGreaterThan(Math.max(red, blue) + 80);
});
