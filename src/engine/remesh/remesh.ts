import * as bounds from '../../geometry/maths/bounds.ts';
import {
  completeRemeshSettings,
  MAX_VISITED_THICKNESS,
  REMESH_RANGES,
  type RemeshSettings,
} from '../../geometry/meshes/remesh-settings.ts';
import { withStruts } from '../../geometry/meshes/struts.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Drain } from './cutters.ts';
import { placeDrains } from './drains.ts';
import { RemeshError, ResolutionError, TooLargeError } from './errors.ts';
import { finishSolid, piecesToKeep, type Solid } from './finish.ts';
import { warmKernels } from './kernels.ts';
import { controlsFor, Passes, type NextControl } from './passes.ts';
import { findPieces } from './pieces.ts';
import type { RemeshSource } from './source.ts';
import type { Pass } from './survey.ts';

export interface Remeshed extends Solid {
  /** Of the last pass. */
  readonly slabs: number;
  /** How many holes let a hollow result drain. */
  readonly drains: number;
  /** How many struts join pieces that were loose. */
  readonly struts: number;
  /** The share of a solid's surface that was thickened as a sheet or a wire. */
  readonly thickened: number;
}

const NO_ROOM = 'found no room for a cavity inside walls that thick';
/** A strut is at least this share of the longest side wide, and at least so many voxels. */
const STRUT_WIDTH = { share: 0.02, voxels: 3 };

const voxelSizeOf = ({ source }: Passes, { resolution }: RemeshSettings): number =>
  bounds.longestSide(source.box) / resolution;

async function findDrains(
  passes: Passes,
  settings: RemeshSettings,
  pass: Pass,
  next: NextControl,
): Promise<{ drains: Drain[]; withoutWayDown: number }> {
  const { hollow = 0, drain = 0, drainAt = [] } = settings;
  if (!drain) return { drains: [], withoutWayDown: 0 };
  const voxelSize = voxelSizeOf(passes, settings);
  const sizes = { voxelSize, width: drain * voxelSize, wall: hollow * voxelSize };
  const order = { ...sizes, up: passes.up, chosen: drainAt, solid: pass.levels!.at(-1)!.solid.bvh };
  return passes.contour(settings, pass, next(), async (work, sealed) => {
    const found = await findPieces(work, sealed);
    return placeDrains(found.pieces, await found.readVertices(), order);
  });
}

async function build(passes: Passes, settings: RemeshSettings, next: NextControl): Promise<Remeshed> {
  const { mode, hollow, drain, minPart, drop } = settings;
  const { pass, thickenedShare } = await passes.shape(settings, next);
  const { drains, withoutWayDown } = await findDrains(passes, settings, pass, next);
  return passes.contour(settings, { ...pass, drains }, next(), async (work, contour, { slabs, cells }) => {
    // A cavity that got no hole would trap what it is printed in, so it is filled.
    const solid = await finishSolid(work, contour, { minPart, drop, fillsCavities: Boolean(drain) });
    const isHollow = drains.length > 0 || solid.pieces.some(({ isCavity }) => isCavity);
    const warnings = [...solid.warnings];
    if (withoutWayDown > 0) {
      const [cavities, they] = withoutWayDown === 1 ? ['a cavity', 'it'] : [`${withoutWayDown} cavities`, 'they'];
      warnings.push(`filled ${cavities}, since ${they} could not drain through an underside; place a hole to keep one`);
    } else if (hollow && !isHollow) {
      warnings.push(NO_ROOM);
    }
    const thickened = mode === 'solid' ? (thickenedShare ?? cells.thickenedShare) : 0;
    return { ...solid, warnings, slabs: slabs.length, drains: drains.length, struts: 0, thickened };
  });
}

/** The source with struts between the pieces that it would come out in. */
async function joined(
  passes: Passes,
  source: RemeshSource,
  given: RemeshSettings,
  next: NextControl,
): Promise<{ mesh: RemeshSource; struts: number }> {
  const settings = { ...given, hollow: undefined, drain: undefined };
  const { resolution, thickness, offset = 0 } = settings;
  const voxelSize = voxelSizeOf(passes, settings);
  const width = Math.max(STRUT_WIDTH.share * resolution, STRUT_WIDTH.voxels, thickness) + 2 * Math.max(0, -offset);
  const sizes = { width: width * voxelSize, overlap: (1 + Math.max(0, offset)) * voxelSize };
  return passes.contour(settings, (await passes.shape(settings, next)).pass, next(), async (work, contour) => {
    const found = await findPieces(work, contour);
    const kept = await piecesToKeep(found, settings);
    const wanted = found.pieces.map(({ isCavity }, piece) => kept[piece] && !isCavity);
    const { mesh, struts } = withStruts(source, await found.readVertices(), wanted, {
      ...sizes,
      box: passes.source.box,
    });
    return { mesh: { ...source, ...mesh }, struts };
  });
}

async function withPasses<Result>(
  gpu: Gpu,
  source: RemeshSource,
  task: (passes: Passes) => Promise<Result>,
): Promise<Result> {
  const passes = new Passes(gpu, source);
  return task(passes).finally(() => passes.release());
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

/** Calls `run`, and turns a lack of room into a refusal that names the largest resolution that has enough. */
async function buildOrRefuse<Result>(
  passes: Passes,
  settings: RemeshSettings,
  signal: AbortSignal | undefined,
  run: () => Promise<Result>,
): Promise<Result> {
  const refusalAt = async (resolution: number): Promise<TooLargeError | undefined> => {
    const [tried, next] = [{ ...settings, resolution }, () => ({ signal })];
    try {
      const { pass } = await passes.shape(tried, next);
      const { drains } = await findDrains(passes, tried, pass, next);
      await passes.survey(tried, { ...pass, drains }, { signal }, async () => {});
      return undefined;
    } catch (error) {
      if (error instanceof TooLargeError) return error;
      throw error;
    }
  };
  try {
    return await run();
  } catch (error) {
    if (!(error instanceof TooLargeError)) throw error;
    const largest = await largestResolution(refusalAt, settings.resolution, error.excess);
    if (largest < REMESH_RANGES.resolution.min) throw new RemeshError(`it needs more than ${error.message}`);
    throw new ResolutionError(settings.resolution, error.message, largest);
  }
}

/**
 * Rebuilds a surface through a sparse distance field; `docs/internals/remesh.md` gives the method. On one GPU, the
 * same input gives the same bytes. However it ends, it leaves nothing allocated but the result's mesh.
 */
export async function remesh(
  gpu: Gpu,
  source: RemeshSource,
  given: Partial<RemeshSettings>,
  control: WorkControl = {},
): Promise<Remeshed> {
  const settings = completeRemeshSettings(given);
  const { thickness, offset, hollow, drain, join } = settings;
  const next = controlsFor(
    control,
    1 + [thickness > MAX_VISITED_THICKNESS, offset, hollow, drain, join, join && offset].filter(Boolean).length,
  );
  void warmKernels(gpu, settings);
  try {
    return await withPasses(gpu, source, (passes) =>
      buildOrRefuse(passes, settings, control.signal, async () => {
        const { mesh, struts } = join ? await joined(passes, source, settings, next) : { mesh: source, struts: 0 };
        if (struts === 0) return build(passes, settings, next);
        return { ...(await withPasses(gpu, mesh, (whole) => build(whole, settings, next))), struts };
      }),
    );
  } finally {
    // A run borrows pooled buffers far larger than a frame would ever reuse.
    gpu.memory.trim();
  }
}
