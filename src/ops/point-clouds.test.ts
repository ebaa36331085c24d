import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import {
  e57Content,
  inPages,
  lasFile,
  lazFixture,
  pcdFile,
  pointsOf,
  TWO_SCANS,
} from '../formats/points/test-clouds.ts';
import { groupFiles } from './group-files.ts';
import { describeModel } from './info.ts';
import { cleanAsset } from './publish/clean-asset.ts';
import { assetOf, bytesOf, CORPUS, corpusFiles, fileOf, open, refusal } from './test-files.ts';

const inMillimetres = (model) => pointsOf(model).map((point) => point.map((value) => Math.round(1000 * value) + 0));
const first = (values, count) => values && [...values.subarray(0, count)];

describe('LAS and LAZ', () => {
  test.each([
    ['format-2', 40],
    ['format-7', 40],
    ['three-chunks', 100_010],
  ])('%s has every millimetre of its map coordinates', async (name, count) => {
    const model = await open(fileOf('a.laz', lazFixture(name)));
    const wanted = Array.from({ length: count }, (_, i) => [
      500_123_456 + 7 * i,
      5_400_654_321 + 11 * (i % 10),
      100_000 + Math.floor(i / 10),
    ]);
    expect(inMillimetres(model).join()).toBe(wanted.join());
    const [{ colors, classes, intensities }] = model.primitives;
    expect([first(colors, 8), first(classes, 2), intensities[0]]).toEqual([
      [0, 128, 0, 255, 255, 128, 0, 255],
      [2, 6],
      0,
    ]);
  });

  test('so has a corridor of 100 km, which one origin could not give', async () => {
    const rows = Array.from({ length: 200 }, (_, i) => [500_003 * i + 1, 7 * i, i]);
    const model = await open(fileOf('a.las', lasFile(rows, [400_000, 0, 0])));
    expect(inMillimetres(model)).toEqual(rows.map(([x, y, z]) => [400_000_000 + x, y, z]));
  });

  test('colours of eight bits are bright, empty fields are absent, and withheld points are left out', async () => {
    const model = await open(
      fileOf(
        'a.las',
        lasFile([
          [1, 2, 3, 0, 200, 100, 0],
          [4, 5, 6, 0x82],
        ]),
      ),
    );
    const [{ colors, classes, intensities }] = model.primitives;
    expect([[...colors], classes, intensities]).toEqual([[200, 100, 0, 255], undefined, undefined]);
    expect(model.warnings).toEqual(['Points that the file marks as withheld were left out: 1.']);
  });

  test('damage is refused', async () => {
    const laz = lazFixture('three-chunks');
    expect(await refusal(fileOf('a.las', lasFile([[1, 2, 3]]).slice(0, -1)))).toMatch(/^a.las: it is cut off/);
    expect(await refusal(fileOf('a.laz', laz.slice(0, -100)))).toMatch(/^a.laz: it is cut off/);
    expect(await refusal(fileOf('a.laz', laz.fill(85, 500, 600)))).toMatch(/compressed points are damaged/);
  });
});

describe('E57', () => {
  test('its scans are posed parts', async () => {
    const model = await open(fileOf('a.e57', await inPages(e57Content(TWO_SCANS))));
    expect(model.parts.map(({ name }) => name)).toEqual(['Hall & stairs', 'Scan 2']);
    expect(model.placements.map(({ part }) => part)).toEqual([0, 1]);
    expect(inMillimetres(model)).toEqual([
      [500_000_000, 5_400_001_000, 0],
      [499_998_000, 5_400_000_001, 3000],
      [500_001_000, 5_400_007_000, -2000],
      [0, 2000, 0],
    ]);
    expect([[...model.primitives[0].intensities], [...model.primitives[1].colors]]).toEqual([
      [0, 51, 255],
      [255, 51, 0, 255],
    ]);
  });

  test('one wrong bit is refused', async () => {
    const bytes = await inPages(e57Content(TWO_SCANS));
    bytes[100] ^= 1;
    expect(await refusal(fileOf('a.e57', bytes))).toBe('a.e57: it is damaged: the checksum of page 1 is wrong');
  });
});

