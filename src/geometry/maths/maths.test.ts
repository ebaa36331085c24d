import { expect, test } from 'vitest';
import * as bounds from './bounds.ts';
import { clipFromView, lookAt, rayThrough } from '../cameras/camera.ts';
import { fromHalf, toHalf } from './half.ts';
import * as mat4 from './mat4.ts';
import { packSplats } from '../splats/pack-splats.ts';
import * as quat from './quat.ts';
import { randomSplats } from '../splats/random-splats.ts';
import { SPLATS_PER_PAGE } from '../splats/splats.ts';

const near = (values) => values.map((value) => expect.closeTo(value, 9));

test('a transform scales, turns and moves, and its inverse undoes that', () => {
  const eighth = quat.fromAxisAngle([0, 0, 2], Math.PI / 4);
  const matrix = mat4.compose([10, 20, 30], quat.multiply(eighth, eighth), [2, 3, -1]);
  expect(mat4.transformPoint(matrix, [1, 1, 1])).toEqual(near([7, 22, 29]));
  expect(mat4.determinant(matrix)).toBeCloseTo(-6);
  expect(mat4.multiply(mat4.invert(matrix), matrix)).toEqual(near(mat4.IDENTITY));
  expect(bounds.transform({ min: [0, 0, 0], max: [1, 1, 1] }, matrix)).toEqual({
    min: near([7, 20, 29]),
    max: near([10, 22, 30]),
  });
});

test('a box keeps its own size when it is tilted, and lists it by the nearest axes', () => {
  const sizeAt = (degrees) => {
    const matrix = mat4.compose([5, 0, 0], quat.fromAxisAngle([1, 0, 0], (degrees * Math.PI) / 180), [2, -2, 2]);
    return bounds.ownSize({ min: [0, 0, 0], max: [1, 2, 3] }, matrix);
  };
  expect([0, 30, 60, 90].map(sizeAt)).toEqual(
    [
      [2, 4, 6],
      [2, 4, 6],
      [2, 6, 4],
      [2, 6, 4],
    ].map(near),
  );
});

test('a camera has x right and y down, and its rays and projection agree', () => {
  const camera = {
    worldFromView: lookAt([0, 0, 5], [0, 0, 0], [0, 1, 0]),
    width: 200,
    height: 100,
    fx: 100,
    fy: 50,
    near: 0.5,
  };
  expect(rayThrough(camera, 200, 0)).toEqual({ origin: [0, 0, 5], direction: near([1, 1, -1]) });
  expect(mat4.transformPoint(clipFromView(camera), [1, -1, 1])).toEqual(near([1, 1, 0.5]));
  expect(mat4.determinant(lookAt([0, 5, 0], [0, 0, 0], [0, 1, 0]))).toBeCloseTo(1);
});

test('every half float survives a round trip, and others go to the nearest', () => {
  for (let bits = 0; bits < 0x7bff; bits++) {
    const [value, step] = [fromHalf(bits), fromHalf(bits + 1) - fromHalf(bits)];
    if (toHalf(value + 0.4 * step) !== bits || toHalf(value + 0.6 * step) !== bits + 1) expect.fail(`near ${value}`);
  }
  expect([1, -2, 1e9, -Infinity, NaN].map(toHalf)).toEqual([0x3c00, 0xc000, 0x7bff, 0xfbff, 0]);
});

test('packed splats keep their order across pages, count NaNs, and frame without strays', async () => {
  const block = randomSplats({ count: 60_000, seed: 1 });
  block.positions.set([NaN, 0, 0, 500, 0, 0]);
  const splats = await packSplats({
    count: 18 * block.count,
    shDegree: 0,
    blocks: Array.from({ length: 18 }, () => block),
  });
  expect(splats).toMatchObject({ count: 18 * (block.count - 1), dropped: 18, bounds: { max: { 0: 500 } } });
  expect(splats.pages.map(({ count }) => count)).toEqual([SPLATS_PER_PAGE, 18 * block.count - SPLATS_PER_PAGE]);
  expect(new Float32Array(splats.pages[1].centers.buffer)[0]).toBe(
    block.positions[3 * (SPLATS_PER_PAGE % block.count)],
  );
  expect(bounds.longestSide(splats.coreBounds)).toBeCloseTo(1.92, 1);
});
