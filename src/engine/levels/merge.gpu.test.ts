import { expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { packSplats } from '../../geometry/splats/pack-splats.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import type { SplatBlock } from '../../geometry/splats/splats.ts';
import { chooseFromStored } from '../fit/stored.ts';
import { PacedUploads } from '../gpu/paced-uploads.ts';
import { testBuffer, testGpu } from '../gpu/test-gpu.ts';
import { GpuSplats } from '../splats/gpu-splats.ts';
import { mergeSplats } from './merge.ts';

const gpu = await testGpu({ portable: true });

async function merged(block: SplatBlock, count: number): Promise<SplatBlock> {
  const uploads = new PacedUploads(gpu);
  const splats = new GpuSplats(gpu, uploads, await packSplats({ count: block.count, shDegree: 1, blocks: [block] }));
  await uploads.finish();
  // So large that the splats weigh the same, whatever their size.
  const contributions = testBuffer(gpu, new Float32Array(block.count).fill(1e6));
  expect(await mergeSplats(gpu, splats, { count, contributions, usualContribution: 1 })).toBe(count);
  for await (const result of (await (await chooseFromStored(gpu, [splats], { count })).read()).blocks) return result;
  throw new Error('no splats are left');
}

/** The second moments about the origin: nine numbers. */
function momentsOf({ positions, rotations, logScales }: SplatBlock, splat: number): number[] {
  const [w, x, y, z] = rotations.subarray(4 * splat, 4 * splat + 4);
  const [length, scale] = [Math.hypot(w, x, y, z), (axis: number) => Math.exp(logScales[3 * splat + axis])];
  const m = mat4.compose([0, 0, 0], [x / length, y / length, z / length, w / length], [scale(0), scale(1), scale(2)]);
  return [0, 1, 2].flatMap((i) =>
    [0, 1, 2].map(
      (j) =>
        m[i] * m[j] + m[4 + i] * m[4 + j] + m[8 + i] * m[8 + j] + positions[3 * splat + i] * positions[3 * splat + j],
    ),
  );
}

test('each splat merges with its near twin, into one with the moments and the mean colours of both', async () => {
  const block = randomSplats({ count: 12, seed: 3, shDegree: 1, scales: [0.02, 0.1] });
  // Splats i and i + 6 lie together, far from the other pairs. They are faint, so that none has to grow.
  block.positions.forEach(
    (value, at) => (block.positions[at] = 0.05 * value + (at % 3 === 0 ? ((at / 3) % 6) * 3 : 0)),
  );
  block.opacities.fill(0.1);
  block.dc.forEach((value, at) => (block.dc[at] = 0.2 * value));
  const result = await merged(block, 6);
  for (let splat = 0; splat < 6; splat++) {
    const pair = Math.round(result.positions[3 * splat] / 3);
    const expectMean = (of: (from: SplatBlock, at: number) => ArrayLike<number>, digits: number): void =>
      expect(Array.from(of(result, splat))).toEqual(
        Array.from(of(block, pair), (value, at) => expect.closeTo((value + of(block, pair + 6)[at]) / 2, digits)),
      );
    expectMean(({ positions }, at) => positions.subarray(3 * at, 3 * at + 3), 5);
    expectMean(momentsOf, 4);
    expectMean(({ dc }, at) => dc.subarray(3 * at, 3 * at + 3), 2);
    expectMean(({ sh }, at) => sh!.subarray(9 * at, 9 * at + 9), 3);
  }
});

test('splats that are all the same merge down to any count', async () => {
  const block = randomSplats({ count: 300, seed: 1, shDegree: 1 });
  for (const column of [block.positions, block.rotations, block.opacities, block.dc]) column.fill(0.5);
  block.logScales.fill(-3);
  expect([...(await merged(block, 2)).positions]).toEqual(Array(6).fill(0.5));
});
