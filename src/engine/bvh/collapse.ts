import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { BuildScratch } from './build-scratch.ts';
import { bvhKernels, kernelStep, type Step } from './build-steps.ts';
import type { BinaryForest } from './morton.ts';

/** The most leaves in a slot. */
export type SlotLeaves = 1 | 3;

export interface TreeSize {
  readonly nodeCount: number;
  /** The number of nodes on its longest path. */
  readonly depth: number;
}

/** Wide trees without boxes. Both buffers are scratch. */
export interface Collapsed {
  readonly sizes: readonly TreeSize[];
  readonly builtLinks: BufferHandle;
  /** For each box that the trees were built over, its leaf. */
  readonly leafOrder: BufferHandle;
}

export type Collapse = (
  forest: BinaryForest,
  room: { readonly slotLeaves: SlotLeaves; readonly nodeCapacity: number },
  scratch: BuildScratch,
  link: (clusterCount: number) => Step[],
  submit: (steps: readonly Step[]) => Promise<void>,
) => Promise<Collapsed>;

/**
 * The most nodes that a tree can have. A node with a child is full, and one without has more leaves than a slot holds, so at
 * worst seven of the second sort go with one of the first.
 */
export const nodeCapacity = (leafCount: number, slotLeaves: SlotLeaves): number =>
  1 + Math.floor((8 * leafCount) / (7 * (slotLeaves + 1)));

/** Words of the shader's `Tallies`. */
const [CLUSTER_COUNT, PER_TREE] = [3, 4];

export async function prepareCollapse(gpu: Gpu): Promise<Collapse> {
  const [startRoots, descend] = await bvhKernels(gpu, 'collapse', ['startRoots', 'descend']);
  return async (forest, { slotLeaves, nodeCapacity: jobCapacity }, scratch, link, submit) => {
    const { treeCount, itemCount } = forest;
    const tallyBytes = 4 * PER_TREE + 8 * treeCount;
    const buffers = {
      jobs: scratch.take('collapse jobs', 2 * jobCapacity * descend.struct('Job').size),
      tallies: scratch.take('tree tallies', tallyBytes),
      builtLinks: scratch.take('node links', jobCapacity * descend.struct('Links').size),
      leafOrder: scratch.take('leaf order', 4 * itemCount),
    };
    const bindings = { ...forest.bindings, ...buffers };
    const levelStep = (level: number): Step => {
      const descent = { level, slotLeaves, jobCapacity };
      return kernelStep(descend, { ...bindings, descent }, Math.min(jobCapacity, treeCount * 8 ** level));
    };
    // Enough for most trees. Whether the linking and these sufficed is asked afterwards, in one readback.
    const levels = Math.ceil(0.6 * Math.log2(itemCount)) + 1;
    const start = kernelStep(startRoots, bindings, treeCount);
    for (let done = 0, steps = [...forest.steps, ...link(itemCount), start]; ;) {
      await submit([...steps, ...Array.from({ length: levels }, (_, i) => levelStep(done + i))]);
      const tallies = new Uint32Array(await gpu.read(buffers.tallies, tallyBytes));
      const isLinked = tallies[CLUSTER_COUNT] === treeCount;
      done += isLinked ? levels : 0;
      steps = isLinked ? [] : [...link(tallies[CLUSTER_COUNT]), start];
      if (!isLinked || tallies[done % 3] > 0) continue;
      const sizes = Array.from({ length: treeCount }, (_, tree) => ({
        nodeCount: tallies[PER_TREE + 2 * tree],
        depth: tallies[PER_TREE + 2 * tree + 1],
      }));
      return { sizes, builtLinks: buffers.builtLinks, leafOrder: buffers.leafOrder };
    }
  };
}
