import { readdirSync, readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { exportModel } from '../../ops/export-model.ts';
import { fileOf, open, PNG_START } from '../../ops/test-files.ts';
import { referencesOf } from '../references.ts';

const FOLDER = new URL('fixtures/', import.meta.url);
const FIXTURES = readdirSync(FOLDER).map((name) => fileOf(name, readFileSync(new URL(name, FOLDER))));
const openFixture = (name) => open(...FIXTURES.toSorted((a, b) => (b.path === name) - (a.path === name)));

/** One row of texels, each as red, green, blue and alpha. */
function png(path, ...texels) {
  const data = Buffer.from(texels.flat());
  return fileOf(path, PNG.sync.write(Object.assign(new PNG({ width: texels.length, height: 1 }), { data })));
}
const grey = (path, ...values) => png(path, ...values.map((value) => [value, value, value, 255]));

const SQUARE = FIXTURES.find(({ path }) => path === 'leaf.obj');
const openWith = (statements, ...pictures) =>
  open(
    SQUARE,
    fileOf('leaf.mtl', `newmtl m\n${statements}`),
    ...pictures,
    ...FIXTURES.filter(({ path }) => path.startsWith('left')),
  );

/** The top row of a texture, as pngjs reads it. */
function rowOf({ images, materials }, slot) {
  const { width, data } = PNG.sync.read(Buffer.from(images[materials[0][slot].image].bytes));
  return Array.from({ length: width }, (_, x) => [...data.subarray(4 * x, 4 * x + 4)]);
}
const alphasOf = (model) => rowOf(model, 'baseColorTexture').map((texel) => texel[3]);

/** At the first texel. */
function finishOf(model) {
  const [, green, blue] = rowOf(model, 'metallicRoughnessTexture')[0];
  const { roughness, metallic } = model.materials[0];
  return { roughness: (roughness * green) / 255, metallic: (metallic * blue) / 255 };
}

const throughGlb = async (model) => open({ path: 'a.glb', blob: await exportModel(model, 'glb') });

describe('vertex colours', () => {
  test('give way to a colour map', async () => {
    const [both, alone] = [await openFixture('texture-and-vertex-colours.obj'), await openFixture('texture-only.obj')];
    expect(both).toEqual(alone);
  });

  const painted = FIXTURES.find(({ path }) => path === 'texture-and-vertex-colours.obj');
  test.each(['map_Kd gone.png', 'Kd 1 0 0\nmap_d mask.png'])('are shown with "%s"', async (statements) => {
    const library = fileOf('texture-and-vertex-colours.mtl', `newmtl m\n${statements}`);
    const { primitives, materials } = await open(painted, library, grey('mask.png', 255, 0));
    expect([...primitives[0].colors.subarray(0, 4)]).toEqual([160, 120, 80, 255]);
    expect(materials[0].baseColor).toEqual([1, 1, 1, 1]);
  });
});

describe('metalness and roughness', () => {
  test('come from map_Pm and map_Pr, also after an export', async () => {
    const gold = await openFixture('gold.obj');
    for (const model of [gold, await throughGlb(gold)]) {
      expect(finishOf(model)).toEqual({ roughness: 0.2, metallic: 1 });
      expect(model.images).toHaveLength(2);
    }
  });

  test.each([
    ['map_Pr grey.png', 0.4, 0],
    ['Pm 0.5\nmap_Pr grey.png', 0.4, 0.5],
    ['Pr 0.3\nPm 0\nmap_Pm grey.png', 0.3, 0.4],
    ['map_Pr -mm 0.2 0.5 grey.png', 0.4, 0],
    ['map_Pr -mm 1 -1 grey.png', 0.6, 0],
    ['map_Pr -imfchan r packed.png\nmap_Pm -imfchan m packed.png', 0.2, 0.8],
    ['map_Pr packed.png\nmap_Pm packed.png', 0.6, 1],
    ['map_ORM packed.png', 0.6, 1],
    ['map_RMA packed.png', 0.2, 0.6],
    ['map_Ns wood_roughness.png\nmap_refl wood_metallic.png', 0.8, 0.2],
    ['Pm 0.5\nmap_Pm gone.png\nmap_Pr grey.png', 0.4, 0.5],
  ])('with %j', async (statements, roughness, metallic) => {
    const pictures = [grey('grey.png', 102), grey('wood_roughness.png', 204), grey('wood_metallic.png', 51)];
    const model = await openWith(statements, ...pictures, png('packed.png', [51, 153, 255, 204]));
    expect(finishOf(model)).toEqual({ roughness: expect.closeTo(roughness), metallic: expect.closeTo(metallic) });
  });
});

describe('map_d', () => {
  test('cuts out half of the leaf, also after an export', async () => {
    const leaf = await openFixture('leaf.obj');
    const green = PNG.sync.read(readFileSync(new URL('leaf.png', FOLDER))).data.subarray(0, 3);
    for (const model of [leaf, await throughGlb(leaf)]) {
      expect(model.materials[0].alphaMode).toBe('mask');
      expect(rowOf(model, 'baseColorTexture')).toEqual(
        [255, 255, 255, 255, 0, 0, 0, 0].map((alpha) => [...green, alpha]),
      );
    }
  });

  test.each(FIXTURES.map(({ path }) => path).filter((path) => path.startsWith('left')))('reads %s', async (path) => {
    const model = await openWith(`Kd 1 0 0\nmap_d ${path}`);
    expect(model).toMatchObject({ warnings: [], materials: [{ baseColor: [1, 0, 0, 1], alphaMode: 'mask' }] });
    expect(alphasOf(model)).toEqual([...Array(8).fill(255), ...Array(8).fill(0)]);
  });

  const cutOut = png('cut.png', [0, 0, 0, 255], [255, 255, 255, 0]);
  test.each([
    ['cut.png', [255, 0]],
    ['-imfchan l cut.png', [0, 255]],
    ['-mm 1 -1 cut.png', [0, 255]],
    ['-s 2 1 cut.png', [255, 0, 255, 0]],
    ['-o 0.5 0 cut.png', [0, 255]],
  ])('takes the alpha or the named channel of "%s"', async (map, alphas) => {
    const model = await openWith(`map_Kd red.png\nmap_d ${map}`, png('red.png', [200, 0, 0, 9]), cutOut);
    expect(rowOf(model, 'baseColorTexture')).toEqual(alphas.map((alpha) => [200, 0, 0, alpha]));
  });

  test('that names the colour map leaves that file as it is', async () => {
    const model = await openWith('map_Kd a.png\nmap_d ./A.png', fileOf('a.png', PNG_START));
    expect(model).toMatchObject({ warnings: [], images: [{ bytes: PNG_START }], materials: [{ alphaMode: 'mask' }] });
  });

  test("that is missing leaves the cut-out to the colour map's alpha", async () => {
    const model = await openWith('map_Kd cut.png\nmap_d gone.png', cutOut);
    expect(model).toMatchObject({ images: [{ name: 'cut.png' }], materials: [{ alphaMode: 'mask' }] });
  });

  test('blends where it is mostly grey', async () => {
    expect((await openWith('map_d veil.png', grey('veil.png', 100, 140))).materials[0].alphaMode).toBe('blend');
  });

  test.each([
    ['left-half.jpg', 150],
    ['leaf_mask.png', 45],
  ])('is left out with a warning if %s is cut off', async (name, length) => {
    const broken = { path: 'broken', blob: FIXTURES.find(({ path }) => path === name).blob.slice(0, length) };
    const model = await openWith('map_Kd red.png\nmap_d broken', png('red.png', [200, 0, 0, 255]), broken);
    expect(model.warnings).toEqual([expect.stringContaining('"broken" could not be joined')]);
    expect(model).toMatchObject({ images: [{ name: 'red.png' }] });
    expect(process.exitCode).toBeUndefined();
  });
});

test('a clear coat, and the strength of a normal map', async () => {
  const { materials } = await openWith('Pcr 0.1\nmap_Pc a.png\nnorm a.png -bm 0.5', grey('a.png', 9));
  expect(materials[0]).toMatchObject({
    clearcoat: 1,
    clearcoatRoughness: 0.1,
    clearcoatTexture: { image: 0 },
    normalScale: 0.5,
  });
});

test('sheen and anisotropy', async () => {
  expect((await openWith('Ps 0.4\naniso 0.7\nanisor 0.25')).materials[0]).toMatchObject({
    sheen: { color: [0.4, 0.4, 0.4] },
    anisotropy: { strength: 0.7, radians: Math.PI / 2 },
  });
  const { sheen, anisotropy } = (await openWith('Ps 0\naniso 0')).materials[0];
  expect([sheen, anisotropy]).toEqual([undefined, undefined]);
});

test('every map that is read is listed as a side file', async () => {
  const keywords = ['map_Kd', 'map_d', 'map_Pr', 'map_Pm', 'map_ORM', 'map_Ke', 'norm', 'map_Pc', 'map_Ps'];
  const library = fileOf('a.mtl', 'newmtl m\n', ...keywords.map((keyword) => `${keyword} -clamp on ${keyword}.png\n`));
  expect((await referencesOf(library)).needed.map(({ path }) => path)).toEqual(
    keywords.map((keyword) => `${keyword}.png`),
  );
});
