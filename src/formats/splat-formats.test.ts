/** Our splat readers and writer against PlayCanvas's splat-transform, which defines two of the formats. */
import * as transform from '@playcanvas/splat-transform';
import { gunzipSync, gzipSync } from 'fflate';
import { beforeAll, describe, expect, test } from 'vitest';
import { toHalf } from '../geometry/maths/half.ts';
import { seededRandom } from '../geometry/maths/random.ts';
import { describeModel } from '../ops/info.ts';
import { bytesOf, CORPUS, corpusFiles, fileOf, open, refusal, splatsOf } from '../ops/test-files.ts';
import { expectSame } from '../ops/test-same-splats.ts';
import { halfTurned, randomPly, theirFiles, theirSplats } from '../ops/test-splat-transform.ts';
import { writeSplatPly } from './ply/write-splats.ts';
import { emptyBlock } from './splat-blocks.ts';

test.each([0, 1, 2, 3])('a written PLY of degree %i reads back, there and here', async (shDegree) => {
  const { block, file } = await randomPly(3000, shDegree);
  expectSame(block, await theirSplats(file));
  expectSame(await splatsOf(file), await theirSplats(file));
});

test('the writer looks up a palette', async () => {
  const blocks = [{ ...emptyBlock(2, 0), sh: undefined, shLabels: new Uint16Array([1, 0]) }];
  const shPalette = Float32Array.from({ length: 18 }, (_, i) => i);
  const { sh } = await splatsOf({
    path: 'a.ply',
    blob: await writeSplatPly({ count: 2, shDegree: 1, shPalette, blocks }),
  });
  expect(sh).toEqual([...shPalette.subarray(9), ...shPalette.subarray(0, 9)]);
});

test.each([
  [0, 300],
  [1, 17_000],
  [3, 6000],
])('compressed PLY of degree %i', async (shDegree, count) => {
  const [file] = await theirFiles(
    transform.writeCompressedPly,
    'a.compressed.ply',
    (await randomPly(count, shDegree)).file,
  );
  expectSame(await splatsOf(file), await theirSplats(file));
});

test('.splat', async () => {
  const random = seededRandom(3);
  const parts = Array.from({ length: 500 }, () => [
    Float32Array.from({ length: 6 }, random),
    Uint8Array.from({ length: 8 }, () => 256 * random()),
  ]);
  const file = fileOf('a.splat', ...parts.flat());
  expectSame(await splatsOf(file), await theirSplats(file));
  expect(await refusal(fileOf('a.splat', new Uint8Array(33)))).toMatch(/^a.splat: it is cut off/);
});

describe('SPZ', () => {
  const spz = async (version) =>
    (await theirFiles(transform.writeSpz, 'a.spz', (await randomPly(700, 3)).file, { version }))[0];
  const header = (version, count) => new Uint8Array(new Uint32Array([0x5053474e, version, count, 12 << 8]).buffer);

  test.each([3, 4])('version %i, whole and cut off', async (version) => {
    const file = await spz(version);
    expectSame(await splatsOf(file), halfTurned(await theirSplats(file)));
    expect(await refusal(fileOf('a.spz', file.blob.slice(0, -20)))).toMatch(/cut off/);
  });

  test('version 2, also under another name and with its gzip taken off', async () => {
    const random = seededRandom(4);
    const plain = Buffer.concat([header(2, 50), Uint8Array.from({ length: 50 * 19 }, () => 256 * random())]);
    const theirs = halfTurned(await theirSplats(fileOf('a.spz', gzipSync(plain))));
    expectSame(await splatsOf(fileOf('download', gzipSync(plain))), theirs);
    expectSame(await splatsOf(fileOf('a.spz', plain)), theirs);
  });

  test('version 1 has half floats', async () => {
    const plain = Buffer.concat([
      header(1, 1),
      new Uint8Array(new Uint16Array([1, 2, -3].map(toHalf)).buffer),
      new Uint8Array(10),
    ]);
    expect((await splatsOf(fileOf('a.spz', gzipSync(plain)))).positions).toEqual([1, -2, 3]);
  });

  test("a file that declares the trainers' axes is not turned", async () => {
    const file = await spz(4);
    const bytes = await bytesOf(file);
    new DataView(bytes.buffer).setUint32(16, 44, true);
    const declared = fileOf('a.spz', bytes.subarray(0, 32), new Uint32Array([0xadbe0003, 4, 6]), bytes.subarray(32));
    expectSame(await splatsOf(declared), await theirSplats(file));
  });

  test('lying headers and bombs', async () => {
    expect(await refusal(fileOf('a.spz', gzipSync(header(3, 9e7))))).toMatch(/it would unpack to 1,717 MiB/);
    const plain = gunzipSync(await bytesOf(await spz(3)));
    expect(await refusal(fileOf('a.spz', gzipSync(plain.subarray(0, -1))))).toMatch(/fewer than the 700 splats/);
    expect(await refusal(fileOf('a.spz', gzipSync(Buffer.concat([plain, new Uint8Array(4 << 20)]))))).toMatch(
      /more than its header says/,
    );
  });
});

