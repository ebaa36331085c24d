import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { prepareSort } from '../primitives/sort.ts';
import type { BuildScratch } from './build-scratch.ts';
import { bvhKernels, kernelStep, recordSteps, type Step } from './build-steps.ts';
import { BOX_BYTES, type Forest } from './forest.ts';

/** A forest on its way to binary trees: the steps still to be submitted, and the buffers of `shaders/bvh/binary.wesl`. */
export interface BinaryForest extends Forest {
  readonly steps: readonly Step[];
  readonly branches: BufferHandle;
  readonly sortedBoxes: BufferHandle;
  /** In the end, each tree's root. */
  readonly clusters: BufferHandle;
  /** It starts as the number of trees, which suits a builder that is done in one batch. */
  readonly clusterCount: BufferHandle;
}

/** Puts each tree's leaves in Morton order. */
export type SortLeaves = (forest: Forest, boxes: BufferHandle, scratch: BuildScratch) => BinaryForest;

/** The sort goes in rounds of this many bits, so that a large one can span submissions. */
const ROUND_BITS = 16;
/** Up to here, as in most top levels, one dispatch that compares all pairs beats the radix sort's twenty. */
const MAX_RANKED = 512;
const RUN = 32;

export async function prepareSortLeaves(gpu: Gpu): Promise<SortLeaves> {
  const entries = ['measureCenters', 'encode', 'extractKeys', 'rankCodes', 'gatherLeaves'];
  const [sort, [measureCenters, encode, extractKeys, rankCodes, gatherLeaves]] = await Promise.all([
    prepareSort(gpu),
    bvhKernels(gpu, 'morton', entries, { constants: { RUN: `${RUN}u` } }),
  ]);

  return (forest, boxes, scratch) => {
    const { itemCount: count, treeCount } = forest;
    const order = scratch.take('Morton order', 4 * count);
    const extents = scratch.filled('tree extents', new Uint32Array(6 * treeCount));
    const results = {
      branches: scratch.take('branches', BOX_BYTES * count),
      // With room for the pyramid of `lbvh.ts`.
      sortedBoxes: scratch.take('sorted leaf boxes', BOX_BYTES * Math.ceil((8 * count) / 7 + 8)),
      clusters: scratch.take('clusters', 8 * count),
      clusterCount: scratch.filled('cluster count', Uint32Array.of(treeCount)),
    };
    const bindings: Bindings = {
      ...forest.bindings,
      ...results,
      boxes,
      order,
      extents,
      growingExtents: extents,
      codes: scratch.take('Morton codes', 8 * count),
      sortedCodes: scratch.take('sorted Morton codes', 8 * count),
      branchSizes: scratch.take('branch sizes', 4 * count),
    };
    const sortRound = (keyShift: number, bits: number): Step => ({
      name: 'bvh/sort',
      count: 4 * count,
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
    const steps = [
      kernelStep(measureCenters, bindings, Math.ceil(count / RUN)),
      kernelStep(encode, bindings, count),
      ...(count <= MAX_RANKED ? [kernelStep(rankCodes, bindings, count)] : radixSort),
      kernelStep(gatherLeaves, bindings, count),
    ];
    return { ...forest, ...results, bindings, steps };
  };
}
