import * as bounds from '../../geometry/maths/bounds.ts';
import { completeRemeshSettings, REMESH_RANGES, type RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { RemeshError, ResolutionError, TooLargeError } from './errors.ts';
import { warmKernels } from './kernels.ts';
import { runPasses, tryPasses, type Remeshed } from './passes.ts';
import type { RemeshSource } from './survey.ts';
import { BINDING_LIMIT } from './workspace.ts';

export { warmKernels };

/** The box of the source's vertices. */
function checkSource(gpu: Gpu, { positions, indices }: RemeshSource): bounds.Bounds {
  if (indices.length === 0) throw new RemeshError('it has no triangles');
  if (Math.max(positions.byteLength, indices.byteLength) > gpu.memory.maxBindingSize)
    throw new RemeshError(`its ${indices.length / 3} triangles need more than ${BINDING_LIMIT}`);
  for (let i = 0; i < positions.length; i++)
    if (!Number.isFinite(positions[i])) throw new RemeshError('it has vertices that are not finite');
  const box = bounds.ofPositions(positions);
  if (bounds.longestSide(box) === 0) throw new RemeshError('all its vertices are at one point');
  return box;
}

/** Narrows down, by surveys, the largest resolution that fits. Sizes grow about as its square, which guides the guesses. */
async function largestResolution(
  refusalAt: (resolution: number) => Promise<TooLargeError | undefined>,
  refused: number,
  excess: number,
): Promise<number> {
  const { min } = REMESH_RANGES.resolution;
  let [fits, fails] = [min - 1, refused];
  for (let guess = refused / Math.sqrt(excess), gallop = 1.02; fails > Math.max(fits + 1, 1.02 * fits); gallop **= 2) {
    const resolution = Math.max(fits + 1, Math.min(fails - 1, Math.floor(guess)));
    const refusal = await refusalAt(resolution);
    if (refusal) fails = resolution;
    else fits = resolution;
    const middle = (fits + fails) / 2;
    guess = refusal
      ? Math.max(middle, fails / Math.max(gallop, Math.sqrt(refusal.excess)))
      : Math.min(middle, fits * gallop);
  }
  return fits;
}

/**
 * Rebuilds a surface through a sparse distance field; `docs/internals/remesh.md` gives the method. On one GPU, the
 * same input gives the same bytes. However it ends, it leaves no memory allocated.
 */
export async function remesh(
  gpu: Gpu,
  source: RemeshSource,
  given: Partial<RemeshSettings>,
  control: WorkControl = {},
): Promise<Remeshed> {
  const settings = completeRemeshSettings(given);
  const box = checkSource(gpu, source);
  warmKernels(gpu, settings);
  const refusalAt = async (resolution: number): Promise<TooLargeError | undefined> => {
    try {
      await tryPasses(gpu, { source, box, settings: { ...settings, resolution } }, control.signal);
      return undefined;
    } catch (error) {
      if (error instanceof TooLargeError) return error;
      throw error;
    }
  };

  try {
    return await runPasses(gpu, { source, box, settings }, control);
  } catch (error) {
    if (!(error instanceof TooLargeError)) throw error;
    const largest = await largestResolution(refusalAt, settings.resolution, error.excess);
    if (largest < REMESH_RANGES.resolution.min) throw new RemeshError(`it needs more than ${error.message}`);
    throw new ResolutionError(settings.resolution, error.message, largest);
  } finally {
    // The results came back through pooled buffers far larger than a frame would ever reuse.
    gpu.memory.trim();
  }
}
