import { expect, test } from 'vitest';
import { cropOriginPx, cropSize } from './crop.ts';

test('a crop is centred, and keeps sides that already factor', () => {
  expect(cropSize({ width: 1920, height: 1080 })).toEqual({ width: 1920, height: 1080 });
  const frame = { width: 1366, height: 769 };
  expect(cropSize(frame)).toEqual({ width: 1350, height: 768 });
  expect(cropOriginPx(cropSize(frame), frame)).toEqual([8, 0]);
});

test('every side up to 8192 is cut to the largest product of 2, 3, 5 and 7 within it', () => {
  const products = new Set([1]);
  for (const product of products)
    for (const prime of [2, 3, 5, 7]) if (product * prime <= 8192) products.add(product * prime);
  let largest = 1;
  for (let side = 1; side <= 8192; side++) {
    if (products.has(side)) largest = side;
    expect(cropSize({ width: side, height: 1 }).width).toBe(largest);
  }
});
