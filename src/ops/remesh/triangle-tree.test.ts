import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { measureDeviation } from './test-deviation.ts';
import { meshOf, patch, soup } from './test-shapes.ts';
import { TriangleTree } from './triangle-tree.ts';

describe('deviation', () => {
  test('the tree agrees with a dense sampling of every triangle', () => {
    const triangles = soup(1, 30);
    const tree = new TriangleTree(meshOf(triangles));
    const samples = triangles.flatMap(([a, b, c]) =>
      Array.from({ length: 61 * 61 }, (_, i) => {
        const [u, v] = [(i % 61) / 60, Math.floor(i / 61) / 60];
        return a.map((_, axis) => (1 - u) * a[axis] + u * ((1 - v) * b[axis] + v * c[axis]));
      }),
    );
    const random = seededRandom(2);
    for (let i = 0; i < 25; i++) {
      const point = [random(), random(), random()].map((value) => 1.6 * value - 0.3);
      const sampled = samples.reduce((least, sample) => Math.min(least, vec3.distance(sample, point)), Infinity);
      expect(sampled - tree.distance(...point)).toBeGreaterThan(-1e-6);
      expect(sampled - tree.distance(...point)).toBeLessThan(0.01);
    }
  });

  test('is weighted by area, not by triangle', () => {
    const floor = meshOf(patch(1, 1, (u, v) => [4 * u, v, 0]));
    const steps = [...patch(20, 20, (u, v) => [u, v, 0.5]), ...patch(1, 1, (u, v) => [1 + 3 * u, v, 0.1])];
    const { meanError, maxError } = measureDeviation(meshOf(steps), floor);
    expect(meanError).toBeCloseTo((0.5 + 3 * 0.1) / 4, 4);
    expect(maxError).toBeCloseTo(0.5, 6);
  });
});
