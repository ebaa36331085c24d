import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { ShaderVariant } from '../gpu/shader-source.ts';
import { submitSliced } from '../gpu/slices.ts';

export const WORKGROUP_SIZE = 64;

/** One stage of a build, over `count` items. */
export interface Step {
  readonly name: string;
  readonly count: number;
  /** It cannot be cut between submissions. */
  readonly whole?: boolean;
  record(recorder: Recorder, first: number, end: number): void;
}

/** Compiles entry points of a shader of `shaders/bvh`. */
export function bvhKernels(
  gpu: Gpu,
  file: string,
  entries: readonly string[],
  { constants, conditions }: Omit<ShaderVariant, 'name'> = {},
): Promise<Kernel[]> {
  const variant = {
    name: `bvh/${file}`,
    conditions,
    constants: { WORKGROUP_SIZE: `${WORKGROUP_SIZE}u`, ...constants },
  };
  return Promise.all(entries.map((entry) => gpu.kernels.compute({ ...variant, entry })));
}

/** A kernel that imports `shaders/bvh/slice.wesl`, with one thread per item. */
export function kernelStep(kernel: Kernel, bindings: Bindings, count: number): Step {
  return {
    name: kernel.name,
    count,
    record: (recorder, first, end) =>
      recorder.dispatch(kernel, { ...bindings, slice: { first, end } }, Math.ceil((end - first) / WORKGROUP_SIZE)),
  };
}

const totalOf = (steps: readonly Step[]): number => steps.reduce((sum, step) => sum + step.count, 0);

export function recordSteps(recorder: Recorder, steps: readonly Step[]): void {
  for (const step of steps) {
    recorder.stage(step.name);
    step.record(recorder, 0, step.count);
  }
}

/** How many items of all stages together even a slow GPU of this sort does well within a second. */
export const itemsAtOnce = (gpu: Gpu): number => (gpu.adapter.software ? 2 ** 17 : 2 ** 25);

/**
 * Runs steps in order, in short submissions: small steps share one, and a large step is cut among several. If one
 * submission holds them all, it does not wait for the GPU.
 */
export async function submitSteps(gpu: Gpu, steps: readonly Step[], signal: AbortSignal): Promise<void> {
  // The driver refuses memory late. Learn of it before using the buffers.
  await gpu.memory.settled();
  signal.throwIfAborted();
  const firstSlice = itemsAtOnce(gpu);
  if (totalOf(steps) <= firstSlice) return gpu.submit('bvh build', (recorder) => recordSteps(recorder, steps));
  let run: Step[] = [];
  for (const step of steps) {
    if (step.whole && step.count > firstSlice) {
      await submitRun(gpu, run, firstSlice, signal);
      run = [];
      gpu.submit('bvh build', (recorder) => recordSteps(recorder, [step]));
      await gpu.finished();
    } else {
      run.push(step);
    }
  }
  await submitRun(gpu, run, firstSlice, signal);
}

function submitRun(gpu: Gpu, steps: readonly Step[], firstSlice: number, signal: AbortSignal): Promise<void> {
  const total = totalOf(steps);
  return submitSliced(gpu, { label: 'bvh build', total, firstSlice, signal }, (recorder, first, count) => {
    let start = 0;
    for (const step of steps) {
      const [from, to] = [Math.max(0, first - start), Math.min(step.count, first + count - start)];
      start += step.count;
      if (from >= to) continue;
      recorder.stage(step.name);
      if (!step.whole) step.record(recorder, from, to);
      else if (from === 0) step.record(recorder, 0, step.count);
    }
  });
}
