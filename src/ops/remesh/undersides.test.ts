import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { surfaceArea } from '../../geometry/meshes/normals.ts';
import { prepareSource } from './prepare.ts';
import { box, meshOf, moved, patch, skirt, turning, withoutUnderside } from './test-shapes.ts';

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

const wavy = (_, along) => 0.15 * Math.sin(Math.PI * along) ** 2;

test.each([
  ['a wavy hem', skirt(wavy), 1],
  ['walls of different heights', skirt((wall) => 0.08 * wall, 1), 1],
  ['an inner wall', [...skirt(wavy), ...patch(6, 1, (u, v) => [0.5, u, v + (1 - v) * (0.15 + 2 * wavy(0, u))])], 1],
  ['a shaft through it', [...skirt(wavy).slice(0, -2), ...shaft()], 0.75],
])('closes a box of loose walls with %s, however it is turned and wound', (_, triangles, shadow) => {
  const random = seededRandom(2);
  const flipped = triangles.map((triangle) => (random() < 0.5 ? triangle.toReversed() : triangle));
  const area = capArea(moved(flipped, turning(3)));
  expect(area).toBeGreaterThan(0.97 * shadow);
  expect(area).toBeLessThan(1.3 * shadow);
});

/** The walls of a shaft of half the unit square's width, and a lid around it. */
function shaft() {
  const walls = moved(skirt(wavy).slice(0, -2), ([x, y, z]) => [0.25 + x / 2, 0.25 + y / 2, z]);
  return [...walls, ...patch(4, 4, (u, v) => [u, v, 1]).filter((_, i) => ![5, 6, 9, 10].includes(i >> 1))];
}

test('leaves a gutter, and wavy walls without a lid, as sheets', () => {
  expect(capArea(patch(12, 4, (u, v) => [Math.cos(Math.PI * u), Math.sin(Math.PI * u), 8 * v]))).toBe(0);
  expect(capArea(skirt(wavy).slice(0, -2))).toBe(0);
});

test('closes the window of a body with no underside', () => {
  const hem = (u, v) => 0.02 * Math.sin(6 * Math.PI * u) * (1 - v);
  const around = (u, radius, z) => [radius * Math.cos(2 * Math.PI * u), radius * Math.sin(2 * Math.PI * u), z];
  const walls = patch(24, 1, (u, v) => around(u, 1, 0.35 * v + hem(u, v)));
  const roof = patch(24, 1, (u, v) => around(u, 1 - 0.75 * v, 0.35));
  expect(prepareSource(meshOf([...walls, ...roof]), 'solid').holes).toBe(2);
});
