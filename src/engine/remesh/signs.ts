import type { Bindings } from '../gpu/bind-groups.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { createMask, type Band } from './band.ts';
import { floodOutside } from './flood.ts';
import { BRICK_SIDE, MASK_BYTES } from './grid.ts';
import type { KernelName } from './kernels.ts';
import { runWalk, type Walk } from './walk.ts';
import type { Workspace } from './workspace.ts';

/** Masks of the band's corners. They alone decide the result's topology; distances only place its vertices. */
export type Signs = {
  readonly inside: BufferHandle;
  /** Where the surface stands off the source rather than lie on it. */
  readonly thickZone: BufferHandle;
};

/** Just over half a voxel's diagonal: every point of the source has a corner this near, so not even a wire is missed. */
export const NEAR_RADIUS = 0.875;

/** The source's open edges, as triangles without area, and how far from them the flood is kept, in voxels. */
export interface Gaps {
  readonly walk: Walk;
  readonly radius: number;
}

export async function markWithin(
  work: Workspace,
  band: Band,
  walk: Walk,
  radius: number,
  share = 0,
): Promise<BufferHandle> {
  const near = createMask(work, band, 'marked corners');
  await runWalk(work, walk, { kernel: 'mark', reach: radius, share }, { ...band, radius, near });
  return near;
}

/** The corners within `radius` of the source, which is at most a voxel, and the grid edges that cross it. */
export async function markSurface(
  work: Workspace,
  band: Band,
  walk: Walk,
  radius: number,
  share: number,
): Promise<Record<'near' | 'blocked', BufferHandle>> {
  const near = createMask(work, band, 'corners near the source');
  const blocked = work.buffer('blocked edges', 3 * MASK_BYTES * band.brickCount);
  await runWalk(work, walk, { kernel: 'mark:withBlockedEdges', reach: 1, share }, { ...band, radius, near, blocked });
  return { near, blocked };
}

/** Everything within `radius` of the source is inside. */
export async function signShell(work: Workspace, band: Band, walk: Walk, radius: number): Promise<Signs> {
  const inside = await markWithin(work, band, walk, radius, 0.2);
  return { inside, thickZone: inside };
}

/** Everything that cannot be reached from outside is inside, and so is all within `standOff` of a thin part. */
export async function signSolid(
  work: Workspace,
  band: Band,
  walk: Walk,
  standOff: number,
  gaps?: Gaps,
): Promise<Signs> {
  const { near, blocked } = await markSurface(work, band, walk, NEAR_RADIUS, 0.2);
  const outside = await floodAroundGaps(work, band, blocked, gaps);
  const stage = { ...band, blocked, near, outside };
  const thickZone = await findThinParts(work, stage, standOff);
  const padding = standOff === NEAR_RADIUS ? near : await markWithin(work, band, walk, standOff);
  const walls = await mapMask(work, { ...stage, near: padding }, 'thin:thicken', thickZone);
  // Thickening can seal a pocket, which must not become a cavity.
  const reached = await floodOutside(work, band, { blocked, walls });
  const inside = await mapMask(work, { ...stage, outside: reached }, 'thin:dropCrumbs', thickZone);
  work.free(near, padding, blocked, outside, walls, reached);
  return { inside, thickZone };
}

async function floodAroundGaps(work: Workspace, band: Band, blocked: BufferHandle, gaps?: Gaps): Promise<BufferHandle> {
  const radius = gaps?.radius ?? 0;
  let plugs = gaps ? await markWithin(work, band, gaps.walk, radius) : createMask(work, band, 'plugs');
  let outside = await floodOutside(work, band, { blocked, walls: plugs });
  // Steps follow the axes, so the way out of a plug is longer than its radius.
  for (let step = 0; step < Math.ceil(3 * radius); step++) {
    const [nextPlugs, nextOutside] = [createMask(work, band, 'plugs'), createMask(work, band, 'outside corners')];
    const bindings = { ...band, blocked, plugs, outside, nextPlugs, nextOutside };
    await work.run({ kernel: 'gaps', items: band.brickCount }, bindings);
    work.free(plugs, outside);
    [plugs, outside] = [nextPlugs, nextOutside];
  }
  work.free(plugs);
  return outside;
}

/** Runs a kernel of `thin.wesl` into a new mask. */
async function mapMask(
  work: Workspace,
  stage: Band & Bindings,
  kernel: KernelName,
  input?: BufferHandle,
): Promise<BufferHandle> {
  const output = createMask(work, stage, kernel);
  const cost = kernel === 'thin:findSheets' ? 64 : 8;
  await work.run({ kernel, items: stage.brickCount, cost }, { ...stage, input, output });
  return output;
}

/** The surroundings of sheets, and of whatever lies more than three voxels from a body. */
async function findThinParts(work: Workspace, stage: Band & Bindings, standOff: number): Promise<BufferHandle> {
  let mask = await mapMask(work, stage, 'thin:findBodies');
  const apply = async (kernel: KernelName, bindings: Bindings = {}): Promise<void> => {
    const input = mask;
    mask = await mapMask(work, { ...bindings, ...stage }, kernel, input);
    work.free(input);
  };
  const dilate = async (steps: number): Promise<void> => {
    for (let left = steps; left > 0; left -= BRICK_SIDE) {
      for (const axis of [0, 1, 2])
        await apply('thin:dilate', { dilation: { axis, steps: Math.min(left, BRICK_SIDE) } });
    }
  };
  await dilate(3);
  await apply('thin:findStrays');
  // With the last dilation, this carries a wire back to the body that it leaves.
  await dilate(2);
  await apply('thin:findSheets');
  await dilate(Math.ceil(standOff) + 1);
  return mask;
}
