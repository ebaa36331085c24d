import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../geometry/random.ts';
import { DEVICE_KINDS, POISON, poisonedBuffer, readWords, testBuffer, testGpu } from '../gpu/test-gpu.ts';
import { range } from './butterflies.ts';
import { isSmooth } from './factors.ts';
import { Fft } from './fft.ts';
import { product } from './problem.ts';
import { referenceDft, relativeL2Error } from './reference-dft.ts';

const BOUND = 1e-6;
const SMOOTH_LENGTHS = range(8193).slice(1).filter(isSmooth);
/** What a software GPU plans with. */
const NO_EXCHANGES = { maxWorkgroupBytes: 0 };
/** Makes short lengths take the paths of very long ones. */
const TINY_WORKGROUPS = { maxRadix: 4, maxWorkgroupBytes: 256, maxInvocations: 8, targetInvocations: 8 };

function noise(elements, seed = elements) {
  const random = seededRandom(seed);
  return Float32Array.from({ length: 2 * elements }, () => 2 * random() - 1);
}

describe.each(DEVICE_KINDS)('FFT at $kind', async (options) => {
  const gpu = await testGpu(options);
  const { software } = gpu.adapter;
  // The software GPU compiles slowly, so cases whose plans do not depend on the limits run there once.
  const testOnce = test.skipIf(software && !options.portable);

  // What a real GPU plans with, forced so that the software GPU tests it too.
  const exchanges = { maxWorkgroupBytes: gpu.device.limits.maxComputeWorkgroupStorageSize };

  async function transform(problem, values, tuning = exchanges) {
    const fft = await Fft.prepare(gpu, problem, { tuning });
    const [input, output] = [testBuffer(gpu, values), poisonedBuffer(gpu, values.length + 2)];
    gpu.submit('fft', (recorder) => fft.record(recorder, { input, output }));
    const words = await readWords(gpu, output);
    expect([...words.subarray(values.length)]).toEqual([POISON, POISON]);
    expect(relativeL2Error(new Float32Array(await gpu.read(input)), values)).toBe(0);
    for (const held of [fft, input, output]) held.release();
    return { result: new Float32Array(words.buffer, 0, values.length), passes: fft.plan.passes.length };
  }

  /** Returns the number of passes. */
  async function expectDft(lengths, batch, tuning) {
    const values = noise(batch * product(lengths));
    const { result, passes } = await transform({ lengths, batch }, values, tuning);
    expect(relativeL2Error(result, referenceDft(values, lengths)), `${batch} of ${lengths}`).toBeLessThan(BOUND);
    return passes;
  }

  testOnce('every radix', async () => {
    for (const radix of range(17).slice(1).filter(isSmooth)) await expectDft([radix], 131);
  });

  const random = seededRandom(options.portable ? 1 : 2);
  const sample = range(software ? 3 : 16).map(() => SMOOTH_LENGTHS[Math.floor(random() * SMOOTH_LENGTHS.length)]);
  test.each(import.meta.env.VITE_ALL_FFT_LENGTHS ? SMOOTH_LENGTHS : sample)('length %i', async (length) => {
    const batch = length < 1000 ? 5 : 1;
    await Promise.all([expectDft([length], batch), expectDft([length], batch, NO_EXCHANGES)]);
  });

  testOnce('the longest lines that one workgroup takes, and the first that it does not', async () => {
    await expectDft([1920], 2);
    await expectDft([2048], 2);
    expect(await expectDft([2058], 2)).toBe(options.portable ? 2 : 1);
  });

  test('columns in one pass and in two', async () => {
    await expectDft([512, 6], 1);
    await expectDft([1080, 5], 1);
  });

  testOnce('the longest viewport side', async () => {
    await expectDft([8192], 1);
    await expectDft([2, 8192], 1, NO_EXCHANGES);
  });

  testOnce('axes of three and four passes', async () => {
    expect(await expectDft([210], 3, TINY_WORKGROUPS)).toBe(3);
    expect(await expectDft([1000, 9], 1, TINY_WORKGROUPS)).toBe(1 + 4);
  });

  testOnce('batches in two and three dimensions, and axes of one', async () => {
    await expectDft([45, 56], 3);
    await expectDft([6, 35, 20], 2);
    await expectDft([7, 1, 1], 2);
  });

  testOnce('more workgroups than one row of a dispatch', async () => {
    await expectDft([4], 4100, { targetInvocations: 1 });
  });

  testOnce('the inverse is the conjugate transform, and undoes the forward one', async () => {
    for (const [lengths, tuning] of [
      [[6, 40], exchanges],
      [[21, 80], NO_EXCHANGES],
      [[360], TINY_WORKGROUPS],
    ]) {
      const values = noise(product(lengths));
      const { result: spectrum } = await transform({ lengths }, values, tuning);
      const { result } = await transform({ lengths, direction: 'inverse' }, spectrum, tuning);
      expect(relativeL2Error(result, values)).toBeLessThan(BOUND);
    }
    const values = noise(7);
    const { result } = await transform({ lengths: [7], direction: 'inverse', scale: -3 }, values);
    expect(
      relativeL2Error(
        result,
        referenceDft(values, [7], 1).map((value) => -3 * value),
      ),
    ).toBeLessThan(BOUND);
  });

  test.skipIf(software)('large shapes, as sums of plane waves whose spectra are known', async () => {
    for (const lengths of [[2 ** 23], [3 * 5 ** 4 * 7 ** 3], [1080, 1920], [2048, 4096], [128, 256, 256]]) {
      const count = product(lengths);
      const [values, expected] = [new Float32Array(2 * count), new Float32Array(2 * count)];
      const random = seededRandom(count);
      for (let wave = 0; wave < 3; wave++) {
        const cycles = lengths.map((length) => Math.floor(random() * length));
        expected[2 * cycles.reduce((index, k, axis) => index * lengths[axis] + k, 0)] += count;
        for (let element = 0; element < count; element++) {
          let turns = 0;
          for (let axis = lengths.length - 1, rest = element; axis >= 0; rest = Math.floor(rest / lengths[axis--])) {
            turns += (((rest % lengths[axis]) * cycles[axis]) % lengths[axis]) / lengths[axis];
          }
          values[2 * element] += Math.cos(2 * Math.PI * turns);
          values[2 * element + 1] += Math.sin(2 * Math.PI * turns);
        }
      }
      expect(relativeL2Error((await transform({ lengths }, values)).result, expected), lengths.join()).toBeLessThan(
        BOUND,
      );
    }
  });

  testOnce('strides and offsets, with the gaps left alone', async () => {
    const [lengths, batch] = [[6, 20], 2];
    const layouts = {
      input: { strides: [2, 13], batchStride: 1, offset: 5 },
      output: { strides: [43, 2], batchStride: 300, offset: 3 },
    };
    const [inputWords, outputWords] = Object.values(layouts).map(({ strides, batchStride, offset }) =>
      range(240).flatMap((i) => {
        const at =
          offset + Math.floor(i / 120) * batchStride + (Math.floor(i / 20) % 6) * strides[0] + (i % 20) * strides[1];
        return [2 * at, 2 * at + 1];
      }),
    );
    const values = noise(300);
    const expected = referenceDft(
      inputWords.map((word) => values[word]),
      lengths,
    );
    for (const tuning of [exchanges, TINY_WORKGROUPS]) {
      const fft = await Fft.prepare(gpu, { lengths, batch, ...layouts }, { tuning });
      const output = poisonedBuffer(gpu, 1200);
      gpu.submit('fft', (recorder) => fft.record(recorder, { input: testBuffer(gpu, values), output }));
      const words = await readWords(gpu, output);
      const result = new Float32Array(words.buffer);
      expect(
        relativeL2Error(
          outputWords.map((word) => result[word]),
          expected,
        ),
      ).toBeLessThan(BOUND);
      expect(words.filter((word) => word === POISON).length).toBe(1200 - outputWords.length);
    }
  });

  testOnce('callbacks with bindings of their own, in one pass and in several', async () => {
    const load = `
      @group(1) @binding(0) var<storage> reals: array<f32>;
      @group(1) @binding(1) var<uniform> gain: f32;
      fn load(offset: u32) -> vec2f { return vec2f(gain * reals[offset], 0); }`;
    const store = `
      @group(2) @binding(0) var<storage, read_write> swapped: array<vec2f>;
      fn store(offset: u32, value: vec2f) { swapped[offset] += value.yx; }`;
    for (const [lengths, tuning, scratchCount] of [
      [[6], exchanges, 0],
      [[18], exchanges, 0],
      [[12, 10], TINY_WORKGROUPS, 2],
    ]) {
      const reals = noise(product(lengths) / 2);
      const fft = await Fft.prepare(gpu, { lengths, load, store }, { tuning });
      expect(fft.scratchSizes.length).toBe(scratchCount);
      const swapped = testBuffer(gpu, new Float32Array(2 * reals.length));
      gpu.submit('fft', (recorder) =>
        fft.record(recorder, { bindings: { reals: testBuffer(gpu, reals), gain: 2, swapped } }),
      );
      const expected = referenceDft(
        [...reals].flatMap((real) => [2 * real, 0]),
        lengths,
      );
      const result = new Float32Array(await gpu.read(swapped));
      expect(
        relativeL2Error(
          result.map((_, word) => result[word ^ 1]),
          expected,
        ),
      ).toBeLessThan(BOUND);
    }
  });

  test('what cannot run gets a typed error that says why', async () => {
    const failure = (reason, text) => ({ name: 'FftError', reason, message: expect.stringContaining(text) });
    await expect(Fft.prepare(gpu, { lengths: [4], load: 'fn load() {' })).rejects.toMatchObject(
      failure('callback', 'load'),
    );
    await expect(Fft.prepare(gpu, { lengths: [4], store: '' })).rejects.toMatchObject(failure('callback', 'store'));
    await expect(Fft.prepare(gpu, { lengths: [32768, 65536] })).rejects.toMatchObject(
      failure('too-large', 'maxStorageBufferBindingSize'),
    );
    const fft = await Fft.prepare(gpu, { lengths: [4] });
    const [whole, short] = [poisonedBuffer(gpu, 8), poisonedBuffer(gpu, 7)];
    const run = (buffers) => () => gpu.submit('fft', (recorder) => fft.record(recorder, buffers));
    expect(run({ input: whole, output: short })).toThrow('output needs a buffer of 32 bytes, and has 28');
    expect(run({ output: whole })).toThrow('input needs a buffer');
    expect(run({ input: whole, output: whole })).toThrow('different buffers');
  });
});
