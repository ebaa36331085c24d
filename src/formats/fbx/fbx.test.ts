import { describe, expect, test } from 'vitest';
import { posedModel } from '../../geometry/animation/posed-model.ts';
import { groupFiles } from '../../ops/group-files.ts';
import { describeModel } from '../../ops/info.ts';
import { CORPUS, corpusFiles, fileOf, open, PNG_START, refusal } from '../../ops/test-files.ts';
import { binaryFbx, fbxScene, textFbx } from './test-fbx.ts';

const boundsAt = (model, seconds) => describeModel(posedModel(model, 0, seconds)).bounds;

describe.each([
  ['binary', binaryFbx],
  ['text', textFbx],
  ['text with spaces and CRLF', (scene) => textFbx(scene).replaceAll('\t', '  ').replaceAll('\n', '\r\n')],
])('a %s FBX', (_, write) => {
  const fileWith = (options?) => fileOf('a.dat', write(fbxScene(options)));

  test('keeps its coordinates, declares its unit and up axis, and leaves out what is hidden', async () => {
    const model = await open(fileWith({ picture: PNG_START }));
    expect(model).toMatchObject({ upAxis: '+z', millimetresPerUnit: 25.4, warnings: [] });
    expect(describeModel(model)).toMatchObject({ triangles: 2, bounds: { min: [10, 0, 0], max: [11, 1, 0] } });
    expect(model.images).toEqual([{ name: 'Wood.png', mimeType: 'image/png', bytes: PNG_START }]);
    expect(model.materials).toMatchObject([{ name: 'Holz für Tür', baseColor: [1, 1, 1, 1], alphaMode: 'opaque' }]);
    const [{ positions, uvs }] = model.primitives;
    expect(positions).toHaveLength(12);
    // The top of the picture, where v is 0, lies along y = 1.
    for (let i = 0; i < 4; i++)
      expect([uvs[0][2 * i], uvs[0][2 * i + 1]]).toEqual([positions[3 * i], 1 - positions[3 * i + 1]]);
  });

  test('finds a texture beside it, and shows its colour without one', async () => {
    const { assets } = await groupFiles([
      fileWith(),
      fileOf('textures/wood.PNG', PNG_START),
      fileOf('b.png', PNG_START),
    ]);
    expect(assets[0].files).toHaveLength(2);
    expect((await open(...assets[0].files)).images).toHaveLength(1);
    expect(await open(fileWith())).toMatchObject({
      materials: [{ baseColor: [expect.closeTo(1), 0, 0, 1] }],
      warnings: ['The texture "Wood.png" is missing.'],
    });
  });

  test('plays a clip on the right one of two nodes with one name', async () => {
    const model = await open(fileWith());
    expect(model.rig.clips).toMatchObject([{ name: 'Lift', seconds: 2 }]);
    expect(boundsAt(model, 1)).toEqual({ min: [10, 0, 2], max: [11, 1, 2] });
  });

  test('poses a skin by its joints', async () => {
    const model = await open(fileWith({ skinned: true }));
    expect(describeModel(model).bounds).toEqual({ min: [2, 0, 0], max: [3, 1, 0] });
    expect(boundsAt(model, 1.5)).toEqual({ min: [2, 0, 3], max: [3, 1, 3] });
  });

  test('leaves out a clip that it would play wrongly', async () => {
    const model = await open(fileWith({ picture: PNG_START, moving: [['RotationPivot', 'Vector3D', 1, 0, 0]] }));
    expect([model.rig, model.warnings]).toEqual([
      undefined,
      [expect.stringMatching(/"Lift" moves parts about pivots/)],
    ]);
  });

  test('is refused if it is cut off, or has an index out of range', async () => {
    const { blob } = fileWith();
    for (let length = 100; length < blob.size - 3; length += 37)
      expect(await refusal(fileOf('a.fbx', blob.slice(0, length)))).toBe('a.fbx: it is cut off');
    expect(await refusal(fileWith({ indices: [0, 1, ~9] }))).toMatch(/index is out of range: 9/);
  });
});

test('an array that promises gigabytes is refused', async () => {
  const bytes = binaryFbx(fbxScene());
  bytes.writeUInt32LE(2 ** 30, bytes.indexOf('Verticesd') + 9);
  expect(await refusal(fileOf('a.fbx', bytes))).toMatch(/would unpack/);
});

test('an old version is refused with advice', async () =>
  expect(await refusal(fileOf('a.fbx', textFbx(fbxScene()).replace('7400', '6100')))).toMatch(/older than FBX 2011/));

test.skipIf(!CORPUS)('a real character', async () => {
  const model = await open(...(await corpusFiles('data/exchange/maya_kenney_character_7700_binary.fbx')));
  expect(describeModel(model).triangles).toBe(1604);
  expect(model.rig.clips).toHaveLength(1);
  const [rest, posed] = [describeModel(model).bounds, boundsAt(model, model.rig.clips[0].seconds / 2)];
  expect(posed).not.toEqual(rest);
  expect(posed.max[1] / rest.max[1]).toBeCloseTo(1, 0);
});
