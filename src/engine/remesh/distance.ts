import type { BufferHandle } from '../gpu/handle.ts';
import type { Band } from './band.ts';
import { slabSizes, type Slab } from './slabs.ts';
import { runWalk, type Walk } from './walk.ts';
import type { Workspace } from './workspace.ts';

/** A word for each corner of a slab's bricks. Both hold complements, and 0 where no triangle is within reach. */
export type DistanceField = {
  /** Floats, in voxels squared. */
  readonly squaredDistances: BufferHandle;
  /** The lowest of the triangles at that distance. */
  readonly nearest: BufferHandle;
};

/** The exact distance to the source at every corner of a slab within `reach` voxels, which is at most the walk's margin. */
export async function measureDistances(
  work: Workspace,
  { band, walk, slab, reach = walk.margin }: { band: Band; walk: Walk; slab: Slab; reach?: number },
  share = 0,
): Promise<DistanceField> {
  const size = slabSizes(slab).perCorner;
  const field = { squaredDistances: work.buffer('distances', size), nearest: work.buffer('nearest triangles', size) };
  const launch = { kernel: 'distance', reach, share: share / 2 } as const;
  for (const naming of [0, 1]) await runWalk(work, walk, launch, { ...band, ...field, slab, naming });
  return field;
}
