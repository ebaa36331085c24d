import type { FrameRenderer, FrameReport, FrameRequest } from '../engine/frame/frame-renderer.ts';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { measureBatches, median, type MeasureOptions } from '../engine/gpu/measure.ts';
import { totalMs, totalsByName, type PassTime } from '../engine/gpu/pass-timer.ts';
import type { Recorder } from '../engine/gpu/recorder.ts';

export interface Timing {
  /** The median wall time of one run. */
  readonly ms: number;
  /** The range of the middle half of the samples, over their median. */
  readonly spread: number;
  /** How many there were. With one, the spread says nothing. */
  readonly samples: number;
  /** GPU time per pass, from timestamps around a separate run. */
  readonly passes: readonly PassTime[];
}

const batchesOn = (gpu: Gpu): MeasureOptions => (gpu.adapter.software ? { samples: 1 } : { samples: 20, batchMs: 50 });

/** From the wall times of some runs, in any order. */
export function timingOfSamples(samples: readonly number[]): Timing {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.floor(share * sorted.length)];
  const ms = median(sorted);
  return { ms, spread: ms > 0 ? (at(0.75) - at(0.25)) / ms : 0, samples: samples.length, passes: [] };
}

/** From wall times of `record`, with the passes of one more run. */
export async function timingOf(
  gpu: Gpu,
  record: (recorder: Recorder) => void,
  samples: readonly number[],
): Promise<Timing> {
  return { ...timingOfSamples(samples), passes: await gpu.profile(() => gpu.submit('bench', record)) };
}

/** Of a call that makes its own submissions. With `undo`, each call is a batch, and is undone off the clock, even if it fails. */
export async function timeCalls(gpu: Gpu, call: () => unknown, undo?: () => void): Promise<Timing> {
  const tidy = (): Promise<void> => {
    undo?.();
    return gpu.memory.settled();
  };
  const runBatch = async (calls: number): Promise<typeof tidy> => {
    for (let done = 0; done < calls; done++) await call();
    await gpu.finished();
    return tidy;
  };
  try {
    const samples = await measureBatches(runBatch, { ...batchesOn(gpu), maxRuns: undo && 1 });
    return { ...timingOfSamples(samples), passes: await gpu.profile(call) };
  } finally {
    await tidy();
  }
}

/** Of work that is one submission. */
export const timeRuns = (gpu: Gpu, record: (recorder: Recorder) => void): Promise<Timing> =>
  timeCalls(gpu, () => gpu.submit('bench', record));

/** Of a request that the renderer has drawn completely before. */
export async function timeFrames(gpu: Gpu, renderer: FrameRenderer, request: FrameRequest): Promise<Timing> {
  const reports: Promise<FrameReport>[] = [];
  const timing = await timeRuns(gpu, (recorder) => reports.push(renderer.record(recorder, request).report));
  if (!(await Promise.all(reports)).every(({ complete }) => complete)) throw new Error('a timed frame overflowed');
  return timing;
}

/** From the passes of several runs together, those of one. */
export const passesPerRun = (passes: readonly PassTime[], runs: number): PassTime[] =>
  totalsByName(passes).map(({ name, ms }) => ({ name, ms: ms / runs }));

/** The mean of several timings, with the worst spread and the fewest samples. */
export function meanTiming(timings: readonly Timing[]): Timing {
  return {
    ms: totalMs(timings) / timings.length,
    spread: Math.max(...timings.map(({ spread }) => spread)),
    samples: Math.min(...timings.map(({ samples }) => samples)),
    passes: passesPerRun(
      timings.flatMap(({ passes }) => passes),
      timings.length,
    ),
  };
}
