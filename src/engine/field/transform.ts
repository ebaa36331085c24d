import { cornerCount, type DenseGrid } from '../../geometry/meshes/dense-grid.ts';
import { Fft } from '../fft/fft.ts';
import { COMPLEX_BYTES, type FftProblem } from '../fft/problem.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { ComputeRequest } from '../gpu/kernels.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { linkShader } from '../gpu/shader-source.ts';
import type { Workspace } from '../remesh/workspace.ts';
import { fieldKernel, realBuffer } from './grid.ts';

type Problem = Omit<FftProblem, 'lengths'>;

const prepare = (gpu: Gpu, { size }: DenseGrid, problem: Problem): Promise<Fft> =>
  Fft.prepare(gpu, { ...problem, lengths: size.toReversed() }, { owner: 'remesh' });

const forwardProblem = async (grid: DenseGrid, callback: Parameters<typeof linkShader>[0]): Promise<Problem> => ({
  load: await linkShader(callback),
  scale: 1 / cornerCount(grid),
});

const inverseProblem = async (): Promise<Problem> => ({
  direction: 'inverse',
  scale: 1,
  store: await linkShader(fieldKernel('store_real')),
});

const loadFor = (kind: Filter['kind']): ComputeRequest =>
  fieldKernel('load_real', undefined, { FIXED: kind === 'poisson' });

/** Compiles the two transforms of `applyFilter` side by side. A failure is reported when they are needed. */
export async function warmFilter(gpu: Gpu, grid: DenseGrid, kind: Filter['kind']): Promise<void> {
  const problems = [forwardProblem(grid, loadFor(kind)), inverseProblem()];
  await Promise.allSettled(problems.map(async (problem) => (await prepare(gpu, grid, await problem)).release()));
}

/** One 3D transform. Its scratch is the workspace's, since the pool would keep it. */
async function transform(
  work: Workspace,
  grid: DenseGrid,
  problem: Problem,
  buffers: { input?: BufferHandle; output?: BufferHandle; bindings: Bindings },
): Promise<void> {
  const fft = await prepare(work.gpu, grid, problem);
  try {
    const scratch = fft.scratchSizes.map((bytes) => work.buffer('FFT scratch', bytes));
    work.gpu.submit('field FFT', (recorder) => fft.record(recorder, { ...buffers, scratch }));
    work.free(...scratch);
    await work.gpu.finished();
  } finally {
    fft.release();
  }
}

/** The spectrum of what a load callback of `shaders/field` gives, over the number of corners. */
export async function forward(
  work: Workspace,
  grid: DenseGrid,
  callback: Parameters<typeof linkShader>[0],
  bindings: Bindings,
): Promise<BufferHandle> {
  const output = work.buffer('field spectrum', COMPLEX_BYTES * cornerCount(grid));
  await transform(work, grid, await forwardProblem(grid, callback), { output, bindings });
  return output;
}

/** Those of `transfer.wesl`. Poisson's input is in fixed point. */
export interface Filter {
  readonly kind: 'poisson' | 'lowPass';
  /** In voxels. */
  readonly width: number;
}

/** Filters a real field through its spectrum, and frees it. */
export async function applyFilter(
  work: Workspace,
  grid: DenseGrid,
  realInput: BufferHandle,
  { kind, width }: Filter,
  share: number,
): Promise<BufferHandle> {
  const spectrum = await forward(work, grid, loadFor(kind), { realInput });
  work.free(realInput);
  const launch = { kernel: fieldKernel('transfer', kind), items: cornerCount(grid), cost: 1, share };
  await work.run(launch, { fieldSize: grid.size, width, spectrum });
  const realOutput = realBuffer(work, 'filtered field', grid);
  await transform(work, grid, await inverseProblem(), { input: spectrum, bindings: { realOutput } });
  work.free(spectrum);
  return realOutput;
}
