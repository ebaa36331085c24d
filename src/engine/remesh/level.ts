import { farPosition } from '../bvh/placement.ts';
import type { SceneBvh } from '../bvh/scene-bvh.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { GpuMesh } from '../mesh/gpu-mesh.ts';
import { createMask, type Band } from './band.ts';
import { floodOutside } from './flood.ts';
import { MASK_BYTES, type Grid } from './grid.ts';
import type { Workspace } from './workspace.ts';

/** A solid that has no inner walls, with a BVH of one page. */
export interface MeasuredSolid {
  readonly mesh: GpuMesh;
  readonly bvh: SceneBvh;
}

/**
 * The surface at `distance` voxels from a solid, and what it does: grow or shrink the solid, or bound a cavity in it. `shell`
 * grows a thin shell on both its sides. `sheets` grows a solid's thin sheets, and is measured from those alone.
 */
export interface Level {
  readonly kind: 'grow' | 'shrink' | 'hollow' | 'shell' | 'sheets';
  readonly distance: number;
  readonly solid: MeasuredSolid;
  /** For a preview: each crossing is found in one step. */
  readonly isRough?: boolean;
}

export const isOutwards = ({ kind }: Pick<Level, 'kind'>): boolean => kind !== 'shrink' && kind !== 'hollow';

/** The entry points of `level.wesl`, and about what an item of each costs. */
const COSTS = { markBlocks: 64, markBricks: 4, markBeyond: 256, findCrossings: 48, roundOff: 4 };
/** In bricks, as in `level.wesl`. */
const BLOCK_SIDE = 4;

export function runOnLevel(
  work: Workspace,
  { origin, voxelSize, bricks }: Grid,
  { kind, distance, isRough, solid: { mesh, bvh } }: Level,
  entry: keyof typeof COSTS,
  items: number,
  bindings: Bindings,
): Promise<void> {
  const view = bvh.view()!;
  const request = { name: 'remesh/level', conditions: view.conditions, constants: view.constants };
  // They compile side by side. A failure is reported by the stage that needs the kernel.
  for (const other of Object.keys(COSTS)) work.gpu.kernels.compute({ ...request, entry: other }).catch(() => undefined);
  const level = {
    gridInScene: farPosition(origin, view.origin),
    gridInModel: origin,
    voxelSize,
    distance,
    isWithin: !isOutwards({ kind }),
    keepsFarSide: kind === 'shrink',
    steps: isRough ? 1 : 5,
  };
  const solid = { ...view.bindings, sourcePositions: mesh.positions, sourceIndices: mesh.indices };
  const launch = { kernel: { ...request, entry }, items, cost: COSTS[entry] * (1 + distance / 32) };
  return work.run(launch, { ...bindings, ...solid, level, grid: { bricks } });
}

/** Sets the bits of the bricks that a level's surface passes through or beside. */
export async function markLevelBricks(
  work: Workspace,
  grid: Grid,
  level: Level,
  occupied: BufferHandle,
): Promise<void> {
  const blocks = grid.bricks.reduce((count, side) => count * Math.ceil(side / BLOCK_SIDE), 1);
  const nearBlocks = work.buffer('blocks near a level', 4 * blocks);
  await runOnLevel(work, grid, level, 'markBlocks', blocks, { nearBlocks });
  await runOnLevel(work, grid, level, 'markBricks', BLOCK_SIDE ** 3 * blocks, { nearBlocks, occupied });
  work.free(nearBlocks);
}

/** The corners that are inside once a level has reshaped the solid whose corners are `inside`. */
export async function signLevel(
  work: Workspace,
  grid: Grid,
  band: Band,
  level: Level,
  inside: BufferHandle,
): Promise<BufferHandle> {
  const without = async (
    firstMask: BufferHandle,
    secondMask: BufferHandle,
    keepsAll = false,
  ): Promise<BufferHandle> => {
    const output = createMask(work, band, 'reshaped corners');
    const bindings = { firstMask, secondMask, keepsAll, output };
    await work.run({ kernel: 'carve:subtract', items: band.brickCount, cost: 1 }, bindings);
    return output;
  };
  const beyond = createMask(work, band, 'corners beyond a level');
  await runOnLevel(work, grid, level, 'markBeyond', band.brickCount, { ...band, inside, beyond });
  if (level.kind === 'shrink') return beyond;
  if (level.kind === 'hollow') return without(inside, beyond);
  const walls = await without(inside, beyond, true);
  if (level.kind === 'shell') return walls;
  // Growing can seal a pocket, which must not become a cavity.
  const blocked = work.buffer('no blocked edges', 3 * MASK_BYTES * band.brickCount);
  return without(inside, await floodOutside(work, band, { blocked, walls }), true);
}
