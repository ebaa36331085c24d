import { describe, expect, test } from 'vitest';
import * as bounds from '../geometry/maths/bounds.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { IDENTITY_TRANSFORM } from './document.ts';
import { worldFromModel } from './transform.ts';
import { fitted, misfitRatios, stoodUp, upAxisOf } from './placement.ts';

const bust = { min: [-100, -150, -250], max: [140, 150, 250] };
const hall = { min: [-15, -1, -9], max: [15, 11, 9] };
const placed = (box, transform) => bounds.transform(box, worldFromModel(transform));
const near = (values) => values.map((value) => expect.closeTo(value, 9));

describe('standing up', () => {
  test.each([
    ['+x', [1, 0, 0]],
    ['-x', [-1, 0, 0]],
    ['+y', [0, 1, 0]],
    ['-y', [0, -1, 0]],
    ['+z', [0, 0, 1]],
    ['-z', [0, 0, -1]],
  ])('points %s at the sky, about the origin of a file that was never moved', (axis, direction) => {
    const transform = stoodUp(bust, IDENTITY_TRANSFORM, axis);
    expect(mat4.transformPoint(worldFromModel(transform), direction)).toEqual(near([0, 1, 0]));
    expect(upAxisOf(transform)).toBe(axis);
  });

  test('keeps a fitted object on the floor', () => {
    const box = placed(bust, stoodUp(bust, fitted(bust, IDENTITY_TRANSFORM, hall), '+z'));
    expect([box.min[1], box.max[1], bounds.center(box)[2]]).toEqual(near([-1, 11, 0]));
  });
});

describe('fitting', () => {
  test('makes it as tall as the scene, on its floor and clear of it', () => {
    const box = placed(bust, fitted(bust, stoodUp(bust, IDENTITY_TRANSFORM, '+z'), hall));
    expect([box.min[1], box.max[1], box.min[0]]).toEqual(near([-1, 11, 16.2]));
  });

  test('twice is the same as once, and keeps a mirrored, stretched shape', () => {
    const once = fitted(bust, { ...IDENTITY_TRANSFORM, scale: [-1, 2, 1] }, hall);
    expect(once.scale).toEqual(near([-0.02, 0.04, 0.02]));
    expect(fitted(bust, once, hall)).toEqual({ ...once, position: near(once.position), scale: near(once.scale) });
  });

  test('has an answer for a flat scene, no scene, and a single point', () => {
    const sizeIn = (scene) => bounds.longestSide(placed(bust, fitted(bust, IDENTITY_TRANSFORM, scene)));
    expect(sizeIn({ min: [0, 0, 0], max: [40, 0, 40] })).toBeCloseTo(10);
    expect(sizeIn(bounds.EMPTY)).toBeCloseTo(1);
    expect(fitted({ min: [1, 1, 1], max: [1, 1, 1] }, IDENTITY_TRANSFORM, hall).scale).toEqual([1, 1, 1]);
  });
});

test.each([
  ['a first file', [500], 0, [undefined]],
  ['ten times larger or smaller, and no less', [20, 19.9, 0.2, 0.21], 2, [10, undefined, 0.1, undefined]],
  ['one drop with a giant', [5, 500, 25], 0, [undefined, 20, undefined]],
  ['one drop of two: the larger gives way', [500, 25], 0, [20, undefined]],
  ['a point has no size to judge', [0, 3], 0, [undefined, undefined]],
])('misfits: %s', (_, sizes, sceneSize, ratios) => {
  expect(misfitRatios(sizes, sceneSize)).toEqual(ratios);
});
