import type { Quality } from '../../geometry/rays/bvh-quality.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { BuildScratch } from './build-scratch.ts';
import { submitSteps, type Step } from './build-steps.ts';
import { nodeCapacity, prepareCollapse, type Collapsed, type SlotLeaves } from './collapse.ts';
import { prepareFit, type Fit } from './fit.ts';
import { forestOf, startsOf } from './forest.ts';
import { prepareLbvh, type LinkLeaves } from './lbvh.ts';
import { prepareSortLeaves, type BinaryForest } from './morton.ts';
import { preparePloc } from './ploc.ts';

const LINKERS: Readonly<Record<Quality, (gpu: Gpu) => Promise<LinkLeaves>>> = {
  fast: prepareLbvh,
  balanced: (gpu) => preparePloc(gpu, { radius: 4, rotations: false }),
  high: (gpu) => preparePloc(gpu, { radius: 5, rotations: true }),
};

/** The leaves of some trees, end to end. */
export interface Leaves {
  readonly counts: readonly number[];
  readonly slotLeaves: SlotLeaves;
  readonly boxes: BufferHandle;
  /** They fill `boxes`. */
  readonly steps: readonly Step[];
}

export interface Topology extends Collapsed {
  /** Where each tree starts in `builtLinks`. */
  readonly firstLinks: readonly number[];
  /** What was collapsed. */
  readonly binary: BinaryForest;
}

/** What both levels are built with. */
export interface BuildTools {
  readonly gpu: Gpu;
  /** Throws between submissions if the build has been stopped. */
  readonly submit: (steps: readonly Step[]) => Promise<void>;
  /** Shapes trees from their leaves' boxes. The nodes' own boxes are left to the fit. */
  shape(leaves: Leaves, scratch: BuildScratch): Promise<Topology>;
  readonly fit: Fit;
  /** Is told of each readback that nothing waits for. */
  readonly follow: (readback: Promise<void>) => void;
}

export async function prepareBuildTools(
  gpu: Gpu,
  quality: Quality,
  signal: AbortSignal,
  { follow = () => undefined, submit = (steps) => submitSteps(gpu, steps, signal) }: Partial<BuildTools> = {},
): Promise<BuildTools> {
  const [sortLeaves, link, collapse, fit] = await Promise.all([
    prepareSortLeaves(gpu),
    LINKERS[quality](gpu),
    prepareCollapse(gpu),
    prepareFit(gpu),
  ]);
  const shape: BuildTools['shape'] = async ({ counts, slotLeaves, boxes, steps }, scratch) => {
    const firstLeaves = startsOf(counts);
    const firstLinks = startsOf(counts.map((count) => nodeCapacity(count, slotLeaves)));
    const rows = counts.map((count, i) => ({
      count,
      firstLeaf: firstLeaves[i],
      firstLink: firstLinks[i],
      firstNode: 0,
    }));
    const sorted = sortLeaves(forestOf(scratch, rows), boxes, scratch);
    const binary = { ...sorted, steps: [...steps, ...sorted.steps] };
    const room = { slotLeaves, nodeCapacity: firstLinks[counts.length] };
    return { ...(await collapse(binary, room, scratch, link(binary, scratch), submit)), firstLinks, binary };
  };
  return { gpu, submit, shape, fit, follow };
}
