import type { Gpu } from '../gpu/gpu.ts';
import type { BuildScratch } from './build-scratch.ts';
import { bvhKernels, kernelStep, type Step } from './build-steps.ts';
import type { BinaryForest } from './morton.ts';

/**
 * Joins sorted leaves into binary trees. It gives the steps of one batch each time it is told how many clusters are left,
 * until there is one for each tree.
 */
export type LinkLeaves = (forest: BinaryForest, scratch: BuildScratch) => (clusterCount: number) => Step[];

const FAN = 8;

/** The pyramid of boxes, from the leaves up. It ends where any range is short enough to be read box by box. */
function storeys(leafCount: number): { first: number; count: number }[] {
  const all = [{ first: 0, count: leafCount }];
  for (let top = all[0]; top.count >= 2 * FAN; all.push(top)) {
    top = { first: top.first + top.count, count: Math.ceil(top.count / FAN) };
  }
  return all;
}

/** The linear BVH: the leaves are split where their codes first differ. */
export async function prepareLbvh(gpu: Gpu): Promise<LinkLeaves> {
  const [addStorey, link] = await bvhKernels(gpu, 'lbvh', ['addStorey', 'link'], { constants: { FAN: `${FAN}u` } });
  return ({ bindings, itemCount }) =>
    () => {
      const pyramid = storeys(itemCount);
      return [
        ...pyramid.slice(1).map(({ count }, i) => kernelStep(addStorey, { ...bindings, below: pyramid[i] }, count)),
        kernelStep(link, bindings, itemCount),
      ];
    };
}
