import { afterEach, expect, test, vi } from 'vitest';
import { measureBatches, measureMs } from './measure.ts';

/** On a clock of its own. Each wait costs 1 ms, and the given ones 80 ms more. */
function gpuWith(runMs, stalledWaits = []) {
  const state = { nowMs: 0, waits: 0, runs: 0 };
  vi.spyOn(performance, 'now').mockImplementation(() => state.nowMs);
  return {
    state,
    submit() {
      state.runs++;
      state.nowMs += runMs;
    },
    async finished() {
      state.nowMs += stalledWaits.includes(state.waits++) ? 81 : 1;
    },
  };
}

afterEach(() => vi.restoreAllMocks());

test.each([[[]], [[1]], [[1, 2]], [[2]], [[0, 1, 2, 3]]])(
  'stalls in the waits %j leave the time true',
  async (stalls) => {
    const times = await measureMs(gpuWith(0.8, stalls), () => {}, { samples: 9, batchMs: 50 });
    expect(times).toHaveLength(9);
    expect(times[4]).toBeGreaterThan(0.8);
    expect(times[4]).toBeLessThan(0.83);
  },
);

test('slow work runs once to warm up, and once for each sample', async () => {
  const gpu = gpuWith(500);
  expect(await measureMs(gpu, () => {}, { samples: 2 })).toEqual([501, 501]);
  expect(gpu.state.runs).toBe(3);
});

test('a batch keeps to its most runs, and tidying up is not timed', async () => {
  const { state } = gpuWith(0);
  const sizes = [];
  let tidied = 0;
  const runBatch = async (runs) => {
    sizes.push(runs);
    state.nowMs += 2 * runs;
    return async () => {
      await new Promise((resolve) => setTimeout(resolve));
      tidied++;
      state.nowMs += 100;
    };
  };
  expect(await measureBatches(runBatch, { samples: 2, batchMs: 50, maxRuns: 8 })).toEqual([2, 2]);
  expect(sizes).toEqual([1, 1, 8, 8]);
  expect(tidied).toBe(4);
});
