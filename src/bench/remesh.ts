import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { Gpu } from '../engine/gpu/gpu.ts';
import { readMesh, releaseMesh } from '../engine/mesh/gpu-mesh.ts';
import { seedBand } from '../engine/remesh/band.ts';
import { contour } from '../engine/remesh/contour.ts';
import { BRICK_CORNERS, BRICK_SIDE, cornerOf, gridAround, toVoxels } from '../engine/remesh/grid.ts';
import { remeshKernel } from '../engine/remesh/kernels.ts';
import { remesh } from '../engine/remesh/remesh.ts';
import { placeOnGrid, uploadSource } from '../engine/remesh/source.ts';
import { survey } from '../engine/remesh/survey.ts';
import { prepareWalk, walkBindings } from '../engine/remesh/walk.ts';
import { THREADS, Workspace } from '../engine/remesh/workspace.ts';
import { sequence } from '../geometry/maths/arrays.ts';
import * as bounds from '../geometry/maths/bounds.ts';
import { mergeTriangles } from '../geometry/meshes/merge-triangles.ts';
import type { TriangleMesh } from '../geometry/meshes/mesh.ts';
import { completeRemeshSettings } from '../geometry/meshes/remesh-settings.ts';
import { describeMesh } from '../ops/info.ts';
import { TriangleTree } from '../ops/remesh/triangle-tree.ts';
import { rippledRing } from './generated-mesh.ts';
import { timeCalls, timeRuns, timingOfSamples } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

const REACH_VOXELS = 3;
const CHECKED_CORNERS = 20_000;

/** The distance at every corner within reach, once the band is known. */
async function measureDistance(
  gpu: Gpu,
  { positions, indices }: TriangleMesh,
  resolution: number,
): Promise<Measurement> {
  const work = new Workspace(gpu);
  try {
    const grid = gridAround(bounds.ofPositions(positions), resolution, REACH_VOXELS);
    const voxels = toVoxels(grid, positions);
    const source = uploadSource(work, { positions, indices });
    const vertices = { ...grid, sourcePositions: await placeOnGrid(work, grid, source) };
    const walk = await prepareWalk(work, vertices, source.triangles, REACH_VOXELS);
    const band = await seedBand(work, grid, [walk]);
    const squaredDistances = work.buffer('distances', 4 * BRICK_CORNERS * band.brickCount);
    const firsts = { firstBrick: 0, firstCell: 0, firstVertex: 0 };
    const bindings = {
      ...band,
      ...walkBindings(walk, REACH_VOXELS),
      slab: { ...firsts, endBrick: band.brickCount, lowZ: 0, highZ: BRICK_SIDE * grid.bricks[2] },
      slice: { first: 0, count: walk.rows },
      naming: 0,
      squaredDistances,
      nearest: work.buffer('unused triangles', 4),
    };
    const kernel = await remeshKernel(gpu, 'distance');
    const timing = await timeRuns(gpu, (recorder) => {
      recorder.clear(squaredDistances);
      recorder.stage('distance');
      recorder.dispatch(kernel, bindings, Math.ceil(walk.rows / THREADS));
    });

    const keys = new Uint32Array(await gpu.read(band.brickKeys));
    const squares = new Float32Array(new Uint32Array(await gpu.read(squaredDistances)).map((word) => ~word).buffer);
    const tree = new TriangleTree({ positions: voxels, indices });
    for (let slot = 0; slot < squares.length; slot += Math.floor(squares.length / CHECKED_CORNERS) | 1) {
      const corner = cornerOf(grid, keys[Math.floor(slot / BRICK_CORNERS)], slot % BRICK_CORNERS);
      const distance = Number.isNaN(squares[slot]) ? REACH_VOXELS : Math.sqrt(squares[slot]);
      if (Math.abs(distance - tree.distance(...corner, REACH_VOXELS)) > 1e-3)
        throw new Error(`the distance at corner ${corner.join(', ')} is wrong`);
    }
    const corners = squares.reduce((sum, square) => sum + Number(square >= 0), 0);
    return { ...timing, check: `${corners} corners, a sample of them within 0.001 voxel of the CPU's` };
  } finally {
    work.release();
  }
}

/** From triangles in main memory to quads on the GPU, waits included. */
async function measureSolid(gpu: Gpu, source: TriangleMesh, resolution: number): Promise<Measurement> {
  const settings = completeRemeshSettings({ resolution, mode: 'solid' });
  const { mesh } = await remesh(gpu, source, settings);
  const result = await readMesh(gpu, mesh).finally(() => releaseMesh(mesh));
  const { watertight, volume } = describeMesh(result).mesh;
  const volumeError = Math.abs(volume / describeMesh(source).mesh.volume - 1);
  if (!watertight || !(volumeError < 0.005)) throw new Error('the result is not a solid of the same volume');

  const work = new Workspace(gpu);
  const build = async (): Promise<void> => {
    await contour(work, await survey(work, uploadSource(work, source), settings));
  };
  const timing = await timeCalls(gpu, build, () => work.release());

  const check = `${result.indices.length / 6} quads, manifold, volume within ${(100 * volumeError).toFixed(4)}%`;
  return { ...timing, check };
}

/** The peer, on one core of the CPU. Its faults are reported rather than refused. */
async function measureMeshoptimizer(_: Gpu, source: TriangleMesh, resolution: number): Promise<Measurement> {
  await MeshoptSimplifier.ready;
  const runs = Array.from({ length: 3 }, () => {
    const startMs = performance.now();
    const corners = MeshoptSimplifier.remesh(source.indices, source.positions, 3, resolution, ['Solve']);
    return { corners, ms: performance.now() - startMs };
  });
  const [{ corners }] = runs;
  const indices = sequence(corners.length / 3);
  const { volume, boundaryEdges, nonManifoldEdges } = describeMesh({ positions: corners.slice(), indices }).mesh;
  const volumeError = Math.abs(volume / describeMesh(source).mesh.volume - 1);
  if (!(volumeError < 0.05)) throw new Error('the result has another volume');
  const faults = `${boundaryEdges} open and ${nonManifoldEdges} non-manifold edges`;
  const check = `${indices.length / 3} triangles, ${faults}, volume within ${(100 * volumeError).toFixed(4)}%`;
  return { ...timingOfSamples(runs.map(({ ms }) => ms)), check };
}

const onBust = (kind: string, measure: typeof measureSolid, resolutions: readonly number[]): Workload[] =>
  resolutions.map((resolution) => ({
    name: `remesh/${kind}/${resolution}`,
    runOnCorpus: async (gpu, corpus) =>
      measure(gpu, mergeTriangles(await corpus.model('data/mesh/scans/nefertiti.obj')).mesh, resolution),
  }));

export const REMESH_WORKLOADS: readonly Workload[] = [
  ...onBust('distance', measureDistance, [256, 512, 1024]),
  ...onBust('solid', measureSolid, [256, 512, 1024]),
  ...onBust('meshoptimizer', measureMeshoptimizer, [256]),
  { name: 'remesh/generated/distance', run: (gpu) => measureDistance(gpu, rippledRing(), 256) },
  { name: 'remesh/generated/solid', run: (gpu) => measureSolid(gpu, rippledRing(), 256) },
];
