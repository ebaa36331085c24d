import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { cornerCount, type DenseGrid } from '../../geometry/meshes/dense-grid.ts';
import { REMESH_RANGES } from '../../geometry/meshes/remesh-settings.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { isSmooth } from '../fft/factors.ts';
import { COMPLEX_BYTES } from '../fft/problem.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { ComputeRequest } from '../gpu/kernels.ts';
import { RemeshError, ResolutionError, TooLargeError } from '../remesh/errors.ts';
import { BRICK_SIDE } from '../remesh/grid.ts';
import { BINDING_LIMIT, BUDGET_LIMIT, Workspace } from '../remesh/workspace.ts';

/** A float for each corner, in voxels, negative inside. */
export interface Field {
  readonly grid: DenseGrid;
  readonly values: BufferHandle;
}

/** Morton keys and packed points have ten bits for a coordinate's whole part. */
const MAX_SIDE = 1024;
/** The most that is held at once: a spectrum, the FFT's two scratch arrays, and three real fields. */
const BYTES_PER_CORNER = 3 * COMPLEX_BYTES + 3 * 4;

/** Whole bricks, and a length that the FFT takes without padding. */
function sideFor(corners: number): number {
  let side = BRICK_SIDE * Math.ceil(corners / BRICK_SIDE);
  while (!isSmooth(side)) side += BRICK_SIDE;
  return side;
}

function gridAt(box: bounds.Bounds, resolution: number, margin: number): DenseGrid {
  const voxelSize = bounds.longestSide(box) / resolution;
  const size = vec3.at(
    bounds.size(box).map((extent) => sideFor(extent / voxelSize + 2 * margin + 1)),
    0,
  );
  const half = vec3.scale(vec3.subtract(size, [1, 1, 1]), voxelSize / 2);
  return { size, voxelSize, origin: vec3.subtract(bounds.center(box), half) };
}

/**
 * A grid with `resolution` voxels along the box's longest side, and at least `margin` of them around it. One that does
 * not fit is refused with the limit's name, and the largest resolution that does.
 */
export function fitGrid(
  work: Workspace,
  box: bounds.Bounds,
  resolution: number,
  margin: (resolution: number) => number,
): DenseGrid {
  const { freeBytes } = work;
  const limitAt = (tried: number): string | undefined => {
    const grid = gridAt(box, tried, margin(tried));
    if (COMPLEX_BYTES * cornerCount(grid) > work.gpu.memory.maxBindingSize) return BINDING_LIMIT;
    if (BYTES_PER_CORNER * cornerCount(grid) > freeBytes) return BUDGET_LIMIT;
    return Math.max(...grid.size) > MAX_SIDE ? `the ${MAX_SIDE} corners that a dense grid has along a side` : undefined;
  };
  const limit = limitAt(resolution);
  if (!limit) return gridAt(box, resolution, margin(resolution));
  for (let largest = resolution - 1; largest >= REMESH_RANGES.resolution.min; largest--)
    if (!limitAt(largest)) throw new ResolutionError(resolution, limit, largest);
  throw new RemeshError(`it needs more than ${limit}`);
}

/** A file of `shaders/field`. */
export const fieldKernel = (file: string, entry?: string, conditions?: Record<string, boolean>): ComputeRequest => ({
  name: `field/${file}`,
  entry,
  conditions,
});

export const realBuffer = (work: Workspace, label: string, grid: Pick<DenseGrid, 'size'>): BufferHandle =>
  work.buffer(label, 4 * cornerCount(grid));

/** However `task` ends, it leaves no memory allocated. */
export async function inWorkspace<Result>(
  gpu: Gpu,
  control: WorkControl,
  task: (work: Workspace) => Promise<Result>,
): Promise<Result> {
  const work = new Workspace(gpu, control);
  try {
    return await task(work);
  } catch (error) {
    throw error instanceof TooLargeError ? new RemeshError(`it needs more than ${error.message}`) : error;
  } finally {
    work.release();
    gpu.memory.trim();
  }
}
