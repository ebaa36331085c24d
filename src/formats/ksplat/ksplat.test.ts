import { expect, test } from 'vitest';
import { bytesOf, fileOf, refusal, splatsOf } from '../../ops/test-files.ts';
import { expectSame } from '../../ops/test-same-splats.ts';
import { theirSplats } from '../../ops/test-splat-transform.ts';
import { noiseKsplat } from './test-ksplat.ts';

test.each([
  [0, 0],
  [0, 3],
  [1, 2],
  [2, 2],
])('level %i of degree %i reads as in splat-transform, also under another name', async (level, shDegree) => {
  const file = noiseKsplat(level, shDegree);
  expectSame(await splatsOf({ ...file, path: 'download.splat' }), await theirSplats(file));
});

test('faults', async () => {
  const file = noiseKsplat(1, 0);
  const changed = async (at, word) => {
    const bytes = await bytesOf(file);
    new DataView(bytes.buffer).setUint32(at, word, true);
    return refusal(fileOf('a.ksplat', bytes));
  };
  expect(await refusal(fileOf('a.ksplat', file.blob.slice(0, -1)))).toMatch(/cut off/);
  expect(await changed(4, 1e9)).toMatch(/1,000,000,000 sections/);
  expect(await changed(4096 + 4, 4e9)).toMatch(/cut off/);
  expect(await changed(4096 + 8, 1)).toMatch(/its buckets do not hold all its splats/);
});
