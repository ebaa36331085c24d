import { expect, test } from 'vitest';
import { readLevelTree } from '../../formats/sog/levels.ts';
import { writeZip } from '../../formats/zip/write-zip.ts';
import { translation } from '../../geometry/maths/mat4.ts';
import { framingBounds } from '../../geometry/models/model.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { exportSplats } from '../export-splats.ts';
import { assetOf, fileOf, open, splatsOf, trianglesOf } from '../test-files.ts';
import { meshesForViewer } from './viewer-meshes.ts';
import { splatsForViewer } from './viewer-splats.ts';

const TWO_PARTS = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no front\nf 1 2 3\no side\nf 1 3 4\n';

async function cloud(format: 'ply' | 'sog', x = 0): Promise<SourceFile> {
  const stream = { count: 200, shDegree: 1 as const, blocks: [randomSplats({ count: 200, seed: 1, shDegree: 1 })] };
  return { path: `a.${format}`, blob: await exportSplats([{ stream, transform: translation([x, 0, 0]) }], format) };
}

const published = async (file: SourceFile) =>
  splatsForViewer({ source: { assets: [assetOf(file)] }, core: framingBounds(await open(file)), shDegree: 1 });

test('a mesh becomes a glTF with the same parts and triangles', async () => {
  const file = fileOf('a.obj', TWO_PARTS);
  const { files } = await meshesForViewer({ asset: assetOf(file) });
  const [before, after] = [await open(file), await open(...files)];
  expect(files.map(({ path }) => path)).toEqual(['a.glb']);
  expect([after.parts.map(({ name }) => name), trianglesOf(after)]).toEqual([
    before.parts.map(({ name }) => name),
    trianglesOf(before),
  ]);
});

test('hair keeps its thickness and its shading', async () => {
  const header = new Uint32Array(32);
  header.set([0x52494148, 1, 3, 2, 2]);
  new Float32Array(header.buffer).set([0.5, 0, 1, 0.5, 0], 5);
  const file = fileOf('a.hair', header, Float32Array.of(0, 0, 0, 0, 1, 0, 1, 2, 0));
  const [[before], [after]] = [
    await open(file),
    await open(...(await meshesForViewer({ asset: assetOf(file) })).files),
  ].map(({ primitives }) => primitives);
  expect([after.radii, after.strands]).toEqual([Float32Array.of(0.25, 0.25, 0.25), before.strands]);
});

test('a SOG keeps its values, in a leaf that holds its splats', async () => {
  const file = await cloud('sog');
  const { files, origin } = await published(file);
  const splats = await splatsOf(...files);
  expect([files[0].path, origin, splats]).toEqual(['lod-meta.json', undefined, await splatsOf(file)]);
  const [{ bound, lods }] = (await readLevelTree(files[0].blob)).cells;
  expect(lods).toEqual({ 0: { file: 0, offset: 0, count: 200 } });
  expect(splats.positions.every((value, at) => value > bound!.min[at % 3] && value < bound!.max[at % 3])).toBe(true);
});

test('splats in map coordinates are written about their middle, and lose nothing of their place', async () => {
  const file = await cloud('ply', 5e6);
  const { files, origin } = await published(file);
  const xs = async (shift: number, ...from: SourceFile[]) =>
    (await splatsOf(...from)).positions
      .filter((_, at) => at % 3 === 0)
      .map((x) => x + shift)
      .sort((a, b) => a - b);
  expect(await xs(origin![0], ...files)).toEqual((await xs(0, file)).map((x) => expect.closeTo(x, 3)));
});

test('a zip of a mesh and splats gives each by itself', async () => {
  const zip = { path: 'both.zip', blob: await writeZip([fileOf('a.obj', TWO_PARTS), await cloud('ply')]) };
  const meshes = await open(...(await meshesForViewer({ asset: assetOf(zip), edits: {} })).files);
  const splats = await open(...(await published(zip)).files);
  expect([trianglesOf(meshes).length, meshes.splats.length, splats.placements.length, splats.splats[0].count]).toEqual([
    2, 0, 0, 200,
  ]);
});
