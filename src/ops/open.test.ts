import { gzipSync, strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { describeModel } from './info.ts';
import { openAsset } from './open.ts';
import { splatBloom } from './samples/splat-bloom.ts';
import { assetOf, bytesOf, fileOf, open, PNG_START, refusal } from './test-files.ts';

const OBJ = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
const zipped = (files, options) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([path, data]) => [path, typeof data === 'string' ? strToU8(data) : data]),
    ),
    options,
  );

test.each([
  ['part.SLDPRT', 'hello', /a SolidWorks file.*STEP/],
  ['scene', 'BLENDER-v402', /a Blender file.*GLB/],
  ['a.obj', 'Kaydara FBX Binary  \0', /it is cut off/],
  ['a.zip', zipped({ 'scene.usdc': 'PXR-USDC' }), /USD data is damaged/],
  ['a.laz', 'LASF', /it is cut off/],
  ['a', 'ASTM-E57', /it is cut off/],
  ['a.zip', zipped({ '3D/3dmodel.model': '<model/>' }), /holds no splats, triangles/],
  ['a.KSPLAT', '\0\x01', /it is cut off/],
  ['a.hdr', '#?RADIANCE\n', /an HDR picture/],
  ['a.ply', PNG_START, /a picture, not a model/],
  ['a.tar.gz', gzipSync(strToU8('something')), /an archive other than a zip/],
  ['a.glb', '<!DOCTYPE html><html>', /a web page/],
  ['a.ply', 'version https://git-lfs.github.com/spec/v1\n', /a Git LFS pointer/],
  ['a.ply', '', /it is empty/],
  ['a.ply', 'hello', /it is not a PLY file/],
  ['a.glb', 'hello', /it is not a glTF or GLB file/],
  ['a.sog', 'hello', /it is not a zip/],
  ['a.obj', 'hello', /it holds no splats/],
  ['a.abc', 'hello', /its format is not recognised/],
])('%s is refused with advice: %#', async (name, content, reason) => {
  expect(await refusal(fileOf(name, content))).toMatch(reason);
});

test('a message is one line, whatever the name holds', async () => {
  expect(await refusal(fileOf('a\n\x1b[2Jb.ply', ''))).toBe('a [2Jb.ply: it is empty');
});

describe('zips', () => {
  test.each([0, 6])('several models with their side files, at level %i', async (level) => {
    const textured = (name) => `mtllib ${name}.mtl\nvt 0 0\n${OBJ.replace('1 2 3', '1/1 2/1 3/1')}`;
    const files = {
      'café/a.obj': textured('a'),
      'café/a.mtl': 'newmtl m\nmap_Kd a.png',
      'café\\a.png': PNG_START,
      'inner.zip': zipped({ 'b.obj': textured('b'), 'b.mtl': 'newmtl m\nmap_Kd b.png', 'b.png': PNG_START }),
      'lily.ply': await bytesOf(await splatBloom({ splats: 100 })),
      '__MACOSX/._a.obj': 'junk',
      'source.fbx': 'junk',
    };
    const model = await open(fileOf('all.zip', zipped(files, { level })));
    expect(describeModel(model)).toMatchObject({
      triangles: 2,
      splats: 100,
      warnings: [expect.stringMatching(/^source.fbx: it is left out/)],
    });
    const textures = model.primitives.map(
      ({ material }) => model.images[model.materials[material].baseColorTexture.image].name,
    );
    expect(textures).toEqual(['b.png', 'a.png']);
  });

  test('ZIP64', async () => {
    const zip = Buffer.from(zipped({ 'a.obj': OBJ }, { level: 0 }));
    const [entryAt, endAt] = [zip.indexOf('PK\x01\x02'), zip.indexOf('PK\x05\x06')];
    const longs = (...values) => new BigUint64Array(values.map(BigInt));
    zip.fill(255, entryAt + 20, entryAt + 28).writeUInt16LE(20, entryAt + 30);
    const extra = [new Uint16Array([1, 16]), longs(OBJ.length, OBJ.length)];
    const end = ['PK\x06\x06', longs(44), new Uint8Array(12), longs(1, 1, endAt + 20 - entryAt, entryAt)];
    const locator = ['PK\x06\x07', new Uint32Array([0]), longs(endAt + 20), new Uint32Array([1])];
    const file = fileOf(
      'a.zip',
      zip.subarray(0, endAt),
      ...extra,
      ...end,
      ...locator,
      zip.fill(255, endAt + 8, endAt + 20).subarray(endAt),
    );
    expect(describeModel(await open(file)).triangles).toBe(1);
  });

  test('faults', async () => {
    const patched = (field, value) => {
      const zip = Buffer.from(zipped({ 'a.obj': OBJ.repeat(9000) }));
      zip.writeUInt32LE(value, zip.indexOf('PK\x01\x02') + field);
      return refusal(fileOf('a.zip', zip));
    };
    expect(await patched(24, 4e9)).toBe(
      'a.zip: it would unpack to 3,815 MiB; the limit for a file of its size is 256 MiB',
    );
    expect(await patched(24, 100)).toBe('a.zip: "a.obj" unpacks to more than the zip says');
    expect(await patched(24, 4e6)).toBe('a.zip: its compressed data is damaged or cut off');
    expect(await patched(16, 1)).toBe('a.zip: its compressed data is damaged or cut off');
    expect(await patched(8, 1)).toMatch(/protected by a password/);
    expect(await refusal(fileOf('a.zip', zipped({ 'a.obj': OBJ }).subarray(0, -9)))).toMatch(/cut off/);
    expect(await refusal(fileOf('a.zip', zipped({ 'b.obj': `${OBJ}f 1 2 9\n` })))).toMatch(/^a.zip: b.obj: line 5/);
    expect(await refusal(fileOf('a.zip', zipped({ 'notes.txt': 'hello' })))).toMatch(/^a.zip: it holds no model/);
    const nested = [1, 2, 3].reduce((inner) => zipped({ 'a.zip': inner }), zipped({ 'a.obj': OBJ }));
    expect(await refusal(fileOf('a.zip', nested))).toMatch(/more than 3 deep/);
  });
});

test('progress rises to 1, and cancelling gives the reason of the signal', async () => {
  const asset = assetOf(await splatBloom({ splats: 6000 }));
  const shares = [];
  await openAsset(asset, { onProgress: (share) => shares.push(share) });
  expect(shares.length).toBeGreaterThan(2);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares.at(-1)).toBe(1);

  const [controller, reason] = [new AbortController(), new Error('enough')];
  let reports = 0;
  const onProgress = () => reports++ === 0 && controller.abort(reason);
  await expect(openAsset(asset, { signal: controller.signal, onProgress })).rejects.toBe(reason);
  expect(reports).toBe(1);
});
