import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { DEVICE_KINDS, POISON, poisonedBuffer, readWords, testBuffer, testGpu } from '../gpu/test-gpu.ts';
import { prepareReduce } from './reduce.ts';
import { prepareCompact, prepareScan } from './scan.ts';
import { DROPPED_KEY, prepareSort, sortShapes } from './sort.ts';

const SIZES = [0, 1, 31, 255, 256, 257, 383, 385, 2047, 2048, 2049, 3072, 3073, 20_011];

function randomWords(length, seed, range = 2 ** 32) {
  const random = seededRandom(seed);
  return Uint32Array.from({ length }, () => Math.floor(random() * range));
}

const firstDifference = (actual, expected) =>
  actual.length === expected.length ? actual.findIndex((value, i) => value !== expected[i]) : 'lengths differ';

describe.each(DEVICE_KINDS)('primitives at $kind', async (options) => {
  const gpu = await testGpu(options);
  const onGpu = (count, limit) => ({ buffer: testBuffer(gpu, Uint32Array.of(POISON, count)), index: 1, limit });

  test('scan equals a running sum and writes nothing past it', async () => {
    const scan = await prepareScan(gpu);
    for (const size of [...SIZES, 600_000]) {
      const input = randomWords(size + 5, size);
      const [output, total] = [poisonedBuffer(gpu, size + 5), poisonedBuffer(gpu, 2)];
      const count = size % 2 ? size : onGpu(size, size + 5);
      gpu.submit('scan', (r) =>
        scan(r, { input: testBuffer(gpu, input), output, count, total: { buffer: total, index: 1 } }),
      );
      let sum = 0;
      const expected = input.map((value, i) => (i < size ? (sum += value) - value : POISON));
      expect(firstDifference(await readWords(gpu, output), expected), `${size}`).toBe(-1);
      expect([...(await readWords(gpu, total))]).toEqual([POISON, sum % 2 ** 32]);
    }
  });

  test('compact lists the indices of non-zero words', async () => {
    const compact = await prepareCompact(gpu);
    for (const size of SIZES) {
      const input = randomWords(size, size, 3);
      const [output, total] = [poisonedBuffer(gpu, size + 1), poisonedBuffer(gpu, 1)];
      gpu.submit('compact', (r) =>
        compact(r, { input: testBuffer(gpu, input), output, count: size, total: { buffer: total, index: 0 } }),
      );
      const expected = [...input.keys()].filter((i) => input[i] !== 0);
      expect((await readWords(gpu, total))[0]).toBe(expected.length);
      expect(firstDifference(await readWords(gpu, output, expected.length + 1), [...expected, POISON])).toBe(-1);
    }
  });

  test.each([
    ['sum', (a, b) => a + b],
    ['min', Math.min],
    ['max', Math.max],
  ])('reduce finds the %s of one member', async (operation, combine) => {
    for (const [type, Values, offset] of [
      ['u32', Uint32Array, 0],
      ['f32', Float32Array, -300],
    ]) {
      const reduce = await prepareReduce(gpu, { operation, type });
      for (const size of [1, 257, 2049, 20_011]) {
        const input = Values.from(randomWords(3 * size, size, 600), (value) => value + offset);
        const result = { buffer: poisonedBuffer(gpu, 2), index: 1 };
        gpu.submit('reduce', (r) =>
          reduce(r, { input: testBuffer(gpu, input), count: size, firstWord: 2, stride: 3, result }),
        );
        const expected = input.filter((_, i) => i % 3 === 2).reduce((a, b) => combine(a, b));
        expect(new Values(await gpu.read(result.buffer))[1]).toBe(expected);
      }
    }
  });

  // Only ballots need more than the default device has, so each shape runs on one of the two.
  const shapes = sortShapes(gpu).candidates.filter(
    ({ ranking }) => options.portable || ['ballots', 'wide'].includes(ranking),
  );

  describe.each(shapes)('sort, ranking by $ranking, $perThread a thread', (shape) => {
    async function check(keys, { bits = 32, drops = false, withValues = false, limit = keys.length } = {}) {
      const sort = await prepareSort(gpu, shape);
      const padded = new Uint32Array(limit).fill(7);
      padded.set(keys);
      const values = withValues ? randomWords(limit, 99) : Uint32Array.from(padded.keys());
      const kept = drops ? { buffer: poisonedBuffer(gpu, 2), index: 1 } : undefined;
      const order = [...keys.keys()]
        .filter((i) => !drops || keys[i] !== DROPPED_KEY)
        .sort((a, b) => (keys[a] % 2 ** bits) - (keys[b] % 2 ** bits));
      const [sortedKeys, sortedValues] = await gpu.submit('sort', (r) => {
        const count = limit > keys.length ? onGpu(keys.length, limit) : limit;
        const given = withValues ? testBuffer(gpu, values) : undefined;
        const sorted = sort(r, { keys: testBuffer(gpu, padded), values: given, count, bits, kept });
        return Promise.all([r.read(sorted.keys, 4 * order.length), r.read(sorted.values, 4 * order.length)]);
      });
      expect(
        firstDifference(
          new Uint32Array(sortedKeys),
          order.map((i) => keys[i]),
        ),
        `${keys.length} keys`,
      ).toBe(-1);
      expect(
        firstDifference(
          new Uint32Array(sortedValues),
          order.map((i) => values[i]),
        ),
      ).toBe(-1);
      if (kept) expect((await readWords(gpu, kept.buffer))[1]).toBe(order.length);
    }

    test('orders random keys around each block boundary', async () => {
      // Every digit runs the same kernels, so most sizes sort one, which spares a software GPU the other three.
      for (const size of SIZES) await check(randomWords(size, size), { bits: [257, 20_011].includes(size) ? 32 : 8 });
    });

    test('is stable, and looks only at the bits asked for', async () => {
      await check(new Uint32Array(7000).fill(DROPPED_KEY), { withValues: true });
      for (const bits of [1, 8, 13, 17]) await check(randomWords(7000, bits), { bits, withValues: true });
    });

    test('can spare the keys that it is given', async () => {
      const [sort, input] = [await prepareSort(gpu, shape), randomWords(700, 3)];
      const keys = testBuffer(gpu, input);
      const sorted = await gpu.submit('sort', (r) =>
        r.read(sort(r, { keys, sparesKeys: true, count: 700 }).keys, 2800),
      );
      expect([new Uint32Array(sorted), await readWords(gpu, keys)]).toEqual([input.toSorted(), input]);
    });

    test('drops marked keys, with a count that is only on the GPU', async () => {
      const keys = randomWords(9000, 5).map((key) => (key % 3 ? key : DROPPED_KEY));
      await check(keys, { drops: true, limit: 20_000 });
      await check(new Uint32Array(500).fill(DROPPED_KEY), { drops: true });
      await check(new Uint32Array(0), { drops: true, limit: 100 });
    });
  });
});
