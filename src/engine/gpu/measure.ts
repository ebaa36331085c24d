import type { Gpu } from './gpu.ts';
import type { Recorder } from './recorder.ts';

export interface MeasureOptions {
  /** How many batches to time. */
  readonly samples?: number;
  /** How long a batch should last. Waiting for the GPU costs about 1 ms, once a batch. */
  readonly batchMs?: number;
  /** In one batch. */
  readonly maxRuns?: number;
}

const TOO_SHORT = 1.25;

/**
 * Wall time per run of any work, after one run to warm up. One figure per batch, in ascending order. `runBatch` resolves
 * when that many runs are finished; what it returns is called off the clock, to tidy up.
 */
export async function measureBatches(
  runBatch: (runs: number) => Promise<(() => unknown) | void>,
  { samples = 3, batchMs = 20, maxRuns = 1000 }: MeasureOptions = {},
): Promise<number[]> {
  const timeBatch = async (runs: number): Promise<number> => {
    const start = performance.now();
    const tidy = await runBatch(runs);
    const ms = (performance.now() - start) / runs;
    await tidy?.();
    return ms;
  };
  await timeBatch(1);
  let runs = 1;
  let times: number[] = [];
  while (times.length < samples) {
    const ms = await timeBatch(runs);
    const wanted = Math.min(maxRuns, Math.round(batchMs / ms));
    // Any batch may show them all to be too short, since a stall can make the first ones look long.
    if (wanted > TOO_SHORT * runs) [runs, times] = [wanted, []];
    else times.push(ms);
  }
  return times.sort((a, b) => a - b);
}

/** Wall time per run of some GPU work, each run a submission of its own. One figure per batch, in ascending order. */
export function measureMs(gpu: Gpu, record: (recorder: Recorder) => void, options?: MeasureOptions): Promise<number[]> {
  return measureBatches(async (runs) => {
    for (let run = 0; run < runs; run++) gpu.submit('measure', record);
    await gpu.finished();
  }, options);
}

export const median = (sorted: readonly number[]): number =>
  (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
