import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { surfaceArea } from '../../geometry/meshes/normals.ts';
import { prepareSource } from './prepare.ts';
import { box, meshOf, moved, patch, turning, withoutUnderside } from './test-shapes.ts';

function capArea(triangles): number {
  const { positions, indices, ownTriangles } = prepareSource(meshOf(triangles), 'solid');
  return surfaceArea({ positions, indices: indices.slice(3 * ownTriangles) });
}

test('closes a low box of loose walls from below, however it is turned and wound', () => {
  const random = seededRandom(1);
  const flipped = withoutUnderside().map((triangle) => (random() < 0.5 ? triangle.toReversed() : triangle));
  expect(capArea(moved(flipped, turning(1))) / 0.6).toBeCloseTo(1, 1);
});

test('leaves a recess open beside a missing underside', () => {
  // The lid's walls are closed boxes, so the room under it is outside.
  const lid = [
    ...box([1.2, 0, 0.3], [1.8, 0.6, 0.35]),
    ...[0, 0.55].flatMap((at) => [
      ...box([1.2 + at, 0, 0], [1.25 + at, 0.6, 0.32]),
      ...box([1.21, at, 0], [1.79, 0.05 + at, 0.33]),
    ]),
  ];
  expect(capArea([...withoutUnderside(), ...lid]) / 0.6).toBeCloseTo(1, 1);
});

test('leaves a short tube, a shallow dish and a panel with a lip as sheets', () => {
  const around = (u, radius, z) => [radius * Math.cos(2 * Math.PI * u), radius * Math.sin(2 * Math.PI * u), z];
  expect(capArea(moved(withoutUnderside(), ([x, y, z]) => [x, y, z / 6]))).toBe(0);
  expect(capArea(patch(16, 1, (u, v) => around(u, 1, 0.3 * v)))).toBe(0);
  expect(capArea(patch(16, 4, (u, v) => around(u, v, 0.2 * v ** 2)))).toBe(0);
});
