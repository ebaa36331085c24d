import { LOG_SCALE_RANGE } from '../../geometry/pack-splats.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { withScratch, type BuildScratch } from './build-scratch.ts';
import { bvhKernels, kernelStep, submitSteps, type Step } from './build-steps.ts';
import type { BuildTools, Topology } from './build-tools.ts';
import { TreeCost } from './fit.ts';
import { BOX_BYTES, startsOf } from './forest.ts';
import { KINDS } from './geometry.ts';
import { createPage, type BottomTree, type Page } from './page.ts';
import { leavesOf, type Part } from './parts.ts';

/** Every geometry has buffers of its own, so the stages that read them take a dispatch per part. */
function perPart(
  gpu: Gpu,
  entry: 'measure' | 'store',
  parts: readonly (Part & { readonly firstElement?: number })[],
  buffers: Bindings,
  refits = false,
): Promise<Step[]> {
  const firstLeaves = startsOf(parts.map((part) => part.leafCount));
  const variant = (SPLATS: boolean): Promise<Kernel[]> =>
    parts.some(({ geometry }) => (geometry.kind === 'splats') === SPLATS)
      ? bvhKernels(gpu, 'leaves', [entry], { conditions: { SPLATS }, constants: { LOG_SCALE_RANGE } })
      : Promise.resolve([]);
  return Promise.all([variant(false), variant(true)]).then(([[forShapes], [forSplats]]) =>
    parts.map(({ geometry, first, steps, leafCount, firstElement = 0 }, i) => {
      const kind = KINDS.indexOf(geometry.kind);
      const part = { kind, first, steps, firstLeaf: firstLeaves[i], firstElement, refits, vertexCount: 0, radius: 0 };
      if (geometry.kind === 'splats') {
        const { storedCenters, storedShapes } = geometry.page;
        return kernelStep(forSplats, { ...buffers, storedCenters, storedShapes, part }, leafCount);
      }
      const { positions, indices, radii, vertexCount, radius = 0 } = geometry;
      const shape = { positions, indices, radii: radii ?? positions };
      const sized = { ...part, vertexCount, radius: radii ? -1 : radius };
      return kernelStep(forShapes, { ...buffers, ...shape, part: sized }, leafCount);
    }),
  );
}

/** The first half of a build: it waits for the GPU, to learn the trees' sizes. */
export async function shapeParts(
  tools: BuildTools,
  parts: readonly Part[],
  scratch: BuildScratch,
): Promise<Topology & { readonly boxes: BufferHandle }> {
  const boxes = scratch.take('leaf boxes', BOX_BYTES * leavesOf(parts));
  const steps = await perPart(tools.gpu, 'measure', parts, { boxes });
  const counts = parts.map((part) => part.leafCount);
  return { ...(await tools.shape({ counts, slotLeaves: 3, boxes, steps }, scratch)), boxes };
}

/** Stores the elements as they are now and fits the nodes to them: of new trees if there is a `topology`. */
async function storeAndFit(
  { gpu, fit, follow, signal }: BuildTools,
  { nodes, elements, trees }: Page,
  scratch: BuildScratch,
  topology?: Topology & { readonly boxes: BufferHandle },
): Promise<void> {
  const boxes = topology?.boxes ?? scratch.take('leaf boxes', BOX_BYTES * leavesOf(trees));
  const leafOrder = topology?.leafOrder ?? scratch.take('no leaf order', 4);
  const store = await perPart(gpu, 'store', trees, { leafOrder, boxes, elements }, !topology);
  const firstLeaves = startsOf(trees.map((tree) => tree.leafCount));
  const fitted = trees.map((tree, i) => ({
    ...tree,
    firstLeaf: firstLeaves[i],
    firstLink: topology?.firstLinks[i] ?? 0,
  }));
  const fitting = fit(fitted, { nodes, boxes, builtLinks: topology?.builtLinks }, scratch);
  await submitSteps(gpu, [...store, ...fitting.steps], signal);
  follow(fitting.readCosts());
}

/** A page of these parts' trees, built as one forest. */
export function buildPage(tools: BuildTools, parts: readonly Part[]): Promise<Page> {
  const poses = parts.map(({ geometry }) => ({ revision: geometry.revision }));
  return withScratch(tools.gpu, async (scratch) => {
    const topology = await shapeParts(tools, parts, scratch);
    const built = parts.map((part, i) => ({ ...part, ...topology.sizes[i], cost: new TreeCost(), pose: poses[i] }));
    return createPage(tools.gpu, built, (page) => storeAndFit(tools, page, scratch, topology));
  });
}

/** Brings some of a page's trees to their geometry's present pose. */
export async function refitTrees(tools: BuildTools, page: Page, trees: readonly BottomTree[]): Promise<void> {
  const revisions = trees.map(({ geometry }) => geometry.revision);
  await withScratch(tools.gpu, (scratch) => storeAndFit(tools, { ...page, trees }, scratch));
  trees.forEach(({ pose }, i) => (pose.revision = revisions[i]));
}
