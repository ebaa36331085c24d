import { expect, test } from 'vitest';
import { fftJob } from './fft-job.ts';

const FORWARD = { inverse: false, real: false };
const TO_REAL = { inverse: true, real: true };

/** What the GPU is given, back at the array's own scale. */
function given(array, settings) {
  const job = fftJob(array, settings);
  return [...job.result(job.values.buffer).data];
}

test.each([
  [Float32Array, 'single'],
  [Float64Array, 'double'],
  [Uint8Array, 'double'],
])('real values of %o are transformed as complex ones in %s', (Numbers, precision) => {
  const array = { data: Numbers.of(1, 2), shape: [2] };
  expect(fftJob(array, FORWARD).problem).toMatchObject({ lengths: [2], axes: [0], precision });
  expect(given(array, FORWARD)).toEqual([1, 0, 2, 0]);
});

test('a half spectrum is cut or padded along the last of the axes', () => {
  const array = { data: Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8), shape: [2, 2], complex: true };
  expect(fftJob(array, TO_REAL).problem.lengths).toEqual([2, 2]);
  expect(given(array, { ...TO_REAL, length: 1 })).toEqual([1, 2, 5, 6]);
  expect(given(array, { ...TO_REAL, length: 5 })).toEqual([1, 2, 3, 4, 0, 0, 5, 6, 7, 8, 0, 0]);
  expect(given(array, { ...TO_REAL, length: 4, axes: [1, 0] })).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0]);
});

test.each([1e300, 1e-300, 0])("values of %d are brought into a float's range, exactly", (size) => {
  const array = { data: Float64Array.of(size, size / 3), shape: [1], complex: true };
  const [scaled] = fftJob(array, FORWARD).values;
  expect(scaled > 1e-10 && scaled < 1e20).toBe(size > 0);
  expect(given(array, FORWARD)).toEqual([size, size / 3]);
});

test('an array that is empty along another axis stays empty', () => {
  const job = fftJob({ data: new Float32Array(), shape: [0, 4] }, { inverse: false, real: true, axes: [-1] });
  expect(job.result(job.values.buffer)).toEqual({ data: new Float32Array(), shape: [0, 3], complex: true });
});

test.each([
  [{ shape: [] }, FORWARD, 'no axis to transform'],
  [{ shape: [0] }, FORWARD, 'axis 0 is empty'],
  [{ shape: [2] }, { ...FORWARD, axes: [-2] }, 'no axis -2'],
  [{ shape: [1], complex: true }, { inverse: false, real: true }, 'are complex'],
  [{ shape: [1], complex: true }, TO_REAL, 'needs a --length'],
  [{ shape: [2] }, { ...TO_REAL, length: 2 ** 40 }, 'the limit is'],
])('%j with %j is refused', (array, settings, text) => {
  expect(() => fftJob({ data: new Float32Array(2), ...array }, settings)).toThrow(text);
});
