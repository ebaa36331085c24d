import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextBytes } from './text-bytes.ts';

const written = (write) => Buffer.from(write(new TextBytes(0)).bytes).toString();

test('a coordinate reads back as the same single-precision value', () => {
  const near = fc.double({ min: -6, max: 8, noNaN: true }).map((exponent) => Math.fround(10 ** exponent));
  const even = fc.integer().map((whole) => Math.fround(whole / 3e6));
  const property = fc.property(fc.oneof(fc.float({ noNaN: true, noDefaultInfinity: true }), near, even), (value) => {
    expect(Math.fround(Number(written((text) => text.coordinate(value, 0))))).toBe(value + 0);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test('numbers have no needless digits', () => {
  const values = [0, -0, 1, -0.1, 25.4, 1000, 0.00012, 9999999, 1e7, 1 + 2 ** -23].map(Math.fround);
  expect(values.map((value) => written((text) => text.coordinate(value, 0))).join(' ')).toBe(
    '0 0 1 -0.1 25.4 1000 0.00012 9999999 10000000 1.0000001',
  );
  expect(
    written((text) =>
      text
        .coordinate(0.5, 4e6)
        .text(' é ')
        .integer(2 ** 31 - 1),
    ),
  ).toBe('4000000.5 é 2147483647');
  expect([0.25, -1e-9, -0.9999999, 12345.6789012].map((value) => written((text) => text.rounded(value, 6)))).toEqual([
    '0.25',
    '0',
    '-1',
    '12345.678901',
  ]);
});
