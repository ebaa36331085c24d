import { cornerCount, type DenseGrid } from '../../geometry/meshes/dense-grid.ts';
import type { GpuMesh } from '../mesh/gpu-mesh.ts';
import { placeOnGrid } from '../remesh/source.ts';
import type { Workspace } from '../remesh/workspace.ts';
import { fieldKernel, realBuffer, type Field } from './grid.ts';

/** Halving from `reach` down to 1. The last two come twice, which mends most of what flooding along one axis at a time misses. */
function jumps(reach: number): number[] {
  const first = Math.max(1, Math.ceil(Math.log2(reach)) - 1);
  return [...Array.from({ length: first + 1 }, (_, i) => 2 ** (first - i)), 2, 1];
}

/**
 * The signed distance to a solid as the remesher gives it: closed, facing outwards, inside the grid, and with triangles
 * of a few voxels at most. Distances are clamped to `limit` voxels.
 */
export async function signedDistance(
  work: Workspace,
  grid: DenseGrid,
  solid: GpuMesh,
  { limit = Math.hypot(...grid.size), share }: { limit?: number; share: number },
): Promise<Field> {
  const { size: fieldSize } = grid;
  const kernel = (entry: string): ReturnType<typeof fieldKernel> => fieldKernel('distance', entry);
  const perTriangle = { items: solid.triangleCount, cost: 32, share: share / 6 };
  const perCorner = { items: cornerCount(grid), cost: 1 };
  const sourcePositions = await placeOnGrid(work, grid, solid);
  const source = { fieldSize, sourcePositions, sourceIndices: solid.indices };

  const [squaredDistances, nearest] = [
    realBuffer(work, 'distances', grid),
    realBuffer(work, 'nearest triangles', grid),
  ];
  for (const naming of [0, 1])
    await work.run({ kernel: kernel('measure'), ...perTriangle }, { ...source, squaredDistances, nearest, naming });
  let [closest, closer] = [0, 1].map(() => work.buffer('closest points', 8 * perCorner.items));
  await work.run({ kernel: kernel('seed'), ...perCorner }, { ...source, nearest, closer: closest });
  work.free(squaredDistances, nearest);

  const steps = jumps(Math.min(limit, Math.max(...fieldSize)));
  for (const step of steps) {
    for (const axis of [0, 1, 2]) {
      const launch = { kernel: kernel('flood'), ...perCorner, share: share / 6 / steps.length };
      await work.run(launch, { fieldSize, closest, closer, jump: [0, 0, 0].with(axis, step) });
      [closest, closer] = [closer, closest];
    }
  }

  const [windings, values] = [realBuffer(work, 'windings', grid), realBuffer(work, 'distance field', grid)];
  await work.run({ kernel: kernel('wind'), ...perTriangle }, { ...source, windings });
  const columns = { kernel: kernel('signColumns'), items: fieldSize[0] * fieldSize[1], cost: fieldSize[2] };
  await work.run(columns, { fieldSize, windings, closest, values, limit });
  work.free(closest, closer, windings, sourcePositions);
  return { grid, values };
}
