import { PROBE_FLOATS } from '../../geometry/looks/appearance.ts';
import type { SceneBvh } from '../bvh/scene-bvh.ts';
import { allStopped } from '../gpu/all-stopped.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { pageRanges } from '../gpu/paged-array.ts';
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
/** As in `probes.wesl`. */
const PROBES_PER_TALLY = 64;
/** A GPU that is slow, or far from a fine mesh, must not be kept busy for long by one submission. */
const PROBES_AT_ONCE = 2 ** 16;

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
  const search = (await source.preparePointSearch())!;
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
    const counts = work.counts(count);
    await work.run({ kernel: 'probes:countAreas', items: count, cost: 1 }, { ...triangles, counts });
    const areaStarts = await work.scan('area starts', counts, count);
    const tallies = work.buffer('tallies of distances', 8 * Math.ceil(items / PROBES_PER_TALLY));
    const found = {
      probes: work.buffer('probes', 4 * PROBE_FLOATS * PROBES_AT_ONCE),
      foundIds: work.buffer('closest triangles', 8 * PROBES_AT_ONCE),
      foundPlaces: work.buffer('closest points', 16 * PROBES_AT_ONCE),
    };
    for (const { first: firstProbe, count: probeCount } of pageRanges(items, PROBES_AT_ONCE)) {
      const all = { ...triangles, ...found, areaStarts, tallies, batch: { firstProbe, probeCount } };
      await work.run({ kernel: 'probes:place', items: probeCount }, all);
      work.gpu.submit('deviation', (recorder) => search(recorder, { ...found, probeCount, origin: [0, 0, 0] }));
      await work.run({ kernel: 'probes:tally', items: Math.ceil(probeCount / PROBES_PER_TALLY) }, all);
    }
    const [ofAreas, ofTallies] = await allStopped([
      work.read(areaStarts, 4, 4 * count),
      work.read(tallies, tallies.size),
    ]);
    work.free(areaStarts, tallies, ...Object.values(found));

    const [[area], sums] = [new Uint32Array(ofAreas), new Float32Array(ofTallies)];
    for (let i = 0; i < sums.length; i += 2) {
      weightedSum += (sums[i] * area) / byArea;
      maxError = Math.max(maxError, sums[i + 1]);
    }
    weights += area;
  }
  return { maxError, meanError: weightedSum / (weights || 1) };
}
