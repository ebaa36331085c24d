import { cornerCount } from '../../geometry/meshes/dense-grid.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Workspace } from '../remesh/workspace.ts';
import { fieldKernel, type Field } from './grid.ts';
import { forward } from './transform.ts';

/** In voxels. A spectrum is of the field cut off at this distance from the surface; see `load_pair.wesl`. */
export const TRUNCATION = 2;
/** As in `shells.wesl`. */
const THREADS_PER_PLANE = 8;

export interface Shells {
  /** In cycles per unit of the model, from 0 to half a cycle per voxel. */
  readonly frequencies: number[];
  /** The first field's mean squared modulus. A grid that is all inside would have 1 at frequency zero. */
  readonly power: number[];
  /** The Fourier shell correlation of the two fields, from -1 to 1. */
  readonly correlation: number[];
}

/** Compares two fields on one grid, shell by shell. With one, `spectrum` is its transform. */
export async function measureShells(
  work: Workspace,
  first: Field,
  second: Field | undefined,
  share: number,
): Promise<{ shells: Shells; spectrum: BufferHandle }> {
  const { grid } = first;
  const pair = { firstField: first.values, secondField: second?.values, truncation: TRUNCATION };
  const spectrum = await forward(work, grid, fieldKernel('load_pair', undefined, { PAIR: second !== undefined }), pair);
  const shellCount = Math.max(...grid.size) / 2 + 1;
  const items = THREADS_PER_PLANE * grid.size[2];
  const partials = work.buffer('shell sums', 16 * items * shellCount);
  await work.run(
    { kernel: fieldKernel('shells'), items, cost: cornerCount(grid) / items / 8, share },
    { fieldSize: grid.size, shellCount, spectrum, partials },
  );
  const sums = new Float64Array(4 * shellCount);
  new Float32Array(await work.read(partials, partials.size)).forEach((value, i) => (sums[i % sums.length] += value));
  work.free(partials);
  const each = (value: (sum: Float64Array, shell: number) => number): number[] =>
    Array.from({ length: shellCount }, (_, shell) => value(sums.subarray(4 * shell), shell));
  const shells = {
    frequencies: each((_, shell) => shell / (2 * (shellCount - 1) * grid.voxelSize)),
    power: each(([power, , , count]) => power / count),
    correlation: each(([own, other, product]) => product / Math.sqrt(own * other) || 0),
  };
  return { shells, spectrum };
}
