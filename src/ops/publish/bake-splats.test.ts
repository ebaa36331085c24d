import { describe, expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { EMPTY_MODEL } from '../../geometry/models/model.ts';
import { encodeMask } from '../../geometry/splats/mask-codec.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { exportObjects } from '../export-objects.ts';
import { openStreams } from '../open.ts';
import { assetOf, CORPUS, corpusFiles, fileOf, open, splatsOf, trianglesOf } from '../test-files.ts';
import { bakeSplats } from './bake-splats.ts';
import { asSogParts } from './sog-parts.ts';
import { sogPartsOf, thinSog } from './thin-sog.ts';

const COUNT = 300;
const CROP = { kind: 'crop', shape: 'box', matrix: mat4.IDENTITY };

/** Splats with harmonics, in a cube from -2 to 2. */
function cloud(seed) {
  const random = seededRandom(seed);
  const column = (width, low, high) =>
    Float32Array.from({ length: width * COUNT }, () => low + (high - low) * random());
  const block = {
    count: COUNT,
    positions: column(3, -2, 2),
    logScales: column(3, -4, -2),
    rotations: column(4, -1, 1),
    opacities: column(1, 0.2, 0.9),
    dc: column(3, -1, 1),
    sh: column(9, -0.3, 0.3),
  };
  return { count: COUNT, shDegree: 1, blocks: [block] };
}

async function written(format, seed, model = EMPTY_MODEL) {
  const blob = await exportObjects([{ model, transform: mat4.IDENTITY, streams: [cloud(seed)] }], format);
  return { path: `${seed}.${format}`, blob };
}

/** Each splat as one list of its values. */
function rowsOf(columns) {
  const count = columns.opacities.length;
  const rowOf = (splat) =>
    Object.values(columns).flatMap((values) =>
      values.slice((splat * values.length) / count, ((splat + 1) * values.length) / count),
    );
  return Array.from({ length: count }, (_, splat) => rowOf(splat));
}

const isInside = (row) => row.slice(0, 3).every((value) => Math.abs(value) <= 1);
const places = (rows) => rows.map((row) => row.slice(0, 3)).sort((a, b) => a[0] - b[0] || a[1] - b[1]);

/** The farthest that a place in `wanted` lies from the nearest in `found`. */
const farthestMiss = (found, wanted) =>
  Math.max(...wanted.map((a) => Math.min(...found.map((b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2])))));

test.each(['ply', 'sog'])('splats baked as %s keep their credit, less its local path', async (format) => {
  const provenance = { credits: [{ author: 'Zoë Müller', source: '/home/SECRET/scan.e57' }] };
  const { files } = await bakeSplats({
    assets: [assetOf(await written('ply', 1, { ...EMPTY_MODEL, provenance }))],
    format,
  });
  expect((await open(...files)).provenance.credits).toEqual([{ author: 'Zoë Müller', source: 'scan.e57' }]);
});

test.each([
  ['ply', 'ply'],
  ['compressed.ply', 'ply'],
  ['spz', 'spz'],
  ['splat', 'splat'],
  ['glb', 'ply'],
])('a cropped %s is baked as %s, in which no splat moves', async (format, bakedFormat) => {
  const source = await written(format, 1);
  const { files } = await bakeSplats({ assets: [assetOf(source)], edits: { steps: [CROP] } });
  expect(files.map(({ path }) => path)).toEqual([`splats.${bakedFormat}`]);
  const [baked, wanted] = [rowsOf(await splatsOf(...files)), rowsOf(await splatsOf(source)).filter(isInside)];
  expect(baked).toHaveLength(wanted.length);
  expect(farthestMiss(places(baked), places(wanted))).toBeLessThan(1e-7);
});

test('a file that has Z up keeps its coordinates in a SOG, since the object is already turned', async () => {
  const { blob } = await written('ply', 1);
  const firstLines = 'ply\nformat binary_little_endian 1.0\n';
  const source = fileOf('a.ply', firstLines, 'comment Vertical Axis: z\n', blob.slice(firstLines.length));
  expect((await open(source)).upAxis).toBe('+z');
  const { files } = await bakeSplats({ assets: [assetOf(source)], format: 'sog' });
  expect(farthestMiss(places(rowsOf(await splatsOf(...files))), places(rowsOf(await splatsOf(source))))).toBeLessThan(
    1e-3,
  );
});

test('the meshes and the credit of a file come along, and its deleted splats do not', async () => {
  const mesh = await open(fileOf('a.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3'));
  const source = await written('glb', 1, { ...mesh, provenance: { credits: [{ copyright: 'Ann' }] } });
  const { files } = await bakeSplats({ assets: [assetOf(source)], edits: { steps: [CROP] } });
  const { model } = await openStreams(assetOf(...files));
  expect([trianglesOf(model), model.provenance.credits[0].copyright]).toEqual([trianglesOf(mesh), 'Ann']);
  expect(places(rowsOf(await splatsOf(...files)))).toEqual(places(rowsOf(await splatsOf(source)).filter(isInside)));
  expect(files[0].blob.size).toBeLessThan(source.blob.size / 3);
});

test('nothing is left of an object whose splats are all deleted', async () => {
  const edits = { deleted: encodeMask(masks.range(COUNT, 0, COUNT)), steps: [] };
  expect((await bakeSplats({ assets: [assetOf(await written('ply', 1))], edits })).files).toEqual([]);
});

describe('thinning SOGs', () => {
  async function thinned(assets, edits) {
    const parts = await sogPartsOf(assets);
    const sum = (some) => some.reduce((total, { count }) => total + count, 0);
    const sogs = [];
    for (const [index, part] of parts.entries())
      sogs.push(await thinSog({ part, edits, before: sum(parts.slice(0, index)), after: sum(parts.slice(index + 1)) }));
    return asSogParts(sogs);
  }

  test('leaves the other splats of merged files exactly as they were, and no palette entry of a removed one', async () => {
    const sources = [await written('sog', 1), await written('sog', 2)];
    const edits = { deleted: encodeMask(masks.range(2 * COUNT, 200, 400)), steps: [CROP] };
    const files = await thinned(
      sources.map((file) => assetOf(file)),
      edits,
    );
    const all = [...rowsOf(await splatsOf(sources[0])), ...rowsOf(await splatsOf(sources[1]))];
    const wanted = all.filter((row, splat) => isInside(row) && !(splat >= 200 && splat < 400));
    expect(rowsOf(await splatsOf(...files))).toEqual(wanted);

    const entries = new Set();
    for (const { shPalette } of (await openStreams(assetOf(...files))).streams)
      for (let at = 0; at < shPalette.length; at += 9) entries.add(shPalette.slice(at, at + 9).join());
    // Each part also has its blank entries.
    expect(entries.size).toBeLessThanOrEqual(wanted.length + 2);
  });

  test.skipIf(!CORPUS)('does the same to a real SOG of version 1', async () => {
    const all = await corpusFiles('data/splats/logo-sog-v1');
    const files = all.toSorted((a, b) => b.path.endsWith('meta.json') - a.path.endsWith('meta.json'));
    const before = await splatsOf(...files);
    const count = before.opacities.length;
    const edits = { deleted: encodeMask(masks.range(count, 500, count)), steps: [] };
    const after = await splatsOf(...(await thinned([assetOf(...files)], edits)));
    for (const [name, values] of Object.entries(before))
      expect(after[name]).toEqual(values.slice(0, (500 * values.length) / count));
  });

  test('is not for other formats', async () => {
    expect(await sogPartsOf([assetOf(await written('sog', 1)), assetOf(await written('ply', 2))])).toBeUndefined();
  });
});
