/** What can be asked of a mesh's signed distance field. However a call ends, it leaves nothing allocated but its result. */
import * as bounds from '../../geometry/maths/bounds.ts';
import { cornerCount, type DenseGrid } from '../../geometry/meshes/dense-grid.ts';
import { DEFAULT_REMESH_SETTINGS } from '../../geometry/meshes/remesh-settings.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { releaseMesh } from '../mesh/gpu-mesh.ts';
import { finishSolid, type Solid } from '../remesh/finish.ts';
import { remesh } from '../remesh/remesh.ts';
import type { RemeshSource } from '../remesh/source.ts';
import type { Workspace } from '../remesh/workspace.ts';
import { contourField, LEAST_PIECE } from './contour.ts';
import { signedDistance } from './distance-field.ts';
import { measureShells, TRUNCATION, type Shells } from './field-spectrum.ts';
import { fitGrid, inWorkspace, type Field } from './grid.ts';
import { applyFilter } from './transform.ts';

export interface FieldAnalysis extends DenseGrid, Omit<Shells, 'correlation'> {
  /** At each corner, in the model's units, negative inside. */
  readonly distances: Float32Array<ArrayBuffer>;
  /** The real and imaginary part at each frequency, in the order of the corners, with frequency zero first. */
  readonly bins: Float32Array<ArrayBuffer>;
}

/** A thickened sheet stands off its source, and a spectrum needs the field to level out before the grid ends. */
const MARGIN = DEFAULT_REMESH_SETTINGS.thickness + TRUNCATION + 1;

const boxOf = (...sources: RemeshSource[]): bounds.Bounds =>
  sources.map(({ positions }) => bounds.ofPositions(positions)).reduce(bounds.union);

/** The field of the remesher's solid, at about the grid's voxel size. */
async function fieldOf(
  work: Workspace,
  grid: DenseGrid,
  source: RemeshSource,
  { signal, ...options }: { signal: AbortSignal | undefined; limit?: number; share: number },
): Promise<Field> {
  const resolution = Math.max(4, Math.round(bounds.longestSide(boxOf(source)) / grid.voxelSize));
  const { mesh } = await remesh(work.gpu, source, { mode: 'solid', resolution }, { signal });
  return signedDistance(work, grid, mesh, options).finally(() => releaseMesh(mesh));
}

export function analyseField(
  gpu: Gpu,
  source: RemeshSource,
  resolution: number,
  control: WorkControl = {},
): Promise<FieldAnalysis> {
  return inWorkspace(gpu, control, async (work) => {
    const grid = fitGrid(work, boxOf(source), resolution, () => MARGIN);
    const field = await fieldOf(work, grid, source, { signal: control.signal, share: 0.7 });
    const { shells, spectrum } = await measureShells(work, field, undefined, 0.3);
    const bytes = 4 * cornerCount(grid);
    const distances = new Float32Array(await work.read(field.values, bytes));
    for (let i = 0; i < distances.length; i++) distances[i] *= grid.voxelSize;
    const { frequencies, power } = shells;
    return { ...grid, frequencies, power, distances, bins: new Float32Array(await work.read(spectrum, 2 * bytes)) };
  });
}

/** The Fourier shell correlation of two meshes in the same coordinates. */
export function correlateFields(
  gpu: Gpu,
  sources: readonly [RemeshSource, RemeshSource],
  resolution: number,
  control: WorkControl = {},
): Promise<Omit<Shells, 'power'> & { readonly voxelSize: number }> {
  return inWorkspace(gpu, control, async (work) => {
    const grid = fitGrid(work, boxOf(...sources), resolution, () => MARGIN);
    const options = { signal: control.signal, limit: TRUNCATION, share: 0.4 };
    const first = await fieldOf(work, grid, sources[0], options);
    const second = await fieldOf(work, grid, sources[1], options);
    const { frequencies, correlation } = (await measureShells(work, first, second, 0.2)).shells;
    return { frequencies, correlation, voxelSize: grid.voxelSize };
  });
}

/** The solid that is left when waves shorter than `wavelength`, in the model's units, are taken out of the field. */
export function smoothSolid(
  gpu: Gpu,
  source: RemeshSource,
  { resolution, wavelength }: { readonly resolution: number; readonly wavelength: number },
  control: WorkControl = {},
): Promise<Solid> {
  return inWorkspace(gpu, control, async (work) => {
    const box = boxOf(source);
    // The filter reaches about one wavelength. Clamped there, the field is level where the grid repeats.
    const reach = (voxels: number): number => (voxels * wavelength) / bounds.longestSide(box);
    const grid = fitGrid(work, box, resolution, (voxels) => MARGIN + reach(voxels));
    const width = reach(resolution);
    const field = await fieldOf(work, grid, source, { signal: control.signal, limit: width + 1, share: 0.6 });
    const values = await applyFilter(work, grid, field.values, { kind: 'lowPass', width }, 0.35);
    const ifEmpty = 'nothing is left of it after this low pass; choose a shorter wavelength';
    const contour = await contourField(work, { grid, values }, ifEmpty);
    return finishSolid(work, contour, { minPart: LEAST_PIECE, fillsCavities: true });
  });
}
