import { expect, test } from 'vitest';
import { combineRuns } from './repeat.ts';

const run = (ms, more = {}) => ({ ms, spread: 0, samples: 1, passes: [], check: `run of ${ms}`, ...more });

test('long runs give their median and range, the first alone, and the worst peaks', () => {
  const runs = [
    run(150, { peakBytes: 5, longestTaskMs: 80, passes: [{ name: 'open', ms: 140 }] }),
    run(90, { peakBytes: 7, longestTaskMs: 20, passes: [{ name: 'open', ms: 85 }] }),
    run(100, { peakBytes: 6, longestTaskMs: 30, passes: [{ name: 'open', ms: 95 }] }),
  ];
  expect(combineRuns(runs)).toEqual({
    ms: 100,
    spread: 0.6,
    samples: 3,
    firstMs: 150,
    passes: [{ name: 'open', ms: 95 }],
    peakBytes: 7,
    longestTaskMs: 80,
    check: 'run of 100',
  });
});

test('the passes come from the first run if only that was profiled, and no peak is made up', () => {
  const passes = [{ name: 'blend', ms: 4 }];
  const combined = combineRuns([run(9, { passes }), run(7), run(8)]);
  expect(combined.passes).toEqual(passes);
  expect(combined.longestTaskMs).toBeUndefined();
});

test('work that took its own samples keeps their spread', () => {
  const batched = run(2, { spread: 0.1, samples: 20 });
  expect(combineRuns([batched])).toEqual(batched);
});
