import { expect, test } from 'vitest';
import { agreementLimit } from './agreement.ts';
import { sliceOf, valueAt } from './slices.ts';

const frequencies = [0, 1, 2, 3, 4, 5];

test('agreement ends where the correlation falls through a half and stays there', () => {
  expect(agreementLimit(frequencies, [1, 0.2, 0.75, 0.25, 0.1, 0])).toEqual({ featureSize: 0.4, atGridLimit: false });
  expect(agreementLimit(frequencies, [1, 1, 0.3, 0.9, 0.8, 0.7])).toEqual({ featureSize: 0.2, atGridLimit: true });
  expect(agreementLimit(frequencies, [1, 0, 0, 0, 0, 0]).featureSize).toBe(1);
});

test('a slice holds the plane asked for, with every value of a corner', () => {
  const grid = { size: [2, 3, 4] } as const;
  const digits = Float32Array.from(
    { length: 24 },
    (_, i) => (i % 2) + 10 * (Math.floor(i / 2) % 3) + 100 * Math.floor(i / 6),
  );
  expect([...sliceOf(grid, digits, 0, 1).values.subarray(0, 5)]).toEqual([1, 101, 201, 301, 11]);
  expect([...sliceOf(grid, digits, 1, 2).values.subarray(0, 3)]).toEqual([20, 21, 120]);
  expect(valueAt(sliceOf(grid, digits, 2, 3), 0.5, 1.25)).toBe(313);
  const pairs = Float32Array.from([...digits].flatMap((value) => [value, -value]));
  expect([...sliceOf(grid, pairs, 2, 1).values.subarray(0, 4)]).toEqual([100, -100, 101, -101]);
});
