import { describe, expect, test } from 'vitest';
import { product } from '../../geometry/maths/arrays.ts';
import { range } from './butterflies.ts';
import { bufferSizes, SCRATCH_ARRAYS } from './buffers.ts';
import { balancedFactors, isSmooth } from './factors.ts';
import { hostFft } from './host-fft.ts';
import { planFft } from './plan.ts';
import { referenceDft, relativeL2Error } from './reference-dft.ts';

const DEFAULT_LIMITS = {
  maxRadix: 16,
  targetInvocations: 128,
  maxInvocations: 256,
  maxWorkgroupBytes: 16384,
  splitExchange: false,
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
    expect(rows).toMatchObject({ source: { array: 'input' }, target: { array: 'output' }, across: { source: false } });
    expect(columns).toMatchObject({
      length: 1080,
      source: { array: 'output' },
      across: { source: true },
      shape: { tile: 4 },
    });
  });

  test('any length fits default limits, and is one kernel up to 1025', () => {
    for (const length of range(2100).slice(1)) {
      for (const problem of [
        { lengths: [length], batch: 99 },
        { lengths: [length, 99], axes: [0] },
      ]) {
        const { passes } = planFft(problem, DEFAULT_LIMITS);
        if (length <= 1025 && problem.batch) expect(passes.length).toBe(1);
        const fits = ({ shape }) =>
          shape.invocations <= 256 && (shape.stages.length === 1 || 8 * shape.tile * shape.pitch <= 16384);
        expect(passes.every(fits), `${length}`).toBe(true);
      }
    }
  });

  test('scratch stays within twice the data', () => {
    const variants = [{}, { inPlace: true }, { store: '' }].flatMap((placement) =>
      [{}, { real: true }, { real: true, direction: 'inverse' }].map((kind) => ({ ...placement, ...kind })),
    );
    for (const lengths of [[2 ** 24], [3 ** 13], [512, 512, 512], [8192, 8192], [6, 2 ** 20]]) {
      for (const variant of variants) {
        const plan = planFft({ lengths, ...variant }, DEFAULT_LIMITS);
        const sizes = bufferSizes(plan);
        const scratch = SCRATCH_ARRAYS.reduce((sum, name) => sum + (sizes.get(name) ?? 0), 0);
        const spectrum = plan.problem[variant.direction ? 'input' : 'output'];
        expect(scratch, JSON.stringify([lengths, variant])).toBeLessThanOrEqual(2 * 8 * product(spectrum.lengths));
      }
    }
  });

  test.each([1, 2, 96, 160, 17 * 19, 3 * 1024])('the host FFT of %i agrees with the definition', (length) => {
    const values = Float64Array.from({ length: 2 * length }, (_, index) => Math.cos(index * index));
    expect(relativeL2Error(hostFft(values.slice()), referenceDft(values, [length]))).toBeLessThan(1e-14);
  });

  test.each([
    [{ lengths: [] }, 'length', '1 to 64 lengths'],
    [{ lengths: [0] }, 'length', 'length 0'],
    [{ lengths: [2.5] }, 'length', 'length 2.5'],
    [{ lengths: [8, 2], axes: [2] }, 'axes', 'no axis 2'],
    [{ lengths: [8, 2], axes: [] }, 'axes', 'not 0'],
    [{ lengths: [8, 2], axes: [1, -1], real: true }, 'axes', 'only once'],
    [{ lengths: [8], direction: 'backward' }, 'option', 'forward or inverse, not backward'],
    [{ lengths: [8], precision: 'half' }, 'option', 'single or double'],
    [{ lengths: [8], real: true, input: { planar: true } }, 'option', 'cannot be planar'],
    [{ lengths: [8], inPlace: true, load: '' }, 'option', 'cannot be in place'],
    [{ lengths: [8], inPlace: true, output: { offset: 1 } }, 'strides', 'one layout'],
    [{ lengths: [4, 8], inPlace: true, real: true, input: { strides: [8, 1] } }, 'strides', 'each real row'],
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
