import { afterEach, expect, test, vi } from 'vitest';
import { testGpu } from '../gpu/test-gpu.ts';
import { tuneFft } from './tune.ts';

const gpu = await testGpu();

afterEach(() => vi.restoreAllMocks());

test('a second turn of a candidate runs again, and another with the same kernels does not', async () => {
  const waits = vi.spyOn(gpu, 'finished');
  const ran = [];
  vi.spyOn(gpu.tuner, 'tune').mockImplementation(async ({ candidates: [first] }, measure) => {
    for (const tuning of [first, { ...first }, first]) {
      waits.mockClear();
      await measure(tuning);
      ran.push(waits.mock.calls.length > 0);
    }
  });
  await tuneFft(gpu, { lengths: [8], batch: 4 });
  expect(ran).toEqual([true, false, true]);
});
