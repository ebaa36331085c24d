import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { bvhKernels, kernelStep, submitSteps, type Step } from './build-steps.ts';
import type { BuildTools } from './build-tools.ts';
import { packTrees, type Forest } from './forest.ts';
import { CORNER_COUNTS, leavesOf, type Part } from './parts.ts';

/** A part with its place in a page. */
export interface PlacedPart extends Part {
  readonly firstNode: number;
  readonly firstWord: number;
}

export interface PageBuffers {
  readonly nodes: BufferHandle;
  readonly elements: BufferHandle;
}

/** Builds the trees of parts that lie end to end in a page, as one forest. Returns their depths. */
export async function buildBottomTrees(
  { gpu, scratch, topology, fit, signal }: BuildTools,
  parts: readonly PlacedPart[],
  { nodes, elements }: PageBuffers,
): Promise<Uint32Array> {
  const [measure, store] = await bvhKernels(gpu, 'leaves', ['measure', 'store']);
  const leafCount = leavesOf(parts);
  const shapes = parts.map((part) => ({ leafCount: part.leafCount, bounds: part.geometry.bounds }));
  const table = packTrees(fit.layouts.tree, shapes);
  const trees = scratch.get('tree table', table.byteLength);
  gpu.device.queue.writeBuffer(trees.raw, 0, table);
  const boxes = scratch.get('leaf boxes', fit.boxesBytes(leafCount));
  const forest: Forest = { treeCount: parts.length, leafCount, trees, boxes, nodes, firstNode: parts[0].firstNode };
  const { steps, order, depths } = topology(forest, scratch);

  // Every geometry has buffers of its own, so these two stages alone take a dispatch per part.
  const perPart = (kernel: Kernel): Step[] =>
    parts.map(({ geometry: { kind, positions, indices }, firstElement, firstNode, firstWord, leafCount: count }) => {
      const firstLeaf = firstNode - forest.firstNode;
      const part = { cornerCount: CORNER_COUNTS[kind], firstElement, firstLeaf, firstWord };
      return kernelStep(kernel, { part, positions, indices, order, boxes, elements }, count);
    });
  await submitSteps(gpu, [...perPart(measure), ...steps, ...perPart(store), ...fit.steps(forest)], signal);
  return new Uint32Array(await gpu.read(depths, 4 * parts.length));
}
