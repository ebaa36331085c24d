import { expect, test } from 'vitest';
import * as mat4 from '../maths/mat4.ts';
import * as quat from '../maths/quat.ts';
import { EMPTY_MODEL } from '../models/model.ts';
import { packSplats } from '../splats/pack-splats.ts';
import { randomSplats } from '../splats/random-splats.ts';
import { formatPercent } from './deviation-facts.ts';
import { summarise } from './deviation.ts';
import { fitPairs } from './fit-pairs.ts';
import { surfaceOf } from './surface.ts';

const near = (values) => Array.from(values, (value) => expect.closeTo(value, 5));

test('figures go by weight, and leave out what is too far', () => {
  const deviations = { distances: Float32Array.of(-3, 0.5, 2, 100), weights: Float32Array.of(1, 2, 1, 4) };
  const figures = summarise(deviations, 10, { tolerance: 1, maxDistance: 50 });
  expect(figures).toMatchObject({
    count: 3,
    mean: 1.5,
    rms: Math.sqrt(13.5 / 4),
    max: 3,
    signedMean: 0,
    lowest: -3,
    highest: 2,
  });
  expect(figures).toMatchObject({ below: 0.25, within: 0.5, above: 0.25, leftOut: 0.5, scale: 4 });
  expect([5, 22, 30].map((bin) => figures.histogram[bin])).toEqual([0.25, 0.5, 0.25]);
  expect(() => summarise(deviations, 10, { maxDistance: 0.1 })).toThrow('no part of it is within 0.1');
});

test('an exact copy still has a scale, and one place out of tolerance keeps a share from 100%', () => {
  expect(summarise({ distances: new Float32Array(9) }, 3)).toMatchObject({ max: 0, within: 1, scale: 4e-5 });
  expect([1, 0.99999, 0.00001, 0].map(formatPercent)).toEqual(['100%', '99.9%', '<0.1%', '0%']);
});

test('three pairs give the motion between them, but not if they lie on a line', () => {
  const motion = mat4.compose([5e5, 2, 3], quat.fromAxisAngle([0.6, 0, 0.8], 2.5), [2, 2, 2]);
  const pairsOf = (points) => points.map((point) => [point, mat4.transformPoint(motion, point)]);
  const pairs = pairsOf([
    [0, 0, 0],
    [1, 0, 0],
    [0, 2, 1],
  ]);
  expect(fitPairs(pairs, true)).toEqual({ matrix: near(motion), rms: expect.closeTo(0, 6) });
  expect(mat4.meanScale(fitPairs(pairs, false).matrix)).toBeCloseTo(1, 9);
  expect(() =>
    fitPairs(
      pairsOf([
        [0, 0, 0],
        [1, 1, 1],
        [3, 3, 3],
      ]),
      false,
    ),
  ).toThrow('on one line');
});

test('splats are compared by the centres of the solid ones', async () => {
  const block = randomSplats({ count: 3, seed: 1 });
  block.positions.set([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  block.opacities.set([0.9, 0.05, 0.9]);
  const splats = await packSplats({ count: 3, shDegree: 3, blocks: [block] });
  const { positions, origin } = surfaceOf({ ...EMPTY_MODEL, splats: [splats] }, mat4.translation([10, 0, 0]));
  expect(Array.from(positions, (value, i) => value + origin[i % 3]).sort((a, b) => a - b)).toEqual(
    near([2, 3, 8, 9, 11, 17]),
  );
});
