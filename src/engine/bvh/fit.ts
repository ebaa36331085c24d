import type { Gpu } from '../gpu/gpu.ts';
import type { Layout } from '../gpu/struct-layout.ts';
import { bvhKernels, kernelStep, type Step } from './build-steps.ts';
import { forestBindings, type Forest } from './forest.ts';

/** Gives linked nodes their boxes, for a build and a refit alike. See `shaders/bvh/fit.wesl`. */
export interface Fit {
  readonly layouts: Readonly<Record<'node' | 'box' | 'tree', Layout>>;
  /** The size of `Forest.boxes`. */
  boxesBytes(leafCount: number): number;
  /** The forest's boxes must be in leaf order. */
  steps(forest: Forest): Step[];
}

const FAN = 8;

/** The pyramid of boxes, from the leaves up. It ends where any range is short enough to be read box by box. */
function storeys(leafCount: number): { first: number; count: number }[] {
  const all = [{ first: 0, count: leafCount }];
  for (let top = all[0]; top.count >= 2 * FAN; all.push(top)) {
    top = { first: top.first + top.count, count: Math.ceil(top.count / FAN) };
  }
  return all;
}

export async function prepareFit(gpu: Gpu): Promise<Fit> {
  const [addStorey, fitNodes] = await bvhKernels(gpu, 'fit', ['addStorey', 'fitNodes'], { FAN: `${FAN}u` });
  const layouts = { node: fitNodes.struct('Node'), box: fitNodes.struct('Box'), tree: fitNodes.struct('Tree') };
  return {
    layouts,
    boxesBytes: (leafCount) => layouts.box.size * storeys(leafCount).reduce((sum, { count }) => sum + count, 0),
    steps(forest) {
      const bindings = forestBindings(forest);
      const pyramid = storeys(forest.leafCount);
      return [
        ...pyramid.slice(1).map(({ count }, i) => kernelStep(addStorey, { ...bindings, below: pyramid[i] }, count)),
        kernelStep(fitNodes, bindings, forest.leafCount),
      ];
    },
  };
}
