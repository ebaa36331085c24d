/** No GPU is used; these need a real browser for its workers, and for the bundler's way to WebAssembly. */
import { describe, expect, test, vi } from 'vitest';
import { IDENTITY } from '../geometry/maths/mat4.ts';
import { FormatError } from '../formats/format-error.ts';
import { writeSplatPly } from '../formats/ply/write-splats.ts';
import { randomSplats } from '../geometry/splats/random-splats.ts';
import { fromHalf } from '../geometry/maths/half.ts';
import { exportSplats } from './export-splats.ts';
import { describeModel } from './info.ts';
import { openInWorker } from './open-in-worker.ts';
import { SAMPLES } from './samples/samples.ts';
import { runInWorker } from './worker/pool.ts';

const assetOf = (path, content) => ({ name: path, entry: path, files: [{ path, blob: new Blob([content]) }] });
const triangles = (count) => assetOf('a.obj', `v 0 0 0\nv 1 0 0\nv 0 1 0\n${'f 1 2 3\n'.repeat(count)}`);
const countOf = async (opening) => describeModel(await opening).triangles;

test('workers that were started ahead and did not load are given no task', async () => {
  // Other test files leave workers in the pool that they share, so this takes a pool of its own.
  const pool = await import('./worker/pool.ts?empty');
  const failures = [];
  class Unloadable extends Worker {
    constructor() {
      super(URL.createObjectURL(new Blob(['import "./nothing";'], { type: 'text/javascript' })), { type: 'module' });
      failures.push(new Promise((resolve) => this.addEventListener('error', () => setTimeout(resolve))));
    }
  }
  vi.stubGlobal('Worker', Unloadable);
  pool.expectParts(2);
  pool.expectParts(2);
  vi.unstubAllGlobals();
  expect(await Promise.all(failures)).toHaveLength(2);
  expect(await countOf(pool.runInWorker('open', triangles(3)))).toBe(3);
});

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

test('a text of several pieces is read whole', async () => {
  const lines = Array.from({ length: 250_000 }, (_, i) => `v ${i} 0 0\nv ${i} 1 0\nv ${i} 0 1\nf -3 -2 -1\n`);
  const [{ positions }] = (await openInWorker(assetOf('a.obj', lines.join('')))).primitives;
  expect(positions).toHaveLength(9 * lines.length);
  expect(positions.every((value, at) => at % 3 > 0 || value === Math.floor(at / 9))).toBe(true);
});

test('a large splat PLY read page by page is the same as one read in one go', async () => {
  const block = randomSplats({ count: 20_001, seed: 1 });
  block.positions[0] = NaN;
  const whole = await writeSplatPly({ shDegree: 0, antialiased: true, blocks: [block] });
  const [header] = /^.*?end_header\n/s.exec(await whole.slice(0, 999).text());
  const parts = [header.replace('20001', String(75 * 20_001)), ...Array(75).fill(whole.slice(header.length))];
  // Only the ending sends a file the quick way.
  const [quick, plain] = await Promise.all(
    ['a.ply', 'a.dat'].map((name) => openInWorker(assetOf(name, new Blob(parts)))),
  );
  const facts = ({ warnings, splats: [{ pages, ...set }, ...others] }) => ({
    ...set,
    part: set.part ?? 0,
    coreBounds: undefined,
    warnings,
    others,
    sums: pages.flatMap(({ centers, shapes }) =>
      [centers, shapes].map((words) => words.reduce((sum, word) => (sum * 31 + word) >>> 0)),
    ),
  });
  expect(facts(quick)).toEqual(facts(plain));
  expect(facts(quick)).toMatchObject({ count: 1_500_000, dropped: 75, antialiased: true });
});

test('a compressed PLY streams its splats and their SH side by side', async () => {
  const stream = { count: 40_000, shDegree: 2, blocks: [randomSplats({ count: 40_000, seed: 2, shDegree: 2 })] };
  const [{ pages }] = (await openInWorker(assetOf('a.ply', await exportSplats([{ stream }], 'compressed.ply')))).splats;
  const sum = (values) => values.reduce((total, value) => total + value * value, 0);
  expect(sum(Float32Array.from(pages[0].sh, fromHalf)) / sum(stream.blocks[0].sh)).toBeCloseTo(1, 1);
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
