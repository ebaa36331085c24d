import { afterEach, describe, expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { add, distance, scale, subtract } from '../../geometry/maths/vec3.ts';
import { DEVICE_KINDS, testGpu } from '../gpu/test-gpu.ts';
import { distanceTo, worldElements } from './brute-force.ts';
import { SceneBvh } from './scene-bvh.ts';
import { instanceOf, randomTransform, randomVector, scatter, shapeOf } from './test-scenes.ts';

describe.each(DEVICE_KINDS)('closest points at $kind', async (options) => {
  const gpu = await testGpu(options);
  const bvh = new SceneBvh(gpu, { pageBytes: 8192 });
  afterEach(() => bvh.release());

  test('equal brute force, over several pages, under shear and far from the origin', async () => {
    const random = seededRandom(3);
    const origin = [4e6, -3e6, 0.125] as const;
    const instances = (['triangles', 'triangles', 'lines', 'points'] as const).flatMap((kind) =>
      [1, 120].map((count) => {
        const transforms = [mat4.translation(origin), randomTransform(random, 1), randomTransform(random, 1)];
        return instanceOf(gpu, shapeOf(kind, scatter(random, kind, count)), transforms.reduce(mat4.multiply));
      }),
    );
    await bvh.update(instances);
    expect(bvh.stats().pages).toBeGreaterThan(1);
    const offsets = Array.from({ length: 200 }, (_, i) => randomVector(random, i % 10 ? 3 : 30));
    const points = Float32Array.from(offsets.flatMap((offset) => [...offset, 0, 0, 0]));
    const { ids, places } = await bvh.closestPoints({ points, origin });
    const elements = worldElements(instances);
    offsets.forEach((offset, i) => {
      const point = add(origin, offset);
      const least = Math.min(...elements.map(({ corners }) => distanceTo(point, corners)));
      const { corners } = elements.find((each) => each.instance === ids[2 * i] && each.element === ids[2 * i + 1]);
      const [u, v, found] = places.subarray(4 * i);
      const foot = [1 - u - v, u, v].map((weight, corner) =>
        scale(subtract(corners[corner] ?? corners[0], point), weight),
      );
      expect(found).toBeCloseTo(least, 4);
      expect(distance(foot.reduce(add), [0, 0, 0])).toBeCloseTo(least, 4);
    });
  });

  test.each([1, -1])('prefer the side of a thin wall that faces their way, scaled by %i', async (mirror) => {
    const wall = shapeOf('triangles', [
      [-1, -1, 0.1],
      [1, -1, 0.1],
      [0, 1, 0.1],
      [-1, -1, 0],
      [0, 1, 0],
      [1, -1, 0],
    ]);
    await bvh.update([instanceOf(gpu, wall, mat4.compose([0, 0, 0], [0, 0, 0, 1], [mirror, 1, 1]))]);
    const probes = { points: new Float32Array([0, 0, 0.02, 0, 0, 1]), origin: [0, 0, 0] as const };
    const elementWith = async (backPenalty) => (await bvh.closestPoints(probes, { backPenalty })).ids[1];
    expect([await elementWith(0), await elementWith(0.05), await elementWith(0.07)]).toEqual([1, 1, 0]);
  });

  test('an empty scene has none, and a probe must be finite', async () => {
    expect(await bvh.closestPoints({ points: new Float32Array(6), origin: [0, 0, 0] })).toBeUndefined();
    await expect(bvh.closestPoints({ points: new Float32Array(6).fill(NaN), origin: [0, 0, 0] })).rejects.toThrow(
      'finite',
    );
  });
});
