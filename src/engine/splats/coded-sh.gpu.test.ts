import { describe, expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { testFrames } from '../frame/test-frames.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { codedShOf } from './gpu-splats.ts';

describe('coded SH', async () => {
  const gpu = await testGpu({ portable: true });
  const { splatObject, draw, expectTwin } = testFrames(gpu);

  /** Values on a grid of 256, with rows from all zero, through a lone outlier, to spread over the whole grid. */
  function quantised(count, shDegree) {
    const block = randomSplats({ count, seed: shDegree, shDegree });
    const [random, width] = [seededRandom(1), block.sh.length / count];
    const spreadAt = (i) => (i % 401 === 0 ? 256 : [0, 2, 9, 40, 256][Math.floor(i / width) % 5]);
    return { ...block, sh: block.sh.map((_, i) => Math.floor(spreadAt(i) * (random() - 0.5)) / 256 + 0) };
  }

  test.each([1, 2, 3])('of degree %i draws what its half floats do, which replace it on demand', async (shDegree) => {
    const cloud = await splatObject(quantised(300, shDegree));
    const [page] = cloud.model.splats[0].pages;
    await expectTwin([cloud], { maxShDegree: 1 });
    const { pixels } = await expectTwin([cloud]);
    const [coded, before] = [codedShOf(page).buffer.size, gpu.memory.report().used];
    expect(coded).toBeLessThan(0.4 * page.storedSh.size);
    expect([codedShOf(page), gpu.memory.report().used - before]).toEqual([undefined, page.storedSh.size - coded]);
    expect(psnr((await draw([cloud])).pixels, pixels)).toBeGreaterThan(80);
  });

  test('serves a palette, and floats are left as they are', async () => {
    const block = quantised(100, 3);
    const shLabels = Uint16Array.from({ length: 100 }, (_, i) => 99 - i);
    const expanded = { ...block, sh: block.sh.map((_, i) => block.sh[shLabels[Math.floor(i / 45)] * 45 + (i % 45)]) };
    const stream = { shPalette: block.sh, blocks: [{ ...block, sh: undefined, shLabels }] };
    const cloud = await splatObject(expanded, mat4.IDENTITY, stream);
    await expectTwin([cloud]);
    expect(codedShOf(cloud.model.splats[0].pages[0]).rows).toBe(100);
    const floats = await splatObject(randomSplats({ count: 100, seed: 1, shDegree: 3 }));
    expect(codedShOf(floats.model.splats[0].pages[0])).toBeUndefined();
  });
});
