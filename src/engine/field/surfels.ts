import type { DenseGrid } from '../../geometry/meshes/dense-grid.ts';
import { SAMPLE_WORDS, type SurfaceSamples } from '../../geometry/meshes/surface-samples.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { ComputeRequest } from '../gpu/kernels.ts';
import { prepareSort } from '../primitives/sort.ts';
import type { Workspace } from '../remesh/workspace.ts';
import { fieldKernel, realBuffer } from './grid.ts';

/** Samples in Morton order, each with its piece of surface. The buffers are the bindings of `samples.wesl`. */
export type Surfels = {
  readonly count: number;
  readonly sortedSamples: BufferHandle;
  readonly sortedKeys: BufferHandle;
  readonly surfels: BufferHandle;
};

const SURFEL_BYTES = 48;
const NEIGHBOURS = 12;
/** So many of the largest neighbourhoods cover a compact shape, with room for uneven sampling. */
const LEAST_NEIGHBOURHOODS = 64;
/** Stands for the infinite area of a point. */
const POINT_AREA = 1e9;
/** In point-triangle distances. */
export const SEARCH_COST = 256;
/** Rays cross a grid of about this many cells a side, whatever the resolution. */
const SIGHT_RESOLUTION = 128;

function inVoxels({ words }: SurfaceSamples, { origin, voxelSize }: DenseGrid): Float32Array<ArrayBuffer> {
  const voxels = words.slice();
  for (let i = 0; i < words.length; i += SAMPLE_WORDS) {
    for (let axis = 0; axis < 3; axis++) voxels[i + axis] = (words[i + axis] - origin[axis]) / voxelSize;
    voxels[i + 3] = Math.min(words[i + 3] / voxelSize ** 2, POINT_AREA);
  }
  return voxels;
}

/**
 * The opacity that a neighbourhood must hold: that of `NEIGHBOURS` opaque samples. A small model of faint splats has
 * too little in all for that, and makes do with less, down to as many of its own.
 */
function enoughOpacity({ words }: SurfaceSamples): number {
  const bytes = new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
  let total = 0;
  for (let i = 4 * SAMPLE_WORDS - 1; i < bytes.length; i += 4 * SAMPLE_WORDS) total += bytes[i] / 255;
  const mean = total / (words.length / SAMPLE_WORDS);
  return Math.min(NEIGHBOURS, Math.max(NEIGHBOURS * mean, total / LEAST_NEIGHBOURHOODS));
}

/** Sorts the samples, and fits a surfel to the neighbours of each. Its normal has no side yet. */
export async function fitSurfels(work: Workspace, grid: DenseGrid, samples: SurfaceSamples): Promise<Surfels> {
  const count = samples.words.length / SAMPLE_WORDS;
  const unsorted = work.upload('samples', inVoxels(samples, grid));
  const [keys, sortedKeys, order] = ['keys', 'sorted keys', 'order'].map((name) =>
    work.upload(`sample ${name}`, new Uint32Array(count)),
  );
  await work.run({ kernel: fieldKernel('sort_samples', 'makeKeys'), items: count, cost: 1 }, { unsorted, keys });
  const sort = await prepareSort(work.gpu);
  work.gpu.submit('sort samples', (recorder) => {
    const sorted = sort(recorder, { keys, count, bits: 3 * Math.ceil(Math.log2(Math.max(...grid.size))) });
    recorder.copy(sorted.keys, sortedKeys, 4 * count);
    recorder.copy(sorted.values, order, 4 * count);
  });
  const sortedSamples = work.buffer('sorted samples', unsorted.size);
  const reorder = { kernel: fieldKernel('sort_samples', 'reorder'), items: count, cost: 1 };
  await work.run(reorder, { unsorted, order, reordered: sortedSamples });
  work.free(unsorted, keys, order);

  const fitted = { count, sortedSamples, sortedKeys, surfels: work.buffer('surfels', SURFEL_BYTES * count) };
  const fit = { kernel: fieldKernel('surfels'), items: count, cost: SEARCH_COST, share: 0.2 };
  await work.run(fit, { ...fitted, largestRadius: Math.max(...grid.size) / 4, enough: enoughOpacity(samples) });
  return fitted;
}

/** A grid over the same space, whose cells are `cellSide` voxels wide. */
export type CoarseGrid = { readonly size: vec3.Vec3; readonly cellSide: number };

export const coarseGrid = ({ size }: DenseGrid, cellSide: number): CoarseGrid => ({
  size: vec3.at(
    size.map((side) => Math.ceil(side / cellSide) + 1),
    0,
  ),
  cellSide,
});

export const depositKernel = (hasFactors: boolean, hasMoments: boolean): ComputeRequest =>
  fieldKernel('deposit', undefined, { FACTORS: hasFactors, DIPOLES: hasMoments });

/** The surfels' areas, each times its factor if there are `factors`; or the divergence of their `moments`. */
export async function deposit(
  work: Workspace,
  { count, surfels }: Surfels,
  { size, cellSide }: CoarseGrid,
  { factors, moments }: { factors?: BufferHandle; moments?: BufferHandle } = {},
): Promise<BufferHandle> {
  const sums = realBuffer(work, 'deposited surfels', { size });
  const kernel = depositKernel(factors !== undefined, moments !== undefined);
  await work.run(
    { kernel, items: count, cost: SEARCH_COST, share: 0.03 },
    { fieldSize: size, cellSide, surfels, factors, moments, sums },
  );
  return sums;
}

/** Finds the side of each surfel that is seen from outside, and takes the area from those that are buried. */
export async function orientSurfels(
  work: Workspace,
  grid: DenseGrid,
  fitted: Surfels,
  trusted: boolean,
): Promise<Surfels & { readonly moments: BufferHandle }> {
  const { count } = fitted;
  const { size, cellSide } = coarseGrid(grid, Math.max(1, Math.max(...grid.size) / SIGHT_RESOLUTION));
  const cover = await deposit(work, fitted, { size, cellSide });
  const exposure = work.buffer('exposure', 16 * count);
  const moments = work.buffer('surfel moments', 16 * count);
  const visible = work.buffer('visible surfels', fitted.surfels.size);
  const bindings = { ...fitted, fieldSize: size, cellSide, trusted, cover, exposure, visible, moments };
  for (const entry of ['look', 'vote'])
    await work.run({ kernel: fieldKernel('orient', entry), items: count, cost: SEARCH_COST, share: 0.1 }, bindings);
  work.free(cover, exposure, fitted.surfels);
  return { ...fitted, surfels: visible, moments };
}
