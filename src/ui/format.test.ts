import { expect, test } from 'vitest';
import { formatBytes, formatNumber, formatRatio, formatShare, formatTimeLeft } from './format.ts';

test('sizes never show four digits', () => {
  const sizes = [0, 999, 1000, 1536, 1024 ** 2 - 1, 3.25 * 1024 ** 3];
  expect(sizes.map(formatBytes)).toEqual(['0 B', '999 B', '0.977 kB', '1.5 kB', '1 MB', '3.25 GB']);
});

test('numbers keep their whole part and drop rounding dust', () => {
  const values = [-1e-16, 0.00123456, -12.3456, 4_512_345.6];
  expect(values.map(formatNumber)).toEqual(['0', '0.001235', '-12.35', '4512346']);
});

test('time left is never zero, nor 60 seconds', () => {
  expect([0, 12.2, 59.5, 400].map(formatTimeLeft)).toEqual(['1 s left', '13 s left', '1 min left', '7 min left']);
});

test('ratios have two digits, and a small share is not shown as none', () => {
  expect([0.043, 5.24, 1498.1].map(formatRatio)).toEqual(['0.043×', '5.2×', '1,500×']);
  expect([0, 0.003, 0.005, 0.346].map(formatShare)).toEqual(['0%', '<1%', '1%', '35%']);
});
