import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { ComputeRequest, Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { TooLargeError } from '../remesh/errors.ts';
import { THREADS, Workspace } from '../remesh/workspace.ts';

/** Runs work on a mesh, and frees what it allocated. A mesh that is too large for the GPU gets an error that says so. */
export async function withWorkspace<Result>(
  gpu: Gpu,
  triangleCount: number,
  control: WorkControl,
  work: (space: Workspace) => Promise<Result>,
): Promise<Result> {
  const space = new Workspace(gpu, control);
  try {
    return await work(space);
  } catch (error) {
    if (!(error instanceof TooLargeError)) throw error;
    throw new RangeError(`${triangleCount} triangles need more than ${error.message}`, { cause: error });
  } finally {
    space.release();
  }
}

/** Compiles entry points of one shader side by side, and gives them by name. */
export async function entryKernels<Entry extends string>(
  gpu: Gpu,
  shader: Omit<ComputeRequest, 'entry'>,
  entries: readonly Entry[],
): Promise<Record<Entry, Kernel>> {
  const kernels = await Promise.all(entries.map((entry) => gpu.kernels.compute({ ...shader, entry })));
  return Object.fromEntries(entries.map((entry, i) => [entry, kernels[i]])) as Record<Entry, Kernel>;
}

/** Records a kernel that takes its items from `shaders/remesh/slice.wesl`, for all of them. */
export function forEach(recorder: Recorder, kernel: Kernel, count: number, bindings: Bindings): void {
  recorder.stage(kernel.pipeline.label);
  recorder.dispatch(kernel, { ...bindings, slice: { first: 0, count } }, Math.ceil(count / THREADS));
}
