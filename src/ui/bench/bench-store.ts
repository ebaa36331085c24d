import { createStore } from 'zustand/vanilla';
import { runBench, type BenchResult } from '../../bench/run.ts';
import { workbench } from '../page-workbench.ts';

/** By the start of their workloads' names. Those that open files would replace the scene, and are the command's alone. */
export const SUITES = [
  { value: 'scene/', text: 'This scene' },
  { value: 'splats/', text: 'Splats' },
  { value: 'bvh/', text: 'BVH' },
  { value: 'trace/', text: 'Path tracer' },
  { value: 'remesh/', text: 'Solids' },
  { value: 'fft', text: 'FFT' },
  { value: 'sort/', text: 'Sort' },
] as const;

export interface BenchState {
  /** The latest of each name, in the order that they first ran. */
  readonly results: readonly BenchResult[];
  /** The workload being timed. */
  readonly running: string | undefined;
}

export const benchStore = createStore<BenchState>(() => ({ results: [], running: undefined }));

function onResult(result: BenchResult): void {
  benchStore.setState(({ results }) => ({
    results: [...new Map([...results, result].map((each) => [each.name, each])).values()],
  }));
}

/** As a job, which stops between workloads when it is cancelled. */
export async function runSuites(prefixes: readonly string[]): Promise<void> {
  const onProgress = (running: string): void => benchStore.setState({ running });
  onProgress('the GPU');
  await workbench.jobs.alertOnFailure(
    workbench.jobs.run('Running the benchmark', async ({ signal, onProgress: report }) => {
      for (const [index, only] of prefixes.entries()) {
        await runBench(workbench, { only, signal, onProgress, onResult });
        report((index + 1) / prefixes.length);
      }
    }),
  );
  benchStore.setState({ running: undefined });
}
