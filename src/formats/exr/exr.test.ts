import { expect, test } from 'vitest';
import { groupFiles } from '../../ops/group-files.ts';
import { cleanAsset } from '../../ops/publish/clean-asset.ts';
import { assetOf, bytesOf, CORPUS, corpusFiles, fileOf } from '../../ops/test-files.ts';
import { readPanorama } from '../read-panorama.ts';
import { exrOf, plainExr } from './test-exr.ts';

const read = (bytes) => readPanorama(new Blob([bytes]));

test.each([{}, { half: true }, { zipped: true }, { half: true, zipped: true }])(
  'rows and colours: %j',
  async (options) => {
    const rows = [1, 2, 3].map((y) => Array.from({ length: 40 }, (_, x) => [y, x < 1 ? 1000 : 0.5, 0.25]));
    expect(await read(exrOf(rows, options))).toEqual({ width: 40, height: 3, rgb: Float32Array.from(rows.flat(2)) });
  },
);

test('a bright sun stays bright, and what is no light becomes black', async () => {
  const { rgb } = await read(
    exrOf(
      [
        [1e6, Infinity, 1],
        [NaN, -1, -Infinity],
      ].map((pixel) => [pixel]),
    ),
  );
  expect([...rgb]).toEqual([1e6, 65_504, 1, 0, 0, 0]);
});

test('a wide picture is averaged down', async () => {
  const { width, rgb } = await read(exrOf([Array.from({ length: 8192 }, (_, x) => [x % 2, 1, 0])]));
  expect([width, ...rgb.subarray(0, 3)]).toEqual([4096, 0.5, 1, 0]);
});

test('it is known by its content', async () => {
  const { assets } = await groupFiles([fileOf('sky.png', plainExr([1, 1, 1]))], { panoramas: true, pictures: true });
  expect(assets).toMatchObject([{ isPanorama: true }]);
});

test("a model's texture is no panorama", async () => {
  const files = [
    fileOf('a.obj', 'mtllib a.mtl\nv 0 0 0'),
    fileOf('a.mtl', 'newmtl a\nnorm n.exr'),
    fileOf('n.exr', plainExr([0, 0, 1])),
  ];
  expect((await groupFiles(files, { panoramas: true })).assets.map(({ name }) => name)).toEqual(['a.obj']);
});

test('a file that is cut off anywhere is refused', async () => {
  const whole = plainExr([1, 2, 3], { zipped: true, owner: 'Ann' });
  for (let length = 4; length < whole.length; length++)
    await expect(read(whole.subarray(0, length))).rejects.toThrow('it is cut off');
});

test.each([
  [16_000, 8_000, /would unpack/],
  [30_000, 30_000, /pixels, and the limit/],
  [1e9, 1, /each side/],
])('a header that promises %i x %i pixels is refused', async (width, height, reason) => {
  const bytes = plainExr([1, 1, 1]);
  bytes.set(new Uint8Array(Int32Array.of(width, height).buffer), bytes.indexOf('box2i') + 18);
  await expect(read(bytes)).rejects.toThrow(reason);
});

test('a share holds the pixels, and neither the owner nor the place', async () => {
  const copy = await cleanAsset(assetOf(fileOf('a.exr', plainExr([1, 2, 3], { owner: 'SECRET' }), 'SECRET')));
  expect(Buffer.from(await bytesOf(copy.files[0]))).toEqual(plainExr([1, 2, 3]));
  expect(copy.omissions).toEqual(['picture metadata']);
  expect((await cleanAsset(assetOf(...copy.files))).omissions).toEqual([]);
});

test.skipIf(!CORPUS)('a real picture, and its shared copy', async () => {
  const files = await corpusFiles('data/exchange/Cannon.exr');
  const { width, height, rgb } = await readPanorama(files[0].blob);
  expect([width, height, rgb.every(Number.isFinite), rgb.some((value) => value > 0.5)]).toEqual([780, 566, true, true]);
  const copy = await readPanorama((await cleanAsset(assetOf(...files))).files[0].blob);
  expect(copy.rgb.every((value, i) => value === rgb[i])).toBe(true);
});
