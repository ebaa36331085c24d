import { afterAll, describe, expect, test } from 'vitest';
import { requestDevice } from '../gpu/device.ts';
import { Gpu } from '../gpu/gpu.ts';
import { product } from '../../geometry/maths/arrays.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { DEVICE_KINDS, poisonedBuffer, testBuffer, testGpu } from '../gpu/test-gpu.ts';
import { range } from './butterflies.ts';
import { Fft } from './fft.ts';
import { referenceDft, relativeL2Error } from './reference-dft.ts';
import { expectTransform, noise } from './test-transform.ts';

/** What a software GPU plans with. */
const NO_EXCHANGES = { maxWorkgroupBytes: 0 };
/** Makes short lengths take the paths of very long ones. */
const TINY_WORKGROUPS = {
  maxRadix: 4,
  maxWorkgroupBytes: 256,
  maxInvocations: 8,
  targetInvocations: 8,
  splitExchange: false,
};

const failure = (reason, text) => ({ name: 'FftError', reason, message: expect.stringContaining(text) });

describe.each(DEVICE_KINDS)('FFT at $kind', async (options) => {
  const gpu = await testGpu(options);
  // The software GPU compiles slowly, so cases whose plans do not depend on the limits run there once.
  const testOnce = test.skipIf(gpu.adapter.software && !options.portable);

  // What a real GPU plans with, forced so that the software GPU tests it too.
  const usual = { maxWorkgroupBytes: gpu.device.limits.maxComputeWorkgroupStorageSize };
  // Half the barriers, and so half the time to compile.
  const exchanges = { ...usual, splitExchange: false };
  const smallExchanges = { ...usual, maxRadix: 4 };
  const passesOf = async (problem, tuning = exchanges) =>
    (await expectTransform(gpu, problem, tuning)).fft.plan.passes.length;

  testOnce('every radix', async () => {
    for (const radix of range(17).slice(1)) expect(await passesOf({ lengths: [radix], batch: 131 })).toBe(1);
  });

  const random = seededRandom(options.portable ? 1 : 2);
  testOnce.each(range(4).map(() => 1 + Math.floor(random() * 512)))('length %i', async (length) => {
    await Promise.all(
      [{ ...usual, maxRadix: gpu.adapter.software ? 4 : 16 }, NO_EXCHANGES].map((tuning) =>
        passesOf({ lengths: [length], batch: 5 }, tuning),
      ),
    );
  });

  testOnce('a prime is one kernel where it fits, as a row or a column, and otherwise several', async () => {
    expect(await passesOf({ lengths: [19], batch: 7 })).toBe(1);
    expect(await passesOf({ lengths: [17, 5], axes: [0], direction: 'inverse' })).toBe(1);
    expect(await passesOf({ lengths: [23, 3], direction: 'inverse' }, NO_EXCHANGES)).toBe(1 + 4);
  });

  testOnce('primes that pad to the same convolution share their kernels', async () => {
    const layout = { batch: 2, input: { batchStride: 32 }, output: { batchStride: 32 } };
    const [a, b] = await Promise.all(
      [29, 31].map((length) => expectTransform(gpu, { lengths: [length], ...layout }, NO_EXCHANGES)),
    );
    expect(a.fft.kernels.map(({ id }) => id)).toEqual(b.fft.kernels.map(({ id }) => id));
  });

  // Room for 128 points.
  const narrow = { maxRadix: 4, maxWorkgroupBytes: 1024, splitExchange: false };
  testOnce('the longest line that one workgroup takes, and the first that it does not', async () => {
    expect(await passesOf({ lengths: [128], batch: 2 }, narrow)).toBe(1);
    expect(await passesOf({ lengths: [135], batch: 2 }, narrow)).toBe(2);
  });

  testOnce('columns in one pass and in two', async () => {
    expect(await passesOf({ lengths: [32, 6] }, narrow)).toBe(1 + 1);
    expect(await passesOf({ lengths: [72, 5] }, narrow)).toBe(1 + 2);
  });

  testOnce('axes of three and four passes', async () => {
    expect(await passesOf({ lengths: [210], batch: 3 }, TINY_WORKGROUPS)).toBe(3);
    expect(await passesOf({ lengths: [1000, 9] }, TINY_WORKGROUPS)).toBe(1 + 4);
    await passesOf({ lengths: [2, 8192] }, NO_EXCHANGES);
  });

  testOnce('a small plane is one kernel', async () => {
    expect(await passesOf({ lengths: [12, 20], batch: 3 }, smallExchanges)).toBe(1);
    expect(await passesOf({ lengths: [6, 10], batch: 2, real: true, inPlace: true })).toBe(1);
    expect(await passesOf({ lengths: [6, 5, 4], direction: 'inverse', scale: -3 })).toBe(2);
  });

  testOnce('some axes of many, in any order, twice, and of length one', async () => {
    await passesOf({ lengths: [3, 4, 2, 5], axes: [-1, 1, 1] }, NO_EXCHANGES);
    await passesOf({ lengths: [7, 1, 1], batch: 2 });
  });

  testOnce('more workgroups than one row of a dispatch', async () => {
    await passesOf({ lengths: [4], batch: 4100 }, { targetInvocations: 1 });
  });

  const woven = { strides: [2, 13], batchStride: 1, offset: 5 };
  const spaced = { strides: [43, 2], batchStride: 300, offset: 3 };
  testOnce.each([
    { input: woven, output: spaced },
    { input: { planar: true }, output: { ...spaced, planar: true }, direction: 'inverse' },
    { inPlace: true, input: { ...spaced, planar: true } },
    { inPlace: true },
    { real: true, input: woven, output: { planar: true } },
    { real: true, direction: 'inverse', output: spaced },
    { real: true, inPlace: true },
    { real: true, inPlace: true, direction: 'inverse' },
    { real: true, axes: [1, 0] },
  ])('the layout %j', async (layout) => {
    await passesOf({ lengths: [6, 20], batch: 2, ...layout }, NO_EXCHANGES);
  });

  testOnce.each([1, 2, 21, 34])('real to Hermitian and back at length %i', async (length) => {
    for (const direction of ['forward', 'inverse'])
      await passesOf({ lengths: [length], batch: 3, real: true, direction }, NO_EXCHANGES);
  });

  testOnce('double precision', async () => {
    const double = { precision: 'double', batch: 2 };
    await passesOf({ ...double, lengths: [6], direction: 'inverse', input: { planar: true } }, smallExchanges);
    await passesOf({ ...double, lengths: [12], real: true, inPlace: true }, NO_EXCHANGES);
  });

  testOnce('doubles keep 48 bits through the buffers, at powers of two and at the ends of their range', async () => {
    const values = Float64Array.of(
      0,
      1,
      1 - 2 ** -30,
      -(4 - 2 ** -40),
      1 + 2 ** -24,
      1 + 2 ** -23 - 2 ** -45,
      Math.PI,
      -1e37,
      1e-22,
      1 / 3,
      NaN,
      1,
    );
    const fft = await Fft.prepare(gpu, { lengths: [1], batch: values.length / 2, precision: 'double', inPlace: true });
    const input = testBuffer(gpu, values);
    gpu.submit('fft', (recorder) => fft.record(recorder, { input }));
    const result = new Float64Array(await gpu.read(input));
    values
      .subarray(0, 10)
      .forEach((value, i) =>
        expect(Math.abs(result[i] - value), `${value}`).toBeLessThanOrEqual(2 ** -47 * Math.abs(value)),
      );
    expect(result[10]).toBeNaN();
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
      [[18], exchanges, 0],
      [[12, 10], TINY_WORKGROUPS, 2],
      [[2, 17], NO_EXCHANGES, 3],
    ]) {
      const reals = noise(product(lengths));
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
      ).toBeLessThan(1e-6);
    }
  });

  test('what cannot run gets a typed error that says why', async () => {
    const load = 'fn load(offset: u32) -> vec2f {\n return vec2f(); }';
    const store = 'fn store(offset: u32, value: vec2f) {\n}';
    for (const [callbacks, text] of [
      [{ load: 'fn load() {' }, "'s load callback"],
      [{ store: '' }, "'s store callback"],
      [{ load: load.replace('vec2f()', 'missing'), store }, "'s load callback"],
      [{ load, store: store.replace('}', 'missing(); }') }, "'s store callback"],
    ]) {
      await expect(Fft.prepare(gpu, { lengths: [4], ...callbacks })).rejects.toMatchObject(failure('callback', text));
    }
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

describe('a GPU whose compiler simplifies rounding errors away', async () => {
  // On a device of its own, since the other suites share theirs.
  const gpu = new Gpu(await requestDevice());
  afterAll(() => gpu.device.destroy());
  const create = gpu.device.createShaderModule.bind(gpu.device);
  gpu.device.createShaderModule = ({ code }) => create({ code: code.replace('low - fft_kept(sum - high)', 'vec2f()') });

  test('is refused double precision, and keeps single', async () => {
    await expect(Fft.prepare(gpu, { lengths: [8], precision: 'double' })).rejects.toMatchObject(
      failure('precision', 'fails the self-test'),
    );
    await expectTransform(gpu, { lengths: [8] });
  });
});
