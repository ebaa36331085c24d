import { cornerCount, type DenseGrid } from '../../geometry/meshes/dense-grid.ts';
import type { RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import type { SurfaceSamples } from '../../geometry/meshes/surface-samples.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { releaseMesh, type GpuMesh } from '../mesh/gpu-mesh.ts';
import { finishSolid, type Dropping, type Solid } from '../remesh/finish.ts';
import { placeOnGrid } from '../remesh/source.ts';
import type { Workspace } from '../remesh/workspace.ts';
import { contourField, LEAST_PIECE } from './contour.ts';
import { fieldKernel, fitGrid, inWorkspace, realBuffer } from './grid.ts';
import { coarseGrid, deposit, fitSurfels, orientSurfels, SEARCH_COST, type Surfels } from './surfels.ts';
import { applyFilter, warmFilter } from './transform.ts';

export type ReconstructSettings = Pick<RemeshSettings, 'resolution' | 'mode' | 'thickness'> & Dropping;

export interface Reconstruction<Result extends Solid = Solid> {
  readonly solid: Result;
  /** sRGB and alpha for each vertex. */
  readonly colors: Uint8Array<ArrayBuffer>;
  /** For each vertex, in voxels: the distance to the nearest sample's piece of surface. */
  readonly errors: Float32Array<ArrayBuffer>;
}

/** The deviation, in voxels, of the blur that hides the grid in the solution. */
const BLUR = 0.9;
/** In voxels: how far the level at which the surface is drawn is averaged. A haze is as deep on any grid. */
const levelReach = ({ size }: DenseGrid): number => Math.max(4, Math.max(...size) / 36);

/** The surfels that can be seen, and the indicator function of what they enclose. */
async function solve(
  work: Workspace,
  grid: DenseGrid,
  fitted: Surfels,
  trusted: boolean,
): Promise<Surfels & { indicator: BufferHandle }> {
  const { moments, ...surfels } = await orientSurfels(work, grid, fitted, trusted);
  const charges = await deposit(work, surfels, { size: grid.size, cellSide: 1 }, { moments });
  work.free(moments);
  return { ...surfels, indicator: await applyFilter(work, grid, charges, { kind: 'poisson', width: BLUR }, 0.2) };
}

async function unite(
  work: Workspace,
  grid: DenseGrid,
  parts: Surfels & { indicator: BufferHandle; standOff: number },
): Promise<BufferHandle> {
  const [walls, united] = [realBuffer(work, 'walls', grid), realBuffer(work, 'reconstructed field', grid)];
  const probes = work.buffer('probes', 4 * parts.count);
  const given = { ...parts, fieldSize: grid.size, probes };
  await work.run({ kernel: fieldKernel('sheets', 'probe'), items: parts.count }, given);
  const coarse = coarseGrid(grid, levelReach(grid));
  const probeSums = await deposit(work, parts, coarse, { factors: probes });
  const weightSums = await deposit(work, parts, coarse);
  const bindings = { ...given, coarse, probeSums, weightSums, walls, united };
  const cost = SEARCH_COST * parts.standOff ** 3;
  await work.run({ kernel: fieldKernel('sheets', 'thicken'), items: parts.count, cost, share: 0.05 }, bindings);
  await work.run({ kernel: fieldKernel('sheets', 'unite'), items: cornerCount(grid), cost: 1 }, bindings);
  work.free(walls, probes, probeSums, weightSums, parts.indicator);
  return united;
}

async function paint(
  work: Workspace,
  grid: DenseGrid,
  surfels: Surfels,
  mesh: GpuMesh,
): Promise<Pick<Reconstruction, 'colors' | 'errors'>> {
  const items = mesh.vertexCount;
  const positions = await placeOnGrid(work, grid, mesh);
  const [colors, errors] = [work.buffer('vertex colours', 4 * items), work.buffer('vertex errors', 4 * items)];
  const launch = { kernel: fieldKernel('paint'), items, cost: SEARCH_COST, share: 0.2 };
  await work.run(launch, { ...surfels, positions, colors, errors });
  return {
    colors: new Uint8Array(await work.read(colors, 4 * items)),
    errors: new Float32Array(await work.read(errors, 4 * items)),
  };
}

/**
 * A closed, manifold mesh through splats or points; `docs/internals/fields.md` gives the method. `reshape` takes the solid and
 * gives the final one, which is then coloured. On one GPU, the same input gives the same bytes.
 */
export function reconstruct<Result extends Solid>(
  gpu: Gpu,
  samples: SurfaceSamples,
  { resolution, mode, thickness, minPart = LEAST_PIECE, drop }: ReconstructSettings,
  reshape: (solid: Solid) => Promise<Result>,
  control: WorkControl = {},
): Promise<Reconstruction<Result>> {
  return inWorkspace(gpu, control, async (work) => {
    const standOff = thickness / 2;
    // The transform is periodic, and the lid over a hole needs room from its own copies.
    const grid = fitGrid(work, samples.box, resolution, (voxels) => 3 + standOff + voxels / 32);
    const warming = mode === 'solid' ? warmFilter(gpu, grid, 'poisson') : undefined;
    const fitted = await fitSurfels(work, grid, samples).finally(() => warming);
    // A shell encloses nothing, so every surfel gets a wall.
    const surfels =
      mode === 'solid'
        ? await solve(work, grid, fitted, samples.oriented)
        : { ...fitted, indicator: realBuffer(work, 'indicator', grid) };
    const values = await unite(work, grid, { ...surfels, standOff });
    const contour = await contourField(
      work,
      { grid, values },
      'its splats or points are too few or too scattered to make a surface',
    );
    work.free(values);
    const solid = await reshape(await finishSolid(work, contour, { minPart, drop, fillsCavities: mode === 'solid' }));
    try {
      return { solid, ...(await paint(work, grid, surfels, solid.mesh)) };
    } catch (error) {
      releaseMesh(solid.mesh);
      throw error;
    }
  });
}
