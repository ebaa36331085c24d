import { describe, expect, test } from 'vitest';
import { range } from './butterflies.ts';
import { balancedFactors, isSmooth } from './factors.ts';
import { planFft } from './plan.ts';
import { product } from './problem.ts';
import { referenceDft } from './reference-dft.ts';

const DEFAULT_LIMITS = {
  maxRadix: 16,
  targetInvocations: 128,
  maxInvocations: 256,
  maxWorkgroupBytes: 16384,
  columnTile: 16,
  minColumnTile: 4,
};

describe('FFT plans', () => {
  test('the reference DFT has the signs of NumPy', () => {
    const spectrum = referenceDft([1, 0, 2, 0, 3, 0, 4, 0], [4]);
    expect([...spectrum].map((value) => Math.round(value) + 0)).toEqual([10, 0, -2, 2, -2, 0, -2, -2]);
  });

  test('radices are few and even', () => {
    expect(balancedFactors(1024, 16)).toEqual([16, 8, 8]);
    expect(balancedFactors(1000, 16)).toEqual([10, 10, 10]);
    expect(balancedFactors(2 ** 24, 1536)).toEqual([256, 256, 256]);
    expect(balancedFactors(49, 4)).toEqual([7, 7]);
  });

  test.each([8, 16])(
    'every side up to 8192 fits default limits as a row and as a column, up to radix %i',
    (maxRadix) => {
      for (const side of range(8193).slice(2).filter(isSmooth)) {
        const { passes } = planFft({ lengths: [side, side] }, { ...DEFAULT_LIMITS, maxRadix });
        expect(product(passes.map(({ length }) => length))).toBe(side * side);
        expect(passes.length).toBeLessThanOrEqual(4);
        for (const { length, lineCount, shape } of passes) {
          expect(length * lineCount).toBe(side * side);
          expect(product(shape.stages.map(({ radix }) => radix))).toBe(length);
          expect(shape.invocations).toBeLessThanOrEqual(256);
          if (shape.stages.length > 1) expect(8 * shape.tile * shape.pitch).toBeLessThanOrEqual(16384);
        }
      }
    },
  );

  test('columns are read in tiles, in place, and without scratch', () => {
    const [rows, columns] = planFft({ lengths: [1080, 1920] }, { ...DEFAULT_LIMITS, maxWorkgroupBytes: 49152 }).passes;
    expect(rows).toMatchObject({
      length: 1920,
      source: { array: 'input', across: false },
      target: { array: 'output' },
    });
    expect(columns).toMatchObject({ length: 1080, source: { array: 'output', across: true }, shape: { tile: 4 } });
  });

  test.each([
    [{ lengths: [] }, 'length', 'one to three'],
    [{ lengths: [2, 2, 2, 2] }, 'length', 'one to three'],
    [{ lengths: [0] }, 'length', 'length 0'],
    [{ lengths: [2.5] }, 'length', 'length 2.5'],
    [{ lengths: [8, 22] }, 'length', '22 has a prime factor above 7'],
    [{ lengths: [8], batch: 0 }, 'length', 'batch of 0'],
    [{ lengths: [8], scale: NaN }, 'scale', 'NaN'],
    [{ lengths: [8], input: { strides: [1, 1] } }, 'strides', '2 input strides'],
    [{ lengths: [8], output: { offset: -1 } }, 'strides', 'not negative'],
    [{ lengths: [4, 4], output: { strides: [3, 1] } }, 'strides', 'overlap'],
    [{ lengths: [4], batch: 2, output: { batchStride: 3 } }, 'strides', 'overlap'],
    [{ lengths: [65536, 65536] }, 'too-large', 'limit'],
  ])('%j is refused', (problem, reason, text) => {
    expect(() => planFft(problem, DEFAULT_LIMITS)).toThrow(
      expect.objectContaining({ name: 'FftError', reason, message: expect.stringContaining(text) }),
    );
  });
});
