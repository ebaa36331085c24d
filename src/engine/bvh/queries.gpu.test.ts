import { afterEach, describe, expect, test } from 'vitest';
import { seededRandom } from '../../geometry/random.ts';
import { DEVICE_KINDS, testGpu } from '../gpu/test-gpu.ts';
import { SceneBvh } from './scene-bvh.ts';
import { expectBruteForce, instanceOf, randomTransform, scatter, shapeOf } from './test-scenes.ts';

const KINDS = ['triangles', 'lines', 'points'] as const;

describe.each(DEVICE_KINDS)('closest hits at $kind', async (options) => {
  const gpu = await testGpu(options);
  const bvh = new SceneBvh(gpu);
  afterEach(() => bvh.release());

  test.each([1, 2])('mixed scene %i equals brute force, built and refitted', async (seed) => {
    const random = seededRandom(seed);
    const shared = KINDS.flatMap((kind) =>
      [0, 1, 2, 150].map((count) => instanceOf(gpu, shapeOf(kind, scatter(random, kind, count)))),
    );
    let instances = [...shared, ...shared].map((instance, i) => ({ ...instance, object: 100 + (i >> 1) }));
    const { refits } = bvh.stats();
    for (let round = 0; round < 3; round++) {
      instances = instances.map((instance, i) =>
        round === 1 && i % 3 ? instance : { ...instance, worldFromGeometry: randomTransform(random, 3 + 3 * round) },
      );
      await bvh.update(instances);
      const hits = await expectBruteForce(bvh, instances, random, { radiusPerDepth: 0.01, count: 200 });
      expect(new Set(hits.map((hit) => instances[hit.instance].shape.kind)).size).toBe(3);
    }
    expect(bvh.stats().refits - refits).toBe(2);
  });
});
