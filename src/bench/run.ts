import { requestDevice } from '../engine/gpu/device.ts';
import { Gpu } from '../engine/gpu/gpu.ts';
import { messageOf } from '../formats/format-error.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { assemblyWorkloads } from './assemblies.ts';
import { BANDWIDTH_WORKLOADS, measureCopy } from './bandwidth.ts';
import { BVH_WORKLOADS } from './bvh.ts';
import { COMPARE_WORKLOADS } from './compare.ts';
import { Corpus } from './corpus.ts';
import { FFT_WORKLOADS } from './fft.ts';
import { fileWorkloads } from './files.ts';
import { FIT_WORKLOADS } from './fit.ts';
import { MESH_FRAME_WORKLOADS } from './mesh-frames.ts';
import { openSceneWorkloads } from './open-scene.ts';
import { POINT_WORKLOADS } from './points.ts';
import { REMESH_WORKLOADS } from './remesh.ts';
import { combineRuns, LONG_RUNS } from './repeat.ts';
import { SELECT_WORKLOADS } from './select.ts';
import { SORT_WORKLOADS } from './sort.ts';
import { SPECTRUM_WORKLOADS } from './spectrum.ts';
import { SPLAT_GRID_WORKLOADS } from './splat-grid.ts';
import { SPLAT_MEMORY_WORKLOADS } from './splat-memory.ts';
import { SPLAT_PART_WORKLOADS } from './splat-parts.ts';
import { SPLAT_PEER_WORKLOADS } from './splat-peers/compare.ts';
import { SPLAT_WORKLOADS } from './splats.ts';
import { streamWorkloads, type StreamedScenes } from './streaming/workloads.ts';
import { TRACE_WORKLOADS } from './trace.ts';
import type { Measurement, Workload } from './workload.ts';

export interface BenchOptions {
  /** Runs the workloads whose names start with this. Commas separate several. */
  readonly only?: string;
  /** Without it, only generated workloads run. */
  readonly corpusUrl?: string;
  /** Streamed scenes that were written from the corpus. */
  readonly streamed?: StreamedScenes;
  readonly portable?: boolean;
  /** Heeded between workloads, and between the runs of a long one. */
  readonly signal?: AbortSignal;
  /** Called before each run. Only long workloads have more than one. */
  readonly onProgress?: (name: string, run: number, runs: number) => void;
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
  ...MESH_FRAME_WORKLOADS,
  ...POINT_WORKLOADS,
  ...SELECT_WORKLOADS,
  ...FIT_WORKLOADS,
  ...REMESH_WORKLOADS,
  ...FFT_WORKLOADS,
  ...SPECTRUM_WORKLOADS,
  ...SORT_WORKLOADS,
  ...BVH_WORKLOADS,
  ...COMPARE_WORKLOADS,
  ...TRACE_WORKLOADS,
  ...SPLAT_PEER_WORKLOADS,
];

/** Nothing, if it needs the corpus and there is none. */
async function measureWorkload(
  gpu: Gpu,
  corpus: Corpus | undefined,
  workload: Workload,
  { signal, onProgress }: BenchOptions,
): Promise<BenchResult | undefined> {
  const { name, long } = workload;
  const measure =
    'run' in workload
      ? () => workload.run(gpu)
      : corpus && ((isRepeat: boolean) => workload.runOnCorpus(gpu, corpus, isRepeat));
  if (!measure) return undefined;
  const count = long ? LONG_RUNS : 1;
  const runs: BenchResult[] = [];
  while (runs.length < count) {
    signal?.throwIfAborted();
    onProgress?.(name, runs.length + 1, count);
    gpu.memory.trim();
    gpu.memory.resetPeak();
    const measurement = await measure(runs.length > 0).catch((error: unknown) => {
      throw new Error(`${name}: ${messageOf(error)}`, { cause: error });
    });
    runs.push({ name, peakBytes: gpu.memory.report().peak, ...measurement });
  }
  return combineRuns(runs);
}

/** Runs the benchmark on a device of its own. A wrong output fails it. */
export async function runBench(
  workbench: Workbench,
  options: BenchOptions = {},
): Promise<{ adapter: string; results: BenchResult[] }> {
  const { only = '', corpusUrl, portable, onResult } = options;
  const gpu = new Gpu(await requestDevice({ portable }));
  const corpus = corpusUrl ? new Corpus(corpusUrl) : undefined;
  const results: BenchResult[] = [];
  let copyBytesPerMs: Promise<number> | undefined;
  try {
    for (const workload of [
      ...fileWorkloads(workbench),
      ...assemblyWorkloads(workbench),
      ...openSceneWorkloads(workbench),
      ...WORKLOADS,
      ...(options.streamed ? streamWorkloads(options.streamed) : []),
    ].filter(({ name }) => only.split(',').some((prefix) => name.startsWith(prefix)))) {
      let result = await measureWorkload(gpu, corpus, workload, options);
      if (!result) continue;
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