describe('SOG', () => {
  const sog = async (filename, options, shDegree = 0) =>
    theirFiles(transform.writeSog, filename, (await randomPly(100, shDegree)).file, {
      iterations: 1,
      webpEffort: 0,
      logging: 'silent',
      ...options,
    });
  const edited = async ([meta, ...rest], change) => [
    fileOf('meta.json', JSON.stringify(change(JSON.parse(await meta.blob.text())))),
    ...rest,
  ];

  let folder;
  beforeAll(async () => {
    folder = await sog('meta.json', { version: 2, bundle: false }, 1);
  }, 120_000);

  test('version 2 as a folder', async () => {
    expectSame(await splatsOf(...folder), await theirSplats(...folder));
  });

  test('version 3, zipped', async () => {
    const [file] = await sog('a.sog', { version: 3, bundle: true }, 2);
    expectSame(await splatsOf(file), await theirSplats(file));
  });

  test('version 1', async () => {
    const files = await edited(folder, ({ means, scales, quats, sh0, shN }) => ({
      means: { ...means, shape: [100, 3] },
      scales: { files: scales.files, mins: [-9, -8, -7], maxs: [0, 1, 2] },
      quats,
      sh0: { files: sh0.files, mins: [-1, -2, -3, -4], maxs: [1, 2, 3, 5] },
      shN: { files: shN.files, mins: -0.5, maxs: 0.75 },
    }));
    expectSame(await splatsOf(...files), await theirSplats(...files));
  });

  test('the finest level of detail, in several parts', async () => {
    const inFolder = (name) => folder.map(({ path, blob }) => ({ path: `${name}/${path}`, blob }));
    const children = [{ lods: { 0: { file: 2 }, 1: { file: 0 } } }, { lods: { 0: { file: 1 } } }];
    const levels = { lodLevels: 2, filenames: ['coarse/meta.json', 'a/meta.json', 'b/meta.json'], tree: { children } };
    const model = await open(fileOf('lod-meta.json', JSON.stringify(levels)), ...inFolder('a'), ...inFolder('b'));
    expect(describeModel(model).splats).toBe(200);
    expect(describeModel(await open(...inFolder('site/1_0'), ...inFolder('site/1_1'))).splats).toBe(200);
  });

  test('faults', async () => {
    const changed = async (patch) => refusal(...(await edited(folder, (meta) => ({ ...meta, ...patch(meta) }))));
    expect(await changed(() => ({ count: 9e7 }))).toMatch(/it promises 90,000,000 splats, but "means_l.webp" holds/);
    expect(await changed(() => ({ version: 9 }))).toMatch(/it is SOG version 9/);
    expect(await changed(({ shN }) => ({ shN: { ...shN, count: 1 } }))).toMatch(
      /a splat uses entry \d+ of a palette of 1/,
    );
    const others = folder.filter(({ path }) => path !== 'quats.webp');
    const quats = await bytesOf(folder.find(({ path }) => path === 'quats.webp'));
    expect(await refusal(...others, fileOf('next/quats.webp', quats))).toBe(
      'meta.json: "quats.webp" is missing; open the whole folder',
    );
    expect(await refusal(...others, fileOf('quats.webp', quats.subarray(0, 99)))).toBe(
      'meta.json: "quats.webp" is damaged or cut off',
    );
    expect(await refusal(...others, fileOf('quats.webp', quats.fill(255, 21, 25)))).toMatch(
      /it would unpack to 1,024 MiB/,
    );
  });
});

describe.skipIf(!CORPUS)('real files', () => {
  const entryFirst = async (path) =>
    (await corpusFiles(path)).sort((a, b) => Number(b.path.endsWith('.json')) - Number(a.path.endsWith('.json')));

  test.each([
    'data/splats/skull.sog',
    'data/splats/playbot/4_0',
    'data/splats/logo-sog-v1',
    'data/splats/guitar.compressed.ply',
    'references/gradients/splats.ply',
  ])('%s', async (path) => {
    const files = await entryFirst(path);
    expectSame(await splatsOf(...files), await theirSplats(...files));
  });

  test('the biker stands the same way in SPZ and in PLY', async () => {
    const [spz, ply] = await Promise.all(
      ['spz', 'compressed.ply'].map((ending) => corpusFiles(`data/splats/biker.${ending}`)),
    );
    const ours = await splatsOf(...spz);
    expectSame(ours, halfTurned(await theirSplats(...spz)));
    const [a, b] = [describeModel(await open(...spz)).bounds, describeModel(await open(...ply)).bounds];
    expect([...a.min, ...a.max]).toEqual([...b.min, ...b.max].map((value) => expect.closeTo(value, 3)));
  });
});
