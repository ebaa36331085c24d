import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { BlockSystem } from './block-system.ts';
import { findRelativePose } from './essential.ts';
import { findFundamental } from './fundamental.ts';
import { Projection, rayThrough } from './lens.ts';
import * as mat3 from '../../geometry/maths/mat3.ts';
import { realRoots, times } from './polynomial.ts';
import { threePoint } from './three-point.ts';

const random = seededRandom(5);
const list = (length, make) => Array.from({ length }, (_, i) => make(i));
const vector = (size) => list(3, () => size * (2 * random() - 1));
const randomPose = () => ({ rotation: mat3.fromRotationVector(vector(0.3)), centre: vec3.normalize(vector(1)) });
const inView = ({ rotation, centre }, point) => mat3.transform(rotation, vec3.subtract(point, centre));
const gap = (a, b) => Math.hypot(...a.map((value, i) => value - b[i]));

/** The first `wrong` of them are random in the second view. */
function matches(pose, points, wrong) {
  const tangents = ([x, y, z]) => [x / z, y / z];
  return new Float64Array(
    points.flatMap((point, i) => [
      ...tangents(point),
      ...(i < wrong ? vector(0.5).slice(1) : tangents(inView(pose, point))),
    ]),
  );
}

test('real roots are found, near and far', () => {
  const roots = [-300, -1, 0.001, 0.5, 0.51, 7];
  const polynomial = roots.reduce((product, root) => times(product, [-root, 1]), [1, 0, 1]);
  expect(gap(realRoots(polynomial), roots)).toBeLessThan(1e-8);
});

test('three points give the true pose among their answers', () => {
  for (let round = 0; round < 50; round++) {
    const [pose, points] = [randomPose(), list(3, () => vec3.add(vector(2), [0, 0, 6]))];
    const found = threePoint(
      points,
      points.map((point) => vec3.normalize(inView(pose, point))),
    );
    const errors = found.map(({ rotation, centre }) => gap(rotation, pose.rotation) + gap(centre, pose.centre));
    expect(Math.min(...errors)).toBeLessThan(1e-5);
  }
});

test('the fundamental matrix tells right matches from wrong ones', () => {
  const points = matches(
    randomPose(),
    list(100, () => vec3.add(vector(2), [0, 0, 6])),
    40,
  );
  expect(findFundamental(points, 1e-5).inliers).toEqual(list(60, (i) => 40 + i));
});

test.each([
  ['in depth', 2],
  ['on a plane', 0],
])('the relative pose is found from points %s', (_, relief) => {
  for (let round = 0; round < 5; round++) {
    const pose = { ...randomPose(), centre: vec3.normalize([1, random(), 0.1]) };
    const points = list(60, () => [...vector(3).slice(1), 6 + relief * random()]);
    const { model } = findRelativePose(matches(pose, points, 15), 1000, 0.1);
    expect(gap(model.rotation, pose.rotation)).toBeLessThan(1e-4);
    expect(gap(model.shift, inView(pose, [0, 0, 0]))).toBeLessThan(1e-3);
  }
});

test('a projection has the slopes that differences give, and a ray undoes it', () => {
  const [pose, lens, point, projection] = [randomPose(), [800, -0.15, 0.04, 3, -2, 1.01], [2, -1, 6], new Projection()];
  const placeOf = (at) => (projection.project(pose, lens, at, 0), [projection.u, projection.v]);
  const slopes = list(3, (k) =>
    placeOf(point.with(k, point[k] + 1e-6)).map((x, axis) => (x - placeOf(point)[axis]) / 1e-6),
  );
  projection.differentiate(pose, lens);
  expect(
    gap(
      [...projection.byWorld],
      [0, 1].flatMap((axis) => slopes.map((slope) => slope[axis])),
    ),
  ).toBeLessThan(1e-3);
  expect(gap(vec3.normalize(rayThrough(lens, ...placeOf(point))), vec3.normalize(inView(pose, point)))).toBeLessThan(
    1e-9,
  );
});

test.each([
  ['a ring, by factoring', 40, (i) => [i, (i + 1) % 40], 1e-9],
  ['a tangle, by iterating', 250, (i) => [i, (7 * i + 1) % 250, (31 * i + 5) % 250, (101 * i + 9) % 250], 0.02],
])('a block system is solved for %s', (_, size, groupOf, tolerance) => {
  const groups = list(size, (i) => [...new Set(groupOf(i))].sort((a, b) => a - b));
  const starts = groups.reduce((all, { length }) => [...all, all.at(-1) + length], [0]);
  const system = new BlockSystem(size, 0, starts, groups.flat());
  const truth = list(6 * size, random);
  const add = (row, column, value) => {
    system.right[row] += value * truth[column];
    const [i, k] = [Math.floor(row / 6), Math.floor(column / 6)];
    if (i >= k) system.values[system.offsets[i * size + k] + 6 * (row % 6) + (column % 6)] += value;
  };
  truth.forEach((_, row) => add(row, row, 1));
  for (const group of groups) {
    const slopes = group.flatMap((block) => list(6, (k) => [6 * block + k, random() - 0.5]));
    for (const [row, a] of slopes) for (const [column, b] of slopes) add(row, column, a * b);
  }
  expect(Math.max(...system.solve().map((value, i) => Math.abs(value - truth[i])))).toBeLessThan(tolerance);
});
