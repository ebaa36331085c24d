import type { BufferHandle } from '../gpu/handle.ts';
import { createMask, type Band } from './band.ts';
import { MASK_BYTES } from './grid.ts';
import type { Workspace } from './workspace.ts';

/** The mask of the corners that can be reached from outside without crossing a blocked edge or entering a wall. */
export async function floodOutside(
  work: Workspace,
  band: Band,
  obstacles: { readonly blocked: BufferHandle; readonly walls: BufferHandle },
): Promise<BufferHandle> {
  const perBrick = { items: band.brickCount, cost: 32 };
  const { starts, total } = await work.count('region starts', { kernel: 'flood:countRegions', ...perBrick }, obstacles);
  const regions = work.buffer('regions', MASK_BYTES * total);
  const parents = work.buffer('region parents', 4 * (band.brickCount + total));
  const outside = createMask(work, band, 'outside corners');
  const bindings = { ...band, ...obstacles, regionStarts: starts, regions, parents, outside };
  for (const entry of ['listRegions', 'linkRegions', 'collectOutside'] as const)
    await work.run({ kernel: `flood:${entry}`, ...perBrick }, bindings);
  work.free(starts, regions, parents);
  return outside;
}
