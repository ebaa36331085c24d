import { readdir, readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { unzipSync } from 'fflate';
import { test as cliTest } from './cli/fixtures.ts';
import { expect, test } from './page/fixtures.ts';
import { hideCanvases } from './page/no-viewport.ts';

const FEATURES = fileURLToPath(new URL('../src/ops/gltf-export/fixtures/features.gltf', import.meta.url));

test('the Export panel lists what a format leaves out, and zips an OBJ with its materials', async ({ visit }) => {
  const app = await visit({ before: hideCanvases });
  const losses = app.page.getByText('This file leaves out');
  await app.drop(FEATURES);
  await app.row('features.gltf').click();
  await app.button('Export').click();
  await app.button('GLB').click();
  await expect(losses).toBeHidden();
  await app.button('STL').click();
  await expect(losses).toContainText('textures');
  await app.page.getByRole('button', { name: 'OBJ', exact: true }).click();
  await expect(losses).toContainText('glass');
  const zip = unzipSync(await readFile(await app.download('Download OBJ')));
  expect(Object.keys(zip)).toEqual(['features.obj', 'features.mtl', 'features-texture-1.png']);
  await app.choose('Materials', 'As vertex colours');
  await expect(losses).toContainText('texture detail');
  expect(await readFile(await app.download('Download OBJ'), 'utf8')).toMatch(/^g Cushion$/m);
  expect(await app.page.evaluate(async () => (await tessera.export(tessera.nodes()[0].id, 'obj')).name)).toBe(
    'features.obj',
  );
});

cliTest('convert writes materials beside an OBJ, but never over an input', async ({ cli }) => {
  await cli.write({ 'in/a.gltf': await readFile(FEATURES) });
  const environment = { CHROME_PATH: '/no/such/browser', XDG_CACHE_HOME: cli.path('.cache') };
  for (const _ of ['at first', 'again']) {
    const { stderr } = await cli.succeeds('convert in -o in/b.obj', environment);
    expect(stderr).toContain('This file leaves out some texture maps, glass, iridescence, lights and cameras.');
  }
  await cli.succeeds('convert in/a.gltf --vertex-colors -o in/c.obj');
  expect(await readdir(cli.path('in'))).toEqual(['a.gltf', 'b-texture-1.png', 'b.mtl', 'b.obj', 'c.obj']);

  const mtl = await readFile(cli.path('in/b.mtl'));
  await cli.write({ 'in/copy.obj': await readFile(cli.path('in/b.obj')) });
  await cli.fails('convert in/copy.obj -o in/b.obj', 1, 'b.mtl: it is an input');
  expect(await readFile(cli.path('in/b.mtl'))).toEqual(mtl);
});
