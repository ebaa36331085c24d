import { expect, test } from 'vitest';
import { floats, gltf, meshOf, TRIANGLE } from '../../formats/gltf/test-gltf.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import { EMPTY_MODEL } from '../../geometry/models/model.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { exportObjects } from '../export-objects.ts';
import { describeModel } from '../info.ts';
import { assetOf, fileOf, open, outlineOf, PNG_START } from '../test-files.ts';
import { bakeSplats } from './bake-splats.ts';
import { cleanAsset } from './clean-asset.ts';
import { everythingIn } from './test-secrets.ts';
import { withoutParts } from './without-parts.ts';

const HIDDEN = { extensions: { KHR_node_visibility: { visible: false } } };
const picture = fileOf('p.png', PNG_START, 'SECRET');
const lamp = gltf(
  {
    asset: { version: '2.0', copyright: 'Ada' },
    meshes: [...meshOf({ material: 0 }, { name: 'SECRET' }).meshes, ...meshOf().meshes],
    materials: [{ name: 'SECRET', pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: 'p.png' }],
    nodes: [
      { name: 'lamp', children: [1, 2, 3, 4] },
      { name: 'unseen', mesh: 1, ...HIDDEN },
      { mesh: 0 },
      { name: 'bolt', mesh: 1, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 1 } } } },
      { name: 'shade', mesh: 1 },
    ],
  },
  [floats('VEC3', ...TRIANGLE), floats('VEC3', [5, 0, 0], [7, 0, 0])],
);
const obj = fileOf(
  'a.obj',
  'v 0 0 0\nv 1 0 0\nv 0 1 0\no lamp\ng SECRET\nf 1 2 3\ng foot\nf 1 2 3\ng bolt\nf 1 2 3\ng shade\nf 1 2 3',
);

test.each([
  ['glTF', [lamp, picture], 'lamp 2 (bolt 1 (bolt 2 1), shade 1)'],
  ['OBJ', [obj], 'lamp 2 (foot 1, shade 1)'],
])(
  'a %s is sent without its hidden and deleted parts, and the new ids name the same parts',
  async (_, files, outline) => {
    const edits = { parts: { 1: { hidden: true }, 3: { deleted: true } } };
    const copy = await withoutParts({ asset: assetOf(...files), edits });
    expect(String(await everythingIn(copy.files))).not.toMatch(/SECRET|unseen/);
    const [before, after] = [await open(...files), await open(...copy.files)];
    expect(outlineOf(after)).toBe(outline);
    expect(
      before.parts.flatMap(({ name }, id) => (copy.newPartIds[id] < 0 ? [] : [[name, copy.newPartIds[id]]])),
    ).toEqual(after.parts.map(({ name }, id) => [name, id]));
    expect(after.provenance).toEqual(before.provenance);
    expect((await withoutParts({ asset: assetOf(...files), edits: { parts: { 0: { hidden: true } } } })).files).toEqual(
      [],
    );
  },
);

test("a cleaned copy has the original's ids, although it has lost a hidden node or the folders in its names", async () => {
  const copy = await cleanAsset(assetOf(lamp, picture));
  expect(copy.omissions).toContain('undrawn parts');
  expect(outlineOf(await open(...copy.files))).toBe(outlineOf(await open(lamp, picture)));
  const named = fileOf('a.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\ng C:\\a\\x.obj\nf 1 2 3\ng C:\\b\\x.obj\nf 1 2 3\n');
  expect((await open(...(await cleanAsset(assetOf(named))).files)).parts).toHaveLength(2);
});

test('splats in parts are left out or moved for good, beside the meshes', async () => {
  const splats = (count) => ({
    model: EMPTY_MODEL,
    transform: IDENTITY,
    streams: [{ count, shDegree: 0, blocks: [randomSplats({ count, seed: 1 })] }],
  });
  const meshes = { model: await open(gltf()), transform: IDENTITY, streams: [] };
  const mixed = { path: 'a.glb', blob: await exportObjects([meshes, splats(20)], 'glb') };
  const model = await open(mixed);
  const baked = async (edit) => {
    const { files } = await bakeSplats({
      assets: [assetOf(mixed)],
      showing: { edits: { parts: { [model.splats[0].part]: edit } } },
    });
    return describeModel(await open(...files));
  };
  expect(await baked({ hidden: true })).toMatchObject({ splats: 0, triangles: 1 });
  const move = { position: [0, 0, 100], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
  const top = expect.closeTo(describeModel(model).bounds.max[2] + 100, 2);
  expect(await baked({ move })).toMatchObject({ splats: 20, triangles: 1, bounds: { max: { 2: top } } });
});
