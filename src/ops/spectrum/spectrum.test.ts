import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { findPeaks } from './peaks.ts';
import { trueResolution } from './resolution.ts';

/** The DFT under the Hann window by its definition, along the rows and then down the columns. */
function halfPlane(width, height, at) {
  const transform = (line, bins) =>
    Array.from({ length: bins }, (_, k) => {
      let [real, imaginary] = [0, 0];
      line.forEach(([a, b], n) => {
        const weight = (1 - Math.cos((2 * Math.PI * (n + 0.5)) / line.length)) / line.length;
        const angle = (-2 * Math.PI * k * n) / line.length;
        real += weight * (a * Math.cos(angle) - b * Math.sin(angle));
        imaginary += weight * (a * Math.sin(angle) + b * Math.cos(angle));
      });
      return [real, imaginary];
    });
  const rows = Array.from({ length: height }, (_, y) =>
    transform(
      Array.from({ length: width }, (_, x) => [at(x, y), 0]),
      width,
    ),
  );
  const columns = rows[0].map((_, x) =>
    transform(
      rows.map((row) => row[x]),
      (height >> 1) + 1,
    ),
  );
  return {
    width,
    height,
    bins: Float32Array.from(columns[0].flatMap((_, y) => columns.flatMap((column) => column[y]))),
  };
}

const peaksOf = (width, height, at) => findPeaks({ ...halfPlane(width, height, at), meanReach: 1 });

test.each([
  [0.25, 0],
  [0, 0.2],
  [0.5, 0],
  [0, 0.5],
  [0.5, 0.5],
  [0.3, -0.13],
  [5.5 / 45, 0],
])('a grating of (%f, %f) has one peak, wherever it lies', (fx, fy) => {
  const peaks = peaksOf(45, 32, (x, y) => 0.5 + 0.2 * Math.cos(2 * Math.PI * (fx * x + fy * y)));
  expect(peaks).toMatchObject([{ fx: expect.closeTo(fx, 2), fy: expect.closeTo(fy, 2) }]);
});

test('noise, a flat picture and a single pixel have no peaks', () => {
  expect(peaksOf(45, 32, seededRandom(1))).toEqual([]);
  expect(peaksOf(45, 32, () => 0.7)).toEqual([]);
  expect(peaksOf(1, 1, () => 0.7)).toEqual([]);
});

test('repeated pixels count as an enlargement, and a repeated tile does not', () => {
  const random = seededRandom(2);
  const tile = Array.from({ length: 32 * 32 }, random);
  const size = { width: 96, height: 72 };
  // Both pictures have detail down to single pixels.
  const frequencies = Array.from({ length: 37 }, (_, ring) => ring / 72);
  const needs = (at) =>
    trueResolution({ size, plane: halfPlane(96, 72, at), radial: { frequencies, power: frequencies.map(() => 1e-5) } });
  expect(needs((x, y) => tile[Math.floor(y / 3) * 32 + Math.floor(x / 3)])).toMatchObject({
    width: 32,
    height: 24,
    enlarged: true,
  });
  expect(needs((x, y) => tile[(y % 12) * 32 + (x % 12)])).toMatchObject({ ...size, enlarged: false });
});
