import type { FftBuffers } from './problem.ts';

export interface FftRunArguments extends FftBuffers<GPUBuffer> {
  /** Those that the callbacks declare, by their names in the WGSL. */
  readonly bindings?: Readonly<Record<string, GPUBuffer | GPUBindingResource>>;
}

/** A compiled transform of one shape. It can run any number of times, on any buffers. */
export interface FftPlan {
  /** The WGSL of each kernel, in the order that they run. */
  readonly sources: readonly string[];
  /** Planning, writing the source and computing the twiddles. */
  readonly generateMs: number;
  /** Waiting for the driver. */
  readonly compileMs: number;
  /** Whether all of the source came from the cache. */
  readonly cached: boolean;
  /** The least size of the input buffer, or of each of the two if it is planar. */
  readonly inputBytes: number;
  readonly outputBytes: number;
  /** What the plan holds for unfinished results. */
  readonly scratchBytes: number;
  /** Adds one compute pass to an encoder. */
  encode(encoder: GPUCommandEncoder, buffers: FftRunArguments): void;
  /** Encodes and submits. It does not wait: the queue keeps later reads in order. */
  run(buffers: FftRunArguments): void;
  /** Frees its memory once the work submitted so far is done. */
  destroy(): void;
}
