import { describe, expect, test } from 'vitest';
import { ofPositions } from '../../geometry/maths/bounds.ts';
import { posedModel } from '../../geometry/animation/posed-model.ts';
import { groupFiles } from '../../ops/group-files.ts';
import { describeModel } from '../../ops/info.ts';
import { CORPUS, corpusFiles, fileOf, open, PNG_START, refusal, trianglesOf } from '../../ops/test-files.ts';
import { usdFixture, usdzOf } from './test-usd.ts';

const box = (min: number[], max: number[]) => ({
  min: min.map((value) => expect.closeTo(value, 3)),
  max: max.map((value) => expect.closeTo(value, 3)),
});
const boundsAt = (model, seconds) => ofPositions(trianglesOf(posedModel(model, 0, seconds)).flat(2));
const layer = (body: string) => `#usda 1.0\n${body}`;
const triangle = (more = '', indices = '0, 1, 2') => `def Mesh "Triangle"\n{
int[] faceVertexCounts = [3]\nint[] faceVertexIndices = [${indices}]\npoint3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]\n${more}\n}\n`;

// OpenUSD's usdcat made the binary layer of the text.
describe.each(['scene.usda', 'scene.usdc'])('%s', (name) => {
  const opened = () => open(fileOf('a.dat', usdzOf(name, PNG_START)));

  test('follows references and variants, leaves out what is hidden, and declares its unit and up axis', async () => {
    const model = await opened();
    expect(model).toMatchObject({ upAxis: '+z', millimetresPerUnit: 25.4, warnings: [] });
    expect(describeModel(model)).toMatchObject({ triangles: 3, bounds: box([10, 0, 0], [11, 1, 5]) });
  });

  test('has its texture the right way up', async () => {
    const { primitives, materials, images } = await opened();
    const { positions, uvs, material } = primitives.find((each) => each.uvs);
    expect(images).toEqual([{ name: 'wood.png', mimeType: 'image/png', bytes: PNG_START }]);
    expect(materials[material]).toMatchObject({
      name: 'Wood',
      roughness: 0.25,
      baseColorTexture: { wrap: ['clamp-to-edge', 'repeat'] },
    });
    for (let i = 0; i < 4; i++)
      expect([uvs[0][2 * i], uvs[0][2 * i + 1]]).toEqual([positions[3 * i], 1 - positions[3 * i + 1]]);
  });

  test('turns a left-handed mesh outwards, with the colours of its points', async () => {
    const model = await opened();
    const [a, b, c] = trianglesOf(model).find(([corner]) => corner[2] === 5);
    expect((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).toBe(1);
    const { positions, colors, normals } = model.primitives.find((each) => each.colors);
    const vertex = positions.indexOf(11) / 3;
    expect([...colors.subarray(4 * vertex, 4 * vertex + 4), normals[2]]).toEqual([0, 255, 0, 255, 1]);
  });

  test('plays a full turn between two keys', async () => {
    const model = await opened();
    expect(model.rig.clips[0].seconds).toBe(4);
    expect(boundsAt(model, 2)).toEqual(box([9, -1, 0], [11, 1, 5]));
  });

  test('finds its texture beside it', async () => {
    const { assets } = await groupFiles([fileOf('a.usd', usdFixture(name)), fileOf('Maps/Wood.png', PNG_START)]);
    expect((await open(...assets[0].files)).images).toHaveLength(1);
  });

  test('is refused if it is cut off', async () => {
    const bytes = usdFixture(name);
    for (const length of [400, 1000, bytes.length - 20])
      expect(await refusal(fileOf('a.usd', bytes.subarray(0, length)))).toMatch(/it is cut off/);
  });
});

test('layers that name each other are one object, in centimetres with +Y up by default', async () => {
  const { assets } = await groupFiles([
    fileOf('a.usda', layer('(\nsubLayers = [\n@b.usda@\n]\n)\nover "A"\n{\nfloat3 xformOp:scale = (2, 2, 2)\n}')),
    fileOf(
      'b.usda',
      layer(
        'def Xform "A" (payload = @parts/c.usda@) {\nfloat3 xformOp:scale = (5, 5, 5)\nuniform token[] xformOpOrder = ["xformOp:scale"]\n}',
      ),
    ),
    fileOf('parts/c.usda', layer(`(\ndefaultPrim = "C"\n)\ndef "C"\n{\n${triangle()}}`)),
  ]);
  expect(assets).toHaveLength(1);
  const model = await open(...assets[0].files);
  expect(model).toMatchObject({ upAxis: '+y', millimetresPerUnit: 10, warnings: [] });
  expect(describeModel(model).bounds).toEqual(box([0, 0, 0], [2, 2, 0]));
});

test('a skin follows its skeleton, and not its own transform', async () => {
  const at = (x: number) => `((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (${x}, 0, 0, 1))`;
  const moved = (y: number) =>
    `double3 xformOp:translate = (0, ${y}, 0)\nuniform token[] xformOpOrder = ["xformOp:translate"]`;
  const skin = `${moved(50)}\nint[] primvars:skel:jointIndices = [0]\nfloat[] primvars:skel:jointWeights = [1]`;
  const text = `def SkelRoot "R"\n{\nprepend rel skel:skeleton = </R/S>\nprepend rel skel:animationSource = </R/A>
def Skeleton "S"\n{\n${moved(7)}\nuniform token[] joints = ["J"]
uniform matrix4d[] bindTransforms = [${at(1)}]\nuniform matrix4d[] restTransforms = [${at(3)}]\n}
def SkelAnimation "A"\n{\nuniform token[] joints = ["J"]\nfloat3[] translations.timeSamples = {\n0: [(1, 0, 0)],\n24: [(1, 0, 4)],\n}\n}
${triangle(skin)}}`;
  const model = await open(fileOf('a.usda', layer(text)));
  expect(describeModel(model).bounds).toEqual(box([2, 7, 0], [3, 8, 0]));
  expect(boundsAt(model, 0.5)).toEqual(box([0, 7, 2], [1, 8, 2]));
});

test('what is not read is named', async () => {
  const text = `${triangle()}def PointInstancer "P"\n{\n${triangle()}}\ndef "X" (references = @gone.usd@)\n{\n}`;
  expect(describeModel(await open(fileOf('a.usda', layer(text))))).toMatchObject({
    triangles: 1,
    warnings: ['The layer "gone.usd" is missing.', 'Its prims of the type PointInstancer are not read.'],
  });
});

test.each([
  [layer(triangle('', '0, 1, 7')), /index is out of range: 7/],
  [layer(triangle('', '0, 1')), /faces and indices do not match/],
  [layer('def "A"\n{\ndef "B" (references = </A>)\n{\n}\n}'), /hold themselves/],
  ['hello', /not a USD file/],
])('a bad layer is refused: %#', async (text, reason) => expect(await refusal(fileOf('a.usda', text))).toMatch(reason));

test.skipIf(!CORPUS)('a real character moves as OpenUSD skins it', async () => {
  const model = await open(...(await corpusFiles('data/exchange/CesiumMan.usdz')));
  expect(describeModel(model)).toMatchObject({ triangles: 4672, warnings: [] });
  expect(model.images).toHaveLength(1);
  expect(boundsAt(model, 0.5)).toEqual(box([-0.2444, 0.0234, -0.4299], [0.1932, 1.4961, 0.3961]));
});
