import { expect, test } from 'vitest';
import { seededRandom } from '../maths/random.ts';
import { pointRadius } from './point-radius.ts';

test.each([2000, 300_000])('the radius follows the spacing of %d points on a sphere, despite a stray', (count) => {
  const random = seededRandom(count);
  const positions = new Float32Array(3 * count);
  for (let i = 0; i < count; i++) {
    const [z, angle] = [2 * random() - 1, 2 * Math.PI * random()];
    positions.set([Math.sqrt(1 - z * z) * Math.cos(angle), Math.sqrt(1 - z * z) * Math.sin(angle), z], 3 * i);
  }
  positions[0] = 1e6;
  const halfDiagonal = Math.sqrt((4 * Math.PI) / count / 2);
  expect(Math.abs(pointRadius([{ positions }]) / halfDiagonal - 1)).toBeLessThan(0.15);
});

test('points that all coincide get a finite radius', () => {
  expect(Math.fround(pointRadius([{ positions: new Float32Array(300) }]))).toBeLessThan(Infinity);
});
