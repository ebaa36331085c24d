import { expect, test } from 'vitest';
import { MotionMeter, reduced, sharpnessOf } from './frame-measures.ts';

const [WIDTH, HEIGHT] = [128, 72];
const pattern = (x, y) =>
  128 + 40 * Math.sin(0.5 * x + 2 * Math.sin(0.31 * y)) + 40 * Math.sin(0.43 * y + 2 * Math.cos(0.23 * x));
const imageOf = (valueAt) => ({
  width: WIDTH,
  height: HEIGHT,
  values: Float32Array.from({ length: WIDTH * HEIGHT }, (_, i) => valueAt(i % WIDTH, Math.floor(i / WIDTH))),
});

test('a channel is reduced to the means of its squares', () => {
  const values = [9, 1, 9, 3, 9, 10, 9, 20, 9, 9, 9, 5, 9, 7, 9, 30, 9, 40];
  const small = reduced({ width: 4, height: 2, values, offset: 1, pixelStride: 2, rowStride: 10 }, 2);
  expect(small).toEqual({ width: 2, height: 1, values: Float32Array.of(4, 25) });
});

test('motion is followed from frame to frame through a change of exposure, and a cut is infinitely far', () => {
  const meter = new MotionMeter(imageOf(pattern));
  const distances = [0, 2, 4, 6].map((shift) => meter.distanceTo(imageOf((x, y) => pattern(x - shift, y) + 3 * shift)));
  expect(distances).toEqual([0, 2, 4, 6]);
  expect(meter.distanceTo(imageOf((x, y) => pattern(2.3 * y, 1.7 * x)))).toBe(Infinity);
});

test.each([
  [1, 0],
  [0, 1],
  [1, 1],
])('a frame that is shaken along (%i, %i) is less sharp', (across, down) => {
  const shaken = (x, y) => [-2, -1, 0, 1, 2].reduce((sum, i) => sum + pattern(x + i * across, y + i * down) / 5, 0);
  expect(sharpnessOf(imageOf(shaken))).toBeLessThan(0.7 * sharpnessOf(imageOf(pattern)));
});
