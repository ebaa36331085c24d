import { timingOfSamples } from './timing.ts';
import type { Measurement } from './workload.ts';

/** How often work that takes seconds is done. */
export const LONG_RUNS = 3;

/**
 * One line from several runs, each measured and checked alone, in the order that they ran. It has the check and the
 * passes of the middle run, or the first's passes if only that was profiled, and the worst of every peak.
 */
export function combineRuns<Run extends Measurement>(runs: readonly Run[]): Run {
  const [first] = runs;
  if (runs.length === 1) return first;
  const middle = runs.toSorted((a, b) => a.ms - b.ms)[Math.floor(runs.length / 2)];
  const worst = (figure: 'peakBytes' | 'longestTaskMs'): number | undefined =>
    first[figure] === undefined ? undefined : Math.max(...runs.map((run) => run[figure] ?? 0));
  return {
    ...middle,
    ...timingOfSamples(runs.map(({ ms }) => ms)),
    firstMs: first.ms,
    passes: middle.passes.length > 0 ? middle.passes : first.passes,
    peakBytes: worst('peakBytes'),
    longestTaskMs: worst('longestTaskMs'),
  };
}
