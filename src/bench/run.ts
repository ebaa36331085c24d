import { requestDevice } from '../engine/gpu/device.ts';
import { Gpu } from '../engine/gpu/gpu.ts';
import { messageOf } from '../formats/format-error.ts';
import { BANDWIDTH_WORKLOADS, measureCopy } from './bandwidth.ts';
import { BVH_WORKLOADS } from './bvh.ts';
import { Corpus } from './corpus.ts';
import { FFT_WORKLOADS } from './fft.ts';
import { FIT_WORKLOADS } from './fit.ts';
import { FILE_WORKLOADS } from './files.ts';
import { openSceneWorkloads } from './open-scene.ts';
import { REMESH_WORKLOADS } from './remesh.ts';
import { SELECT_WORKLOADS } from './select.ts';
import { SORT_WORKLOADS } from './sort.ts';
import { SPECTRUM_WORKLOADS } from './spectrum.ts';
import { SPLAT_GRID_WORKLOADS } from './splat-grid.ts';
import { SPLAT_MEMORY_WORKLOADS } from './splat-memory.ts';
import { SPLAT_PART_WORKLOADS } from './splat-parts.ts';
import { SPLAT_PEER_WORKLOADS } from './splat-peers/compare.ts';
import { SPLAT_WORKLOADS } from './splats.ts';
import { TRACE_WORKLOADS } from './trace.ts';
import type { Measurement, Workload } from './workload.ts';

export interface BenchOptions {
  /** Runs the workloads whose names start with this. Commas separate several. */
  readonly only?: string;
  /** Without it, only generated workloads run. */
  readonly corpusUrl?: string;
  readonly portable?: boolean;
  /** Heeded between workloads. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (name: string) => void;
  readonly onResult?: (result: BenchResult) => void;
}

export interface BenchResult extends Measurement {
  readonly name: string;
  readonly peakBytes: number;
  /** `movedBytes` in its time, over what a plain copy moves in that time. */
  readonly bandwidthShare?: number;
}

const WORKLOADS: readonly Workload[] = [
  ...BANDWIDTH_WORKLOADS,
  ...SPLAT_WORKLOADS,
  ...SPLAT_GRID_WORKLOADS,
  ...SPLAT_PART_WORKLOADS,
  ...SPLAT_MEMORY_WORKLOADS,
  ...SELECT_WORKLOADS,
  ...FIT_WORKLOADS,
  ...REMESH_WORKLOADS,
  ...FFT_WORKLOADS,
  ...SPECTRUM_WORKLOADS,
  ...SORT_WORKLOADS,
  ...BVH_WORKLOADS,
  ...TRACE_WORKLOADS,
  ...SPLAT_PEER_WORKLOADS,
  ...FILE_WORKLOADS,
];

/** Runs the benchmark on a device of its own. A wrong output fails it. */
export async function runBench(options: BenchOptions = {}): Promise<{ adapter: string; results: BenchResult[] }> {
  const { only = '', corpusUrl, portable, signal, onProgress, onResult } = options;
  const gpu = new Gpu(await requestDevice({ portable }));
  const corpus = corpusUrl ? new Corpus(corpusUrl) : undefined;
  const results: BenchResult[] = [];
  let copyBytesPerMs: Promise<number> | undefined;
  try {
    for (const workload of [...openSceneWorkloads(), ...WORKLOADS].filter(({ name }) =>
      only.split(',').some((prefix) => name.startsWith(prefix)),
    )) {
      const { name } = workload;
      const run = 'run' in workload ? () => workload.run(gpu) : corpus && (() => workload.runOnCorpus(gpu, corpus));
      if (!run) continue;
      signal?.throwIfAborted();
      onProgress?.(name);
      gpu.memory.trim();
      gpu.memory.resetPeak();
      const measurement = await run().catch((error: unknown) => {
        throw new Error(`${name}: ${messageOf(error)}`, { cause: error });
      });
      let result: BenchResult = { name, peakBytes: gpu.memory.report().peak, ...measurement };
      if (result.movedBytes !== undefined) {
        copyBytesPerMs ??= measureCopy(gpu).then(({ movedBytes, ms }) => movedBytes / ms);
        result = { ...result, bandwidthShare: result.movedBytes / result.ms / (await copyBytesPerMs) };
      }
      results.push(result);
      onResult?.(result);
    }
    return { adapter: gpu.adapter.name, results };
  } finally {
    gpu.device.destroy();
  }
}