test.each(['ascii', 'binary', 'binary_compressed'] as const)('a PCD in %s', async (encoding) => {
  const model = await open(fileOf('wrong.ply', pcdFile(encoding)));
  expect([pointsOf(model).flat(), [...model.primitives[0].colors]]).toEqual([
    [1, 1, 1, 1, 1, 2],
    [255, 0, 0, 255, 0, 0, 255, 255],
  ]);
  expect(await refusal(fileOf('a.pcd', pcdFile(encoding).slice(0, -10)))).toMatch(/cut off/);
});

describe('points as text', () => {
  test.each([
    ['a.xyz', '1.5 2 3\n4 5 -6.25'],
    ['a.xyz', '\ufeff  1.5\t\t2  3\r\n\r\n  4\t5  -6.25\r\n'],
    ['a.xyz', '1,5 2 3\n4 5 -6,25\n'],
    ['a.xyz', '1.5, 2, 3\n,,\n4, 5, -6.25\n'],
    ['a.xyz', 'Survey of 3 May 2024, sheet 1 of 2\nX;Y;Z\n1,5;2;3\nX;Y;Z\n4;5;-6,25\n'],
    ['a.xyz', '//X Y Z\n2\n1.5 2 3\n4 5 -6.25\n'],
    ['a.xyz', 'P1|1.5|2|3|kerb\nP2|4|5|-6.25|lamp post\n'],
    ['a.csv', '"Point","Note","Northing (m)","Easting (m)","Elevation (m)"\n"7","a, b","2","1.5","3"\n9,,5,4,-6.25\n'],
    ['a.csv', 'N,X,Y,Z\n7,1.5,2,3\n9,4,5,-6.25\n'],
    ['a.txt', 'x\ty\tz\n1.5\t2\t3\n4\t5\t-6.25\n'],
    ['a.pts', '1\n1.5 2 3\n1\n4 5 -6.25\n'],
  ])('%s: %j', async (name, text) => {
    expect(pointsOf(await open(fileOf(name, text))).flat()).toEqual([1.5, 2, 3, 4, 5, -6.25]);
  });

  const COLORS = [200, 190, 180, 255, 20, 30, 40, 255];
  test.each([
    ['a.xyz', '200 190 180', '20 30 40', { colors: COLORS }],
    ['a.xyz', '200.0 190.0 180.0 255.0', '20.0 30.0 40.0 255.0', { colors: COLORS }],
    ['a.xyz', '3 200 190 180', '250 20 30 40', { colors: COLORS, intensities: [0, 255] }],
    ['a.pts', '-2000 200 190 180', '17 20 30 40', { colors: COLORS, intensities: [0, 255] }],
    ['a.xyz', '0 0 -1', '0 1 0', { normals: [0, 0, -1, 0, 1, 0] }],
    ['a.xyz', '200 190 180 0 0 -1', '20 30 40 0 1 0', { colors: COLORS, normals: [0, 0, -1, 0, 1, 0] }],
  ])('further columns are told by their values: %s with %s', async (name, one, two, wanted) => {
    const [{ colors, normals, intensities }] = (await open(fileOf(name, `1 2 3 ${one}\n4 5 6 ${two}\n`))).primitives;
    expect({ colors: first(colors), normals: first(normals), intensities: first(intensities) }).toEqual(wanted);
  });

  test('a column that numbers the points is no coordinate', async () => {
    const text = [1, 2, 3, 4].map((id) => `${id},${10 * id},7,8\n`).join('');
    expect(pointsOf(await open(fileOf('a.csv', text)))[3]).toEqual([40, 7, 8]);
  });

  test.each([
    ['a.xyz', 'hello', 'it has no lines with three numbers: x, y and z'],
    ['a.xyz', '1 2 3\n4 5 6\n7 8', 'line 3: a coordinate is missing'],
    ['a.xyz', '1,2,3\n4,,6\n7,8,9', 'line 2: a coordinate is missing'],
    ['a.xyz', '1;2;3\n4 000;5;6\n7;8;9', 'line 2: "4 000" is not a number'],
    ['a.xyz', '1 2 3\n4 five 6\n7 8 9', 'line 2: "five" is not a number'],
    ['a.csv', 'x,y,z\nn/a,2,3\n4,5,6\n7,8,9', 'line 2: "n/a" is not a number'],
    ['a.xyz', 'x;y;z;i\n1.234,5;2;3;9\n', 'line 2: "1.234,5" is not a number'],
    ['a.pts', '3\n1 2 3\n4 5 6\n', 'it is cut off: it promises 3 points, but has 2'],
  ])('%s is refused: %j', async (name, text, reason) => {
    expect(await refusal(fileOf(name, text))).toBe(`${name}: ${reason}`);
  });

  test("a folder's text files are not taken for points", async () => {
    const { assets } = await groupFiles([fileOf('site/poses.txt', '1 2 3\n'), fileOf('site/a.xyz', '1 2 3\n')]);
    expect(assets.map(({ name }) => name)).toEqual(['a.xyz']);
  });
});

