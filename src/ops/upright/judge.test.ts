import { describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { packSplats } from '../../geometry/splats/pack-splats.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { EMPTY_MODEL } from '../../geometry/models/model.ts';
import { judgeContent } from './judge.ts';
import { judgeTaskOf } from './sample.ts';
import { ball, box, degreesBetween, moved, room, surface, turnsOntoSides, yard } from './test-shapes.ts';

const UP = [0, 1, 0];
const AWAY = [7, -5, 9];
const ALL_FACES = [0, 1, 2, 3, 4, 5];

const judge = (points, more = {}) =>
  judgeContent({ sample: Float64Array.from(points.flat()), usual: UP, isMesh: false, declaresUp: false, ...more });

/** How far from upright it opens after this turn. */
function leanAfter(points, turn, more) {
  const turned = points.map((point) => quat.rotate(turn, point));
  return degreesBetween(judge(turned, more).up ?? UP, quat.rotate(turn, UP));
}

const land = (height) => surface(6000, (u, v) => [100 * u - 50, height(100 * u - 50, 100 * v - 50), 100 * v - 50]);
const figure = () => [...ball([0, 1, 0], 1, 3000), ...ball([0, 2.5, 0.1], 0.6, 1000)];
const legs = (height) =>
  [-1, 0.9].flatMap((x) => [-1, 0.9].flatMap((z) => box([x, 0, z], [x + 0.1, height, z + 0.1], 500)));

describe('standing up', () => {
  test.each([
    ['a room', room],
    ['a yard', yard],
    ['a figure that stands on the origin', figure],
  ])('%s opens upright from every side', (_, make) => {
    for (const turn of turnsOntoSides(UP)) expect(leanAfter(make(), turn)).toBeLessThan(1e-6);
  });

  test.each([
    ['land in map coordinates', () => moved(land(Math.sin), [500_000, 160, 5_000_000]), {}],
    [
      'a mesh with a cut base',
      () => moved([...figure().filter(([, y]) => y > 0.3), ...box([-0.5, 0.3, -0.5], [0.5, 0.3, 0.5], 300, [2])], AWAY),
      { isMesh: true },
    ],
  ])('%s is stood up from its sides', (_, make, more) => {
    for (const turn of turnsOntoSides(UP).slice(0, 5)) expect(leanAfter(make(), turn, more)).toBeLessThan(1e-6);
  });

  test.each([20, 40, 110, 160])('a yard that leans by %d degrees is levelled', (degrees) => {
    expect(leanAfter(yard(), quat.fromAxisAngle([0.8, 0, 0.6], (degrees * Math.PI) / 180))).toBeLessThan(1);
  });

  test('a file that says which way is up is believed', () => {
    expect(leanAfter(yard(), turnsOntoSides(UP)[1], { declaresUp: true })).toBeCloseTo(90);
  });
});

describe.each([false, true])('what stands is not tipped over (as a mesh: %s)', (isMesh) => {
  test.each([
    ['a ball', () => ball(AWAY, 1, 4000)],
    ['a closed box', () => moved(box([0, 0, 0], [4, 1.5, 2], 200, ALL_FACES), AWAY)],
    ['a table', () => moved([...box([-1, 1.2, -1], [1, 1.25, 1], 500, ALL_FACES), ...legs(1.2)], AWAY)],
    [
      'a house front with a porch',
      () => moved([...box([0, 0, 0], [12, 8, 0], 50, [4]), ...box([5, 0, 0], [7, 3, 1.5], 50)], AWAY),
    ],
    ['a picture that hangs by its origin', () => box([-2, -1.5, 0], [2, 1.5, 0.2], 300, [0, 1, 2, 3, 5])],
    ['a corridor that is higher than wide', () => moved(box([0, 0, 0], [12, 3, 1.5], 60, ALL_FACES), AWAY)],
    ['a room with its origin in the doorway', () => moved(room(), [3.5, 0, 0])],
    [
      'a hillside',
      () =>
        moved(
          land((x, z) => 0.4 * x + Math.sin(z / 5)),
          AWAY,
        ),
    ],
    [
      'a quarry',
      () =>
        moved(
          land((x, z) => -20 * Math.exp(-(x * x + z * z) / 300)),
          AWAY,
        ),
    ],
    ['a sea bed in map coordinates', () => moved(land(Math.sin), [500_000, -80, 5_000_000])],
    ['points in one place', () => surface(600, () => AWAY)],
    ['points on a line', () => surface(600, (u) => [u + 3, 2, 5])],
  ])('%s', (_, make) => {
    expect(judge(make(), { isMesh }).up).toBeUndefined();
  });
});

describe('the first view', () => {
  test('of a room is from inside, at the height of a person', () => {
    const { position, target } = judge(room()).sight;
    for (const point of [position, target])
      expect(bounds.nearestWithin(bounds.ofPositions(room().flat()), point)).toEqual(point);
    expect(position[1] + 1.5).toBeGreaterThan(0.5);
    expect(position[1] + 1.5).toBeLessThan(2);
  });

  test('of a subject under a far sky is of the subject, from within the sky', () => {
    const { position, target } = judge([...ball(AWAY, 1, 5000), ...ball(AWAY, 50, 600)]).sight;
    expect(vec3.distance(target, AWAY)).toBeLessThan(0.2);
    expect(vec3.distance(position, AWAY)).toBeGreaterThan(1.3);
    expect(vec3.distance(position, AWAY)).toBeLessThan(4);
  });

  test('of the corner of a room is from its open side', () => {
    const corner = [...box([0, 0, 0], [4, 1.5, 4], 200, [1, 2, 5]), ...ball([2.5, 0.4, 2.5], 0.4, 200)];
    expect(degreesBetween(judge(moved(corner, AWAY)).side, [-1, 0, -1])).toBeLessThan(10);
  });

  test('of a figure holds its head and its feet, and no stray', () => {
    const { min, max } = judge([...figure(), [0, 90, 0]]).box;
    expect([min[1], max[1]]).toEqual([expect.closeTo(0, 1), expect.closeTo(3.1, 1)]);
  });

  test('of things on open ground is not from among them', () => {
    const things = [-1.5, 0, 1.5].flatMap((x) => [-1.5, 0, 1.5].flatMap((z) => ball([x, 0.7, z], 0.7, 400)));
    expect(judge([...box([-4, 0, -4], [4, 0, 4], 60, [2]), ...things]).sight).toBeUndefined();
  });

  test('of a hollow thing is left to framing', () => {
    for (const points of [figure(), box([0, 0, 0], [4, 1.5, 2], 200, ALL_FACES)])
      expect(judge(points).sight).toBeUndefined();
  });
});

test('the sample is bounded, and tells whether the file declares its up', async () => {
  const block = randomSplats({ count: 50_000, seed: 1 });
  block.opacities.fill(1);
  const splats = await packSplats({ count: block.count, shDegree: 0, blocks: [block] });
  const taskOf = (entry, upAxis) => judgeTaskOf({ ...EMPTY_MODEL, splats: [{ ...splats, upAxis }] }, entry);
  expect(taskOf('a.ply').sample.length / 3).toBeCloseTo(16_000, -1);
  expect([taskOf('a.ply'), taskOf('a.ply', '+z'), taskOf('a.glb')].map(({ declaresUp }) => declaresUp)).toEqual([
    false,
    true,
    true,
  ]);
});
