import { expect, test } from 'vitest';
import { floats, gltf, meshOf, TRIANGLE } from '../../formats/gltf/test-gltf.ts';
import { decodePicture } from '../../formats/picture/decode.ts';
import { writePng } from '../../formats/png/write.ts';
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

test.each(['obj', 'glb'])(
  'a texture that a hidden part of an %s shares is sent with only the texels of the shown ones',
  async (format) => {
    // Red stands for the hidden part, which has the right half.
    const pixels = Uint8Array.from(
      { length: 4 * 32 * 16 },
      (_, at) => [(at >> 2) % 32 < 16 ? 0 : 255, at >> 3, 7, 255][at & 3],
    );
    const files = [
      fileOf(
        'a.obj',
        'mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt .1 .1\nvt .4 .1\nvt .1 .9\nvt .6 .1\nvt .9 .1\nvt .6 .9\n',
        'o shown\nf 1/1 2/2 3/3\no secret\nf 1/4 2/5 3/6\no twin\nf 1/1 3/3 2/2\n',
      ),
      fileOf('a.mtl', 'newmtl m\nmap_Kd a.png'),
      { path: 'a.png', blob: await writePng({ width: 32, height: 16, pixels }) },
    ];
    const objects = [{ model: await open(...files), transform: IDENTITY, streams: [] }];
    const asset =
      format === 'obj' ? assetOf(...files) : assetOf({ path: 'a.glb', blob: await exportObjects(objects, 'glb') });
    const sentWithout = async (part) => {
      const copy = await withoutParts({ asset, edits: { parts: { [part]: { hidden: true } } } });
      return (await decodePicture((await open(...copy.files)).images[0])).pixels;
    };
    const sent = await sentWithout(1);
    expect(sent.filter((_, at) => (at & 3) === 0)).toEqual(new Uint8Array(32 * 16));
    for (const [x, y] of [
      [3, 14],
      [12, 14],
      [3, 2],
      [6, 9],
    ]) {
      const at = 4 * (32 * y + x);
      expect(sent.subarray(at, at + 4)).toEqual(pixels.subarray(at, at + 4));
    }
    expect(await sentWithout(2)).toEqual(pixels);
  },
);
