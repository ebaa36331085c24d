import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { prepareSort } from '../primitives/sort.ts';
import type { BuildScratch } from './build-scratch.ts';
import { bvhKernels, kernelStep, recordSteps, type Step } from './build-steps.ts';
import { forestBindings, type Forest } from './forest.ts';

/** The steps that link a forest's nodes, and the scratch buffers in which they leave their other results. */
export interface Topology {
  readonly steps: readonly Step[];
  /** For each leaf, from left to right, the index of the box that it stands for. */
  readonly order: BufferHandle;
  /** For each tree, the number of nodes on its longest path. */
  readonly depths: BufferHandle;
}

/** Shapes the trees from their leaves' boxes, in any order. The nodes' own boxes are left to the fit. */
export type TopologyBuilder = (forest: Forest, scratch: BuildScratch) => Topology;

/** A tree's index takes the 16 bits that its leaves' Morton codes leave free. */
export const MAX_TREES = 2 ** 16;

/** The sort goes in rounds of this many bits, so that a large one can span submissions. */
const ROUND_BITS = 16;
/** Up to here, as in most top levels, one dispatch that compares all pairs beats the radix sort's twenty. */
const MAX_RANKED = 512;

/** The linear BVH: leaves sorted along a Morton curve, and split where their codes first differ. */
export async function prepareLbvh(gpu: Gpu): Promise<TopologyBuilder> {
  const [sort, [encode, extractKeys, rankCodes, gatherCodes], [link, measureDepth]] = await Promise.all([
    prepareSort(gpu),
    bvhKernels(gpu, 'morton', ['encode', 'extractKeys', 'rankCodes', 'gatherCodes']),
    bvhKernels(gpu, 'hierarchy', ['link', 'measureDepth']),
  ]);

  return (forest, scratch) => {
    const { leafCount: count, treeCount } = forest;
    const order = scratch.get('leaf order', 4 * count);
    const depths = scratch.get('tree depths', 4 * treeCount);
    const codes = scratch.get('Morton codes', 8 * count);
    const sortedCodes = scratch.get('sorted Morton codes', 8 * count);
    const bindings = { ...forestBindings(forest), order, depths, codes, sortedCodes };
    const sortRound = (keyShift: number, bits: number): Step => ({
      count,
      whole: true,
      record(recorder) {
        const keys = recorder.scratch('Morton keys', 4 * count);
        recordSteps(recorder, [kernelStep(extractKeys, { ...bindings, keys, keyShift }, count)]);
        const sorted = sort(recorder, { keys, values: order, count, bits });
        if (sorted.values !== order) recorder.copy(sorted.values, order, 4 * count);
        recorder.free(keys, sorted.keys, sorted.values);
      },
    });
    const radixSort = [
      sortRound(0, ROUND_BITS),
      sortRound(ROUND_BITS, ROUND_BITS),
      sortRound(2 * ROUND_BITS, ROUND_BITS + Math.ceil(Math.log2(treeCount))),
    ];
    const steps: Step[] = [
      kernelStep(encode, bindings, count),
      ...(count <= MAX_RANKED ? [kernelStep(rankCodes, bindings, count)] : radixSort),
      kernelStep(gatherCodes, bindings, count),
      kernelStep(link, bindings, count),
      { count: 1, record: (recorder) => recorder.clear(depths) },
      kernelStep(measureDepth, bindings, count),
    ];
    return { steps, order, depths };
  };
}
