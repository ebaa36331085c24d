import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { BuildScratch } from './build-scratch.ts';
import { bvhKernels, kernelStep, type Step } from './build-steps.ts';
import type { TreeSize } from './collapse.ts';
import { BOX_BYTES, forestOf } from './forest.ts';

/** A tree is rebuilt once refits have raised its cost by this factor. */
const DEGRADED = 1.5;

/** The surface area cost of a tree, which reaches the CPU a little after each fit. */
export class TreeCost {
  #built = 0;
  #latest = 0;

  /** The nodes and leaves that a random ray through its box is expected to test. */
  get latest(): number {
    return this.#latest;
  }

  get degraded(): boolean {
    return this.#latest > DEGRADED * Math.max(1, this.#built);
  }

  report(cost: number, isNew: boolean): void {
    this.#latest = cost;
    if (isNew) this.#built = cost;
  }
}

export interface FittedTree extends TreeSize {
  readonly firstNode: number;
  /** Where its leaves start in `boxes`. */
  readonly firstLeaf: number;
  /** Of a new tree: where it starts in `builtLinks`. */
  readonly firstLink?: number;
  readonly cost: TreeCost;
}

export interface FitBuffers {
  readonly nodes: BufferHandle;
  /** In leaf order. */
  readonly boxes: BufferHandle;
  /** Of new trees. Without it, this is a refit. */
  readonly builtLinks?: BufferHandle;
  /** Added to the index of each leaf. */
  readonly leafOffset?: number;
}

export interface Fitting {
  readonly steps: readonly Step[];
  /** Call it once the steps are submitted. It never rejects: a lost device is reported elsewhere. */
  readCosts(): Promise<void>;
}

/** Gives nodes their boxes, for a build and a refit alike. */
export type Fit = (trees: readonly FittedTree[], buffers: FitBuffers, scratch: BuildScratch) => Fitting;

export async function prepareFit(gpu: Gpu): Promise<Fit> {
  const [plant, fitLevel] = await bvhKernels(gpu, 'fit', ['plant', 'fitLevel']);
  return (trees, { leafOffset = 0, ...buffers }, scratch) => {
    const rows = trees.map((tree) => ({ firstLink: 0, ...tree, count: tree.nodeCount }));
    const { itemCount, bindings: table } = forestOf(scratch, rows);
    const costs = scratch.take('tree costs', 4 * trees.length);
    const bindings = { ...table, ...buffers, costs, nodeBoxes: scratch.take('node boxes', BOX_BYTES * itemCount) };
    const isNew = buffers.builtLinks !== undefined;
    const steps = isNew ? [kernelStep(plant, { ...bindings, fitting: { level: 0, leafOffset } }, itemCount)] : [];
    for (let level = trees.reduce((most, tree) => Math.max(most, tree.depth), 0) - 1; level >= 0; level--) {
      steps.push(kernelStep(fitLevel, { ...bindings, fitting: { level, leafOffset } }, itemCount));
    }
    const report = (bytes: ArrayBuffer): void =>
      new Float32Array(bytes).forEach((cost, i) => trees[i].cost.report(cost, isNew));
    return { steps, readCosts: () => gpu.read(costs, 4 * trees.length).then(report, () => undefined) };
  };
}
