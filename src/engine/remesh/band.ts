import type { StructFields } from '../gpu/struct-layout.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { MASK_BYTES, type Grid } from './grid.ts';
import { runWalk, type Walk } from './walk.ts';
import type { Workspace } from './workspace.ts';

/** The bricks near the surface. Its fields are the bindings of `band.wesl`. */
export type Band = {
  readonly grid: StructFields;
  readonly brickMap: BufferHandle;
  readonly brickKeys: BufferHandle;
  readonly brickCount: number;
};

/**
 * Finds every brick with a corner that is within a walk's margin of one of its triangles, along each axis.
 * `markMore` may set the bits of further bricks.
 */
export async function seedBand(
  work: Workspace,
  { bricks }: Grid,
  walks: readonly Walk[],
  markMore?: (occupied: BufferHandle) => Promise<void>,
): Promise<Band> {
  const grid = { bricks };
  const words = Math.ceil((bricks[0] * bricks[1] * bricks[2]) / 32);
  const occupied = work.buffer('occupied bricks', 4 * words);
  for (const walk of walks) {
    const launch = { kernel: 'seed:markBricks', reach: walk.margin, share: 0.1 / walks.length } as const;
    await runWalk(work, walk, launch, { grid, occupied });
  }
  await markMore?.(occupied);
  const perWord = { items: words, cost: 1 };
  const { starts, total } = await work.count('brick starts', { kernel: 'seed:countBricks', ...perWord }, { occupied });
  const [brickMap, brickKeys] = [work.buffer('brick map', 8 * words), work.buffer('brick keys', 4 * total)];
  await work.run({ kernel: 'seed:listBricks', ...perWord }, { occupied, starts, newMap: brickMap, newKeys: brickKeys });
  work.free(occupied, starts);
  return { grid, brickMap, brickKeys, brickCount: total };
}

/** A cleared bit for each corner of the band. */
export const createMask = (work: Workspace, band: Band, label: string): BufferHandle =>
  work.buffer(label, MASK_BYTES * band.brickCount);
