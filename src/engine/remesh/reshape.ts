import type { BufferHandle } from '../gpu/handle.ts';
import { createMask, type Band } from './band.ts';
import { floodOutside } from './flood.ts';
import { markSurface, markWithin, type Signs } from './signs.ts';
import type { Walk } from './walk.ts';
import type { Workspace } from './workspace.ts';

/** What to do to a solid that has no inner walls: by how many voxels to grow or shrink it, or what wall to leave. */
export interface Reshaping {
  readonly kind: 'grow' | 'shrink' | 'hollow';
  readonly distance: number;
}

/** The signs of the reshaped solid. A new surface stands off the old by the distance. */
export async function signReshaped(
  work: Workspace,
  band: Band,
  walk: Walk,
  { kind, distance }: Reshaping,
): Promise<Signs> {
  const combine = async (
    firstMask: BufferHandle,
    secondMask: BufferHandle,
    rule: (first: boolean, second: boolean) => boolean,
  ): Promise<BufferHandle> => {
    const output = createMask(work, band, 'combined corners');
    const truthTable = [0, 1, 2, 3].map((row) => (rule(row % 2 === 1, row >= 2) ? 0xffffffff : 0));
    await work.run({ kernel: 'carve:combine', items: band.brickCount }, { firstMask, secondMask, truthTable, output });
    return output;
  };
  const { near: skin, blocked } = await markSurface(work, band, walk, 1, 0.05);
  const near = await markWithin(work, band, walk, distance, 0.15);
  // Growing can seal a pocket, which must not become a cavity.
  const walls = kind === 'grow' ? near : createMask(work, band, 'no walls');
  const outside = await floodOutside(work, band, { blocked, walls });
  const inside = await combine(
    outside,
    near,
    (out, close) => !out && (kind === 'grow' || close === (kind === 'hollow')),
  );
  // A hollow solid's outer surface stays where it is.
  const thickZone = await combine(skin, skin, (onSurface) => kind !== 'hollow' || !onSurface);
  work.free(skin, blocked, near, walls, outside);
  return { inside, thickZone };
}
