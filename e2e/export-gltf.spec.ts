import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { readContainer } from '../src/formats/gltf/container.ts';
import { floats, gltf, TRIANGLE } from '../src/formats/gltf/test-gltf.ts';
import { test as cliTest } from './cli/fixtures.ts';
import { texturedFile } from './jobs/files.ts';
import { expect, test } from './page/fixtures.ts';
import { hideCanvases } from './page/no-viewport.ts';

const FEATURES = fileURLToPath(new URL('../src/ops/gltf-export/fixtures/features.gltf', import.meta.url));
const jsonAt = async (path) => (await readContainer(new Blob([await readFile(path)]))).json;
const COMPRESSED = ['EXT_meshopt_compression', 'EXT_texture_webp'];

test('the Export panel keeps all of a glTF, and compresses it by meshopt and WebP', async ({ visit }) => {
  const app = await visit({ before: hideCanvases });
  await app.drop(FEATURES);
  await app.row('features.gltf').click();
  await app.button('Export').click();
  await app.button('GLB').click();
  const [source, kept] = [await jsonAt(FEATURES), await jsonAt(await app.download('Download GLB'))];
  expect(kept.nodes.slice(0, source.nodes.length)).toEqual(source.nodes);
  expect(kept).toMatchObject({ meshes: source.meshes, extensionsUsed: source.extensionsUsed });
  await app.page.keyboard.press('Escape');
  await app.drop(await texturedFile(128));
  await app.row('sheets.glb').click();
  await app.button('Export').click();
  await app.choose('Geometry', 'Compressed by meshopt');
  await app.choose('Textures', 'WebP, up to 512 px');
  const path = await app.download('Download GLB');
  expect((await jsonAt(path)).extensionsRequired.toSorted()).toEqual(COMPRESSED);
});

cliTest('convert keeps all of a glTF, and compresses it, without a browser', async ({ cli }) => {
  await cli.write({ 'a.gltf': await readFile(FEATURES), 'b.glb': await readFile(await texturedFile(128)) });
  const noBrowser = { CHROME_PATH: '/no/such/browser' };
  await cli.succeeds('convert a.gltf -o kept.glb', noBrowser);
  const { nodes, materials, extensions } = await jsonAt(FEATURES);
  expect(await jsonAt(cli.path('kept.glb'))).toMatchObject({ nodes, materials, extensions });
  await cli.succeeds('convert a.gltf b.glb --geometry meshopt --webp -o light.gltf', noBrowser);
  expect((await jsonAt(cli.path('light.gltf'))).extensionsRequired.toSorted()).toEqual(COMPRESSED);
  await cli.succeeds('convert light.gltf --geometry draco -o draco.glb', noBrowser);
  expect((await jsonAt(cli.path('draco.glb'))).extensionsRequired.toSorted()).toEqual([
    'EXT_texture_webp',
    'KHR_draco_mesh_compression',
  ]);
  await cli.fails('convert a.gltf --webp -o a.stl', 2, '--webp needs');
});

cliTest('repair keeps the clips and extras of a glTF', async ({ cli }) => {
  const nodes = [{ name: 'flag', mesh: 0, extras: { wind: 3 } }];
  const channels = [{ sampler: 0, target: { node: 0, path: 'translation' } }];
  const { blob } = gltf({ nodes, animations: [{ samplers: [{ input: 1, output: 0 }], channels }] }, [
    floats('VEC3', ...TRIANGLE),
    floats('SCALAR', 0, 1, 2),
  ]);
  await cli.write({ 'a.gltf': Buffer.from(await blob.arrayBuffer()) });
  const { stdout, stderr } = await cli.succeeds('repair a.gltf -o a.glb --json');
  expect([JSON.parse(stdout), stderr]).toMatchObject([{ backedSheets: 1, after: { mesh: { watertight: true } } }, '']);
  expect(await jsonAt(cli.path('a.glb'))).toMatchObject({ nodes, animations: [{ channels }] });
});
