import type { Gpu } from '../engine/gpu/gpu.ts';
import type { PassTime } from '../engine/gpu/pass-timer.ts';
import type { Corpus } from './corpus.ts';
import type { Timing } from './timing.ts';

/** Another library on the same workload, in the same run: its time and relative error, or why it has none. */
export type PeerResult = { readonly name: string } & (
  | {
      readonly ms: number;
      /** GPU time per pass, if it can tell. */
      readonly passes?: readonly PassTime[];
      /** From a scene's files to its first whole frame: the median of several openings, and the first. */
      readonly opening?: Required<Pick<Measurement, 'ms' | 'spread' | 'firstMs'>>;
      readonly error: number;
    }
  | { readonly failure: string }
);

export interface Measurement extends Timing {
  /** Of long work: the first run alone, which also compiles and fills caches. */
  readonly firstMs?: number;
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
export type Workload = {
  readonly name: string;
  /** It takes seconds, and so measures a single run. It is then called several times. */
  readonly long?: boolean;
} & (
  | { readonly run: (gpu: Gpu) => Promise<Measurement> }
  | { readonly runOnCorpus: (gpu: Gpu, corpus: Corpus, isRepeat: boolean) => Promise<Measurement> }
);
