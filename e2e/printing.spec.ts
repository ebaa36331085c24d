import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { boxMesh, model, packed } from '../src/formats/3mf/test-package.ts';
import * as bounds from '../src/geometry/maths/bounds.ts';
import { describeModel } from '../src/ops/info.ts';
import { bytesOf, fileOf, open } from '../src/ops/test-files.ts';
import { expect, test } from './page/fixtures.ts';
import { write } from './page/scene-files.ts';

const fixture = (path: string) => join(import.meta.dirname, '../src/formats', path);
const INCH_CUBE = fixture('3mf/fixtures/inch-cube.3mf');
const BOX_GLB = join(import.meta.dirname, 'fixtures/box-10x30x20mm-exported.glb');
const near = (values) => values.map((value) => expect.closeTo(value, 4));
const sizeOf = async (app, name) => bounds.size((await app.node(name)).bounds);
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

async function exported(app, format, options = {}) {
  const bytes = await app.page.evaluate(
    async ([format, options]) => [...(await (await window.tessera.exportScene(format, options)).bytes())],
    [format, options],
  );
  return describeModel(await open(fileOf(`a.${format}`, Uint8Array.from(bytes))));
}

test('a slicer project is cut in the page, and bodies that touch stay sound', async ({ visit }) => {
  const app = await visit();
  await app.drop(fixture('3mf/fixtures/bambu-negative-part.3mf'));
  expect((await exported(app, 'stl')).mesh).toMatchObject({ watertight: true, volume: expect.closeTo(6000) });

  await app.drop(fixture('3mf/fixtures/two-touching-bodies.3mf'));
  await app.row('two-touching-bodies.3mf').click();
  await app.page.getByRole('tab', { name: 'Health' }).click();
  await expect(app.page.getByText('A sound solid')).toBeVisible();
  expect((await exported(app, '3mf')).mesh).toMatchObject({ watertight: true, components: 3 });
});

test('a glTF and a 3MF have their real sizes, whichever comes first', async ({ visit }) => {
  for (const [files, millimetres] of [
    [[INCH_CUBE, BOX_GLB], 1],
    [[BOX_GLB, INCH_CUBE], 1000],
  ] as const) {
    const app = await visit();
    for (const file of files) await app.drop(file);
    const inMillimetres = async (name) => (await sizeOf(app, name)).map((side) => side * millimetres);
    expect(await inMillimetres('box-10x30x20mm-exported.glb')).toEqual(near([10, 30, 20]));
    expect(await inMillimetres('inch-cube.3mf')).toEqual(near([25.4, 25.4, 25.4]));
    expect(bounds.size((await exported(app, 'stl')).bounds)).toEqual(near([25.4, 25.4, 30]));
    expect(bounds.size((await exported(app, 'glb')).bounds)).toEqual(near([0.0254, 0.03, 0.0254]));
  }
});

test('a stored scene keeps its sizes, and opens a 3MF that is refused as a new file', async ({ visit }) => {
  const app = await visit();
  await app.drop(INCH_CUBE, BOX_GLB);
  const { id } = await app.node('box-10x30x20mm-exported.glb');
  const saved = await app.page.evaluate(async (node) => {
    window.tessera.transform(node, { scale: [1, 1, 1] });
    return [...(await (await window.tessera.saveProject()).bytes())];
  }, id);

  const requires = 'xmlns:b="http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02" requiredextensions="b"';
  const lattice = await bytesOf(
    packed(model(`<object id="1">${boxMesh([[0, 0, 0, 2, 2, 2]])}</object>`, undefined, requires)),
  );
  const files = unzipSync(Uint8Array.from(saved));
  const index = strFromU8(files['tessera-project.json']).replaceAll(sha256(await readFile(INCH_CUBE)), sha256(lattice));
  const project = zipSync({ ...files, 'tessera-project.json': strToU8(index), [`blobs/${sha256(lattice)}`]: lattice });

  const other = await visit();
  await other.drop(write('old.tessera', project));
  expect(await sizeOf(other, 'box-10x30x20mm-exported.glb')).toEqual(near([0.01, 0.03, 0.02]));
  expect((await other.node('inch-cube.3mf')).info).toMatchObject({
    triangles: 12,
    warnings: [expect.stringContaining('beamlattice')],
  });
  await other.drop(write('lattice.3mf', lattice));
  await expect(other.page.getByRole('alert').filter({ hasText: 'lattice.3mf: it requires' })).toBeVisible();
  expect(await other.nodes()).toHaveLength(2);
});
