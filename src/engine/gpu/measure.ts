import type { Gpu } from './gpu.ts';
import type { Recorder } from './recorder.ts';

export interface MeasureOptions {
  /** How many batches to time. */
  readonly samples?: number;
  /** How long a batch should last. Waiting for the GPU costs about 1 ms, once a batch. */
  readonly batchMs?: number;
}

/** Wall time per run of some GPU work, each run a submission of its own. One figure per batch, in ascending order. */
export async function measureMs(
  gpu: Gpu,
  record: (recorder: Recorder) => void,
  { samples = 3, batchMs = 20 }: MeasureOptions = {},
): Promise<number[]> {
  const timeBatch = async (runs: number): Promise<number> => {
    const start = performance.now();
    for (let run = 0; run < runs; run++) gpu.submit('measure', record);
    await gpu.finished();
    return (performance.now() - start) / runs;
  };
  await timeBatch(1);
  const runsFor = (ms: number): number => Math.max(1, Math.min(1000, Math.round(batchMs / ms)));
  let runs = runsFor(await timeBatch(1));
  if (runs > 1) runs = runsFor(await timeBatch(runs));
  const times: number[] = [];
  for (let sample = 0; sample < samples; sample++) times.push(await timeBatch(runs));
  return times.sort((a, b) => a - b);
}

export const median = (sorted: readonly number[]): number =>
  (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
