import { PROBE_FLOATS } from '../../geometry/looks/appearance.ts';
import type { SceneBvh } from '../bvh/scene-bvh.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { triangleRanges, type GpuMesh } from '../mesh/gpu-mesh.ts';
import { Workspace } from './workspace.ts';

/** How far the result's surface is from the source's, in their units. */
export interface Deviation {
  readonly maxError: number;
  readonly meanError: number;
}

const AREA_SAMPLES = 50_000;
const VERTEX_SAMPLES = 200_000;
/** More samples than this for each triangle tell nothing new. */
const SAMPLES_PER_TRIANGLE = 4;

/** The mean is over points spread evenly by area. The maximum is over those and the vertices. `areaBound` is above the mesh's area. */
export function measureDeviation(
  gpu: Gpu,
  mesh: GpuMesh,
  areaBound: number,
  source: SceneBvh,
  signal?: AbortSignal,
): Promise<Deviation> {
  const work = new Workspace(gpu, { signal });
  return measure(work, mesh, areaBound, source).finally(() => work.release());
}

async function measure(work: Workspace, mesh: GpuMesh, areaBound: number, source: SceneBvh): Promise<Deviation> {
  const vertexStride = Math.ceil(mesh.vertexCount / VERTEX_SAMPLES);
  let [maxError, weightedSum, weights] = [0, 0, 0];
  for (const { first, count, range } of triangleRanges(work.gpu, mesh)) {
    const byArea = Math.min(
      Math.ceil((AREA_SAMPLES * count) / mesh.triangleCount),
      4096 + SAMPLES_PER_TRIANGLE * count,
    );
    const items = byArea + (first === 0 ? Math.ceil(mesh.vertexCount / vertexStride) : 0);
    const sampling = { triangles: count, scale: Math.sqrt(2 ** 32 / areaBound), byArea, vertexStride };
    const triangles = { sourcePositions: mesh.positions, sourceIndices: range, sampling };
    const areas = await work.count('area starts', { kernel: 'probes:countAreas', items: count, cost: 1 }, triangles);
    const probes = work.buffer('probes', 4 * PROBE_FLOATS * items);
    await work.run({ kernel: 'probes:place', items }, { ...triangles, areaStarts: areas.starts, probes });
    const points = new Float32Array(await work.read(probes, probes.size));
    work.free(areas.starts, probes);

    const { places } = (await source.closestPoints({ points, origin: [0, 0, 0] }))!;
    for (let probe = 0; probe < items; probe++) {
      maxError = Math.max(maxError, places[4 * probe + 2]);
      if (probe < byArea) weightedSum += (places[4 * probe + 2] * areas.total) / byArea;
    }
    weights += areas.total;
  }
  return { maxError, meanError: weightedSum / (weights || 1) };
}
