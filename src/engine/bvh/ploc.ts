import type { Gpu } from '../gpu/gpu.ts';
import { bvhKernels, itemsAtOnce, type Step } from './build-steps.ts';
import type { LinkLeaves } from './lbvh.ts';

export interface PlocShape {
  /** How many clusters on either side a cluster looks at. */
  readonly radius: number;
  /** Each new branch is improved by swapping its children and grandchildren. */
  readonly rotations: boolean;
}

const WORKGROUP_SIZE = 256;

/** A round merges about a fifth of the clusters, and fewer near the end. */
const expectedRounds = (count: number): number => Math.ceil(6 + 3.6 * Math.log2(count));

/** Bottom-up clustering. The rounds that it needs are not known beforehand, so they come in batches. */
export async function preparePloc(gpu: Gpu, { radius, rotations }: PlocShape): Promise<LinkLeaves> {
  const [mergePairs, closeGaps] = await bvhKernels(gpu, 'ploc', ['mergePairs', 'closeGaps'], {
    constants: { WORKGROUP_SIZE: `${WORKGROUP_SIZE}u`, RADIUS: `${radius}u` },
    conditions: { ROTATIONS: rotations },
  });
  const owned = WORKGROUP_SIZE - 4 * radius;

  return (forest, scratch) => {
    const { itemCount, treeCount, clusterCount } = forest;
    const blockSizes = scratch.take('cluster block sizes', 4 * Math.ceil(itemCount / owned));
    const buffers = {
      ...forest.bindings,
      survivors: scratch.take('surviving clusters', 8 * itemCount),
      nextClusterCount: clusterCount,
      blockSizes,
      nextBlockSizes: blockSizes,
    };
    const roundOf = (index: number, limit: number, likely: number): Step => ({
      name: 'bvh/ploc',
      count: Math.ceil(4 * likely),
      whole: true,
      record(recorder) {
        const blockCount = Math.ceil(limit / owned);
        const clustering = { index, blockCount, forced: index > 2 * expectedRounds(itemCount) };
        for (const kernel of [mergePairs, closeGaps]) recorder.dispatch(kernel, { ...buffers, clustering }, blockCount);
      },
    });
    let done = 0;
    return (limit) => {
      // Only the first few rounds of a batch have much to do.
      const rounds = Math.min(expectedRounds(limit - treeCount + 1), 4 + Math.floor((4 * itemsAtOnce(gpu)) / limit));
      return Array.from({ length: limit > treeCount ? rounds : 0 }, (_, i) => roundOf(done++, limit, limit * 0.8 ** i));
    };
  };
}
