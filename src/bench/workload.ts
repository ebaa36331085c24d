import type { FrameRenderer, FrameReport, FrameRequest } from '../engine/frame/frame-renderer.ts';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { measureMs, median } from '../engine/gpu/measure.ts';
import type { PassTime } from '../engine/gpu/pass-timer.ts';
import type { Recorder } from '../engine/gpu/recorder.ts';
import type { Corpus } from './corpus.ts';

export interface Timing {
  /** The median wall time of one run. */
  readonly ms: number;
  /** The range of the middle half of the samples, over their median. */
  readonly spread: number;
  /** GPU time per pass, from timestamps around a separate run. */
  readonly passes: readonly PassTime[];
}

/** Another library on the same workload, in the same run: its time and relative error, or why it has none. */
export type PeerResult = { readonly name: string } & (
  | {
      readonly ms: number;
      /** GPU time per pass, if it can tell. */
      readonly passes?: readonly PassTime[];
      readonly error: number;
    }
  | { readonly failure: string }
);

export interface Measurement extends Timing {
  readonly peer?: PeerResult;
  /** For memory-bound work: its input and its output, which is the least that it could read and write. */
  readonly movedBytes?: number;
  /** The longest that the page could not answer. */
  readonly longestTaskMs?: number;
  /** Of GPU memory, if the work ran on another device than the one it was given. */
  readonly peakBytes?: number;
  /** How the output was checked before its time counted, with the figure. */
  readonly check: string;
}

/** One line of the benchmark. It throws if its output is wrong. */
export type Workload =
  | { readonly name: string; readonly run: (gpu: Gpu) => Promise<Measurement> }
  | { readonly name: string; readonly runOnCorpus: (gpu: Gpu, corpus: Corpus) => Promise<Measurement> };

export async function timeRuns(gpu: Gpu, record: (recorder: Recorder) => void): Promise<Timing> {
  const samples = await measureMs(gpu, record, gpu.adapter.software ? { samples: 1 } : { samples: 20, batchMs: 50 });
  return timingOf(gpu, record, samples);
}

/** From the wall times of some runs, in any order. */
export function timingOfSamples(samples: readonly number[]): Timing {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.floor(share * sorted.length)];
  const ms = median(sorted);
  return { ms, spread: (at(0.75) - at(0.25)) / ms, passes: [] };
}

/** From wall times of `record`, with the passes of one more run. */
export async function timingOf(
  gpu: Gpu,
  record: (recorder: Recorder) => void,
  samples: readonly number[],
): Promise<Timing> {
  const timedRun = (recorder: Recorder): Promise<PassTime[]> => {
    record(recorder);
    return recorder.passTimes();
  };
  return { ...timingOfSamples(samples), passes: await gpu.submit('bench', timedRun, { timed: true }) };
}

/** Of a request that the renderer has drawn completely before. */
export async function timeFrames(gpu: Gpu, renderer: FrameRenderer, request: FrameRequest): Promise<Timing> {
  const reports: Promise<FrameReport>[] = [];
  const timing = await timeRuns(gpu, (recorder) => reports.push(renderer.record(recorder, request).report));
  if (!(await Promise.all(reports)).every(({ complete }) => complete)) throw new Error('a timed frame overflowed');
  return timing;
}

/** The mean of several timings. A pass that one of them lacks took no time there. */
export function meanTiming(timings: readonly Timing[]): Timing {
  const mean = (figure: (timing: Timing) => number): number =>
    timings.reduce((sum, timing) => sum + figure(timing), 0) / timings.length;
  const names = new Set(timings.flatMap(({ passes }) => passes.map(({ name }) => name)));
  return {
    ms: mean((timing) => timing.ms),
    spread: Math.max(...timings.map((timing) => timing.spread)),
    passes: Array.from(names, (name) => ({
      name,
      ms: mean(({ passes }) => passes.find((pass) => pass.name === name)?.ms ?? 0),
    })),
  };
}
