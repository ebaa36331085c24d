/** No GPU is used; these need a real browser for its workers, and for the bundler's way to WebAssembly. */
import { describe, expect, test } from 'vitest';
import { IDENTITY } from '../geometry/mat4.ts';
import { FormatError } from '../formats/format-error.ts';
import { describeModel } from './info.ts';
import { openInWorker } from './open-in-worker.ts';
import { SAMPLES } from './samples/samples.ts';
import { runInWorker } from './worker/pool.ts';

const assetOf = (path, content) => ({ name: path, entry: path, files: [{ path, blob: new Blob([content]) }] });
const triangles = (count) => assetOf('a.obj', `v 0 0 0\nv 1 0 0\nv 0 1 0\n${'f 1 2 3\n'.repeat(count)}`);
const countOf = async (opening) => describeModel(await opening).triangles;

test('more files than workers each give their own model', async () => {
  const counts = [1, 2, 3, 4, 5, 6, 7];
  expect(await Promise.all(counts.map((count) => countOf(openInWorker(triangles(count)))))).toEqual(counts);
});

test('a refusal arrives as a FormatError', async () => {
  const error = await openInWorker(assetOf('a.ply', 'hello')).catch((failure) => failure);
  expect(error).toBeInstanceOf(FormatError);
  expect(error.message).toBe('a.ply: it is not a PLY file: it does not begin with "ply"');
});

test('cancelling stops running and waiting files, and frees their places', async () => {
  const controller = new AbortController();
  const [large, options] = [triangles(2_000_000), { signal: controller.signal, onProgress: () => controller.abort() }];
  const outcomes = await Promise.allSettled(Array.from({ length: 6 }, () => openInWorker(large, options)));
  expect(outcomes.map(({ reason }) => reason?.name)).toEqual(Array(6).fill('AbortError'));
  expect(await countOf(openInWorker(triangles(1)))).toBe(1);
});

test('a mesh is exported in a worker, and stays usable', async () => {
  const model = await openInWorker(triangles(2));
  const { blob } = await runInWorker('export', { objects: [{ model, transform: IDENTITY }], format: 'glb' });
  expect(await countOf(openInWorker(assetOf('a.glb', blob)))).toBe(2);
  expect(model.primitives[0].indices).toHaveLength(6);
});

test.each(SAMPLES)('the sample $id opens', async (sample) => {
  const [{ path, blob }] = await sample.create();
  const info = describeModel(await openInWorker(assetOf(path, blob)));
  expect(info.splats + info.triangles).toBeGreaterThan(50_000);
  expect(info.warnings).toEqual([]);
});

describe.skipIf(!import.meta.env.CORPUS_URL)('decoders', () => {
  test.each([
    ['splats/skull.sog', { splats: 94_936 }],
    ['splats/biker.spz', { splats: 152_746 }],
    ['mesh/gltf/Box_Draco.glb', { triangles: 12 }],
    ['mesh/gltf/pirate-meshopt.glb', { triangles: 5010 }],
  ])('%s', async (path, counts) => {
    const blob = await (await fetch(`${import.meta.env.CORPUS_URL}/data/${path}`)).blob();
    expect(describeModel(await openInWorker(assetOf(path, blob)))).toMatchObject(counts);
  });
});
