import { afterEach, expect, test, vi } from 'vitest';
import { meanTiming, timeCalls, timingOfSamples } from './timing.ts';

/** A hardware GPU on a clock of its own. A wait for it costs 1 ms, and one for its memory 30 ms. */
function clockedGpu() {
  const clock = { nowMs: 0 };
  vi.spyOn(performance, 'now').mockImplementation(() => clock.nowMs);
  const gpu = {
    adapter: { software: false },
    memory: { settled: async () => void (clock.nowMs += 30) },
    finished: async () => void (clock.nowMs += 1),
    async profile(work) {
      const startMs = clock.nowMs;
      await work();
      return [{ name: 'all', ms: clock.nowMs - startMs }];
    },
  };
  return { gpu, clock };
}

afterEach(() => vi.restoreAllMocks());

test('short calls share a wait, and one more gives the passes', async () => {
  const { gpu, clock } = clockedGpu();
  const timing = await timeCalls(gpu, async () => (clock.nowMs += 0.5));
  expect(timing).toMatchObject({ samples: 20, passes: [{ name: 'all', ms: 0.5 }] });
  expect(timing.ms).toBeGreaterThan(0.5);
  expect(timing.ms).toBeLessThan(0.52);
});

test('a call that must be undone is undone every time, off the clock', async () => {
  const { gpu, clock } = clockedGpu();
  let built = false;
  const build = () => {
    if (!built) clock.nowMs += 4;
    built = true;
  };
  const undo = () => {
    clock.nowMs += 100;
    built = false;
  };
  expect(await timeCalls(gpu, build, undo)).toEqual({
    ms: 5,
    spread: 0,
    samples: 20,
    passes: [{ name: 'all', ms: 4 }],
  });
  expect(built).toBe(false);
});

test('a call that fails halfway is undone too', async () => {
  const { gpu } = clockedGpu();
  let built = false;
  const build = () => {
    built = true;
    throw new Error('no room');
  };
  await expect(timeCalls(gpu, build, () => (built = false))).rejects.toThrow('no room');
  expect(built).toBe(false);
});

test('the spread leaves out the fastest and slowest quarters', () => {
  expect(timingOfSamples([900, 10, 9, 1, 11])).toMatchObject({ ms: 10, spread: 0.2, samples: 5 });
  expect(timingOfSamples([0, 0, 0]).spread).toBe(0);
});

test('a pass that one view lacks took no time there', () => {
  const [sort, blend] = ['sort', 'blend'].map((name) => (ms) => ({ name, ms }));
  const views = [
    { ms: 2, spread: 0.1, samples: 20, passes: [blend(1)] },
    { ms: 4, spread: 0.3, samples: 9, passes: [sort(1), blend(3)] },
  ];
  expect(meanTiming(views)).toEqual({ ms: 3, spread: 0.3, samples: 9, passes: [blend(2), sort(0.5)] });
});