test('a zip with a mesh and its points opens as the mesh alone', async () => {
  const zip = zipSync({ 'a.obj': Buffer.from('v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n'), 'a.las': lasFile([[1, 2, 3]]) });
  expect(describeModel(await open(fileOf('a.zip', zip)))).toMatchObject({ triangles: 1, points: 0 });
});

test.each([
  ['a.laz', async () => lazFixture('format-7')],
  ['a.e57', () => inPages(e57Content(TWO_SCANS))],
  ['a.pcd', async () => Buffer.concat([Buffer.from('# SECRET\n'), pcdFile('binary')])],
  ['a.xyz', async () => 'x y z owner\n500000.001 2 3 SECRET\n500000.002 2 3 SECRET\n'],
])('a shared %s has the same points, and nothing else', async (name, content) => {
  const file = fileOf(name, await content());
  const { files, omissions } = await cleanAsset(assetOf(file));
  const [before, after] = [await open(file), await open(...files)];
  const valuesOf = (model) =>
    model.primitives.map(({ colors, intensities, classes }) => ({ colors, intensities, classes }));
  expect([inMillimetres(after), valuesOf(after), omissions]).toEqual([
    inMillimetres(before),
    valuesOf(before),
    ['survey records'],
  ]);
  expect(Buffer.from(await bytesOf(files[0])).includes('SECRET')).toBe(false);
});

test.skipIf(!CORPUS).each([
  ['simple.copc.laz', [637296.735183, 851249.538488, 434.09784]],
  ['1_4_w_evlr.laz', [1694379.477654, 1816495.465573, 5597.520533]],
])('the points of %s have the mean that laspy finds', async (name, mean) => {
  const points = pointsOf(await open(...(await corpusFiles(`data/survey/${name}`))));
  const found = mean.map((_, axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  expect(found).toEqual(mean.map((value) => expect.closeTo(value, 4)));
});

test.skipIf(!CORPUS).each([
  ['simple.las', 1065],
  ['simple.copc.laz', 1065],
  ['1_4_w_evlr.laz', 1000],
  ['beach.laz', 940_393],
  ['bunnyInt21.e57', 30_571],
  ['tinyCartesianFloatRgb.e57', 2090],
  ['tiny_spherical.e57', 360],
  ['lamppost.pcd', 1771],
  ['room_scan1.pcd', 112_586],
  ['room_scan2.pcd', 112_624],
  ['points_agisoft.xyz', 100],
  // Its last line has no line break.
  ['points_cloudcompare.xyz', 101],
])('%s has %d points', async (name, points) => {
  expect(describeModel(await open(...(await corpusFiles(`data/survey/${name}`)))).points).toBe(points);
});
