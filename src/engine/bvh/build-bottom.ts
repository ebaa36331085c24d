import { LOG_SCALE_RANGE } from '../../geometry/splats/pack-splats.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { withScratch, type BuildScratch } from './build-scratch.ts';
import { bvhKernels, kernelStep, type Step } from './build-steps.ts';
import type { BuildTools, Topology } from './build-tools.ts';
import { TreeCost } from './fit.ts';
import { BOX_BYTES, startsOf } from './forest.ts';
import { KINDS, type BvhGeometry } from './geometry.ts';
import { MEMBER_SHIFT } from './join.ts';
import { createPage, type BottomTree, type Page } from './page.ts';
import { leavesOf, type Part } from './parts.ts';

/** A build of over a million elements is rare, and its scratch too large to keep idle. */
const LARGEST_KEPT = 2 ** 25;

/** A run of one geometry's elements within a part. */
interface Source {
  readonly geometry: BvhGeometry;
  readonly first: number;
  readonly count: number;
  /** Added to each stored index. */
  readonly member: number;
}

function sourcesOf({ geometry, first, leafCount }: Part): Source[] {
  if (!('members' in geometry)) return [{ geometry, first, count: leafCount, member: 0 }];
  return geometry.members.map((each, i) => ({
    geometry: each,
    first,
    count: each.elementCount,
    member: geometry.offsets[i] * 2 ** MEMBER_SHIFT,
  }));
}

/** Every geometry has buffers of its own, so the stages that read them take a dispatch for each. */
async function perSource(
  gpu: Gpu,
  entry: 'measure' | 'store',
  parts: readonly (Part & { readonly firstElement?: number })[],
  buffers: Bindings,
  refits = false,
): Promise<Step[]> {
  const variant = async (SPLATS: boolean): Promise<Kernel[]> =>
    parts.some(({ geometry }) => (geometry.kind === 'splats') === SPLATS)
      ? bvhKernels(gpu, 'leaves', [entry], { conditions: { SPLATS }, constants: { LOG_SCALE_RANGE } })
      : [];
  const [[forShapes], [forSplats]] = await Promise.all([variant(false), variant(true)]);
  let nextBox = 0;
  return parts.flatMap((tree) => {
    const shared = { steps: tree.steps, firstLeaf: nextBox, firstElement: tree.firstElement ?? 0, refits };
    return sourcesOf(tree).map(({ geometry, first, count, member }) => {
      const part = { ...shared, kind: KINDS.indexOf(geometry.kind), first, member, firstBox: nextBox };
      nextBox += count;
      if (geometry.kind === 'splats') {
        const { storedCenters, storedShapes } = geometry.page;
        const sizeless = { ...part, vertexCount: 0, radius: 0 };
        return kernelStep(forSplats, { ...buffers, storedCenters, storedShapes, part: sizeless }, count);
      }
      const { positions, indices, radii, vertexCount, radius = 0 } = geometry;
      const sized = { ...part, vertexCount, radius: radii ? -1 : radius };
      return kernelStep(forShapes, { ...buffers, positions, indices, radii: radii ?? positions, part: sized }, count);
    });
  });
}

/** The first half of a build: it waits for the GPU, to learn the trees' sizes. */
export async function shapeParts(
  tools: BuildTools,
  parts: readonly Part[],
  scratch: BuildScratch,
): Promise<Topology & { readonly boxes: BufferHandle }> {
  const boxes = scratch.take('leaf boxes', BOX_BYTES * leavesOf(parts));
  const steps = await perSource(tools.gpu, 'measure', parts, { boxes });
  const counts = parts.map((part) => part.leafCount);
  return { ...(await tools.shape({ counts, slotLeaves: 3, boxes, steps }, scratch)), boxes };
}

/** Stores the elements as they are now and fits the nodes to them: of new trees if there is a `topology`. */
async function storeAndFit(
  { gpu, fit, follow, submit }: BuildTools,
  { nodes, elements, trees }: Page,
  scratch: BuildScratch,
  topology?: Topology & { readonly boxes: BufferHandle },
): Promise<void> {
  const boxes = topology?.boxes ?? scratch.take('leaf boxes', BOX_BYTES * leavesOf(trees));
  const leafOrder = topology?.leafOrder ?? scratch.take('no leaf order', 4);
  const store = await perSource(gpu, 'store', trees, { leafOrder, boxes, elements }, !topology);
  const firstLeaves = startsOf(trees.map((tree) => tree.leafCount));
  const fitted = trees.map((tree, i) => ({
    ...tree,
    firstLeaf: firstLeaves[i],
    firstLink: topology?.firstLinks[i] ?? 0,
  }));
  const fitting = fit(fitted, { nodes, boxes, builtLinks: topology?.builtLinks }, scratch);
  await submit([...store, ...fitting.steps]);
  follow(fitting.readCosts());
}

/** A page of these parts' trees, built as one forest. */
export function buildPage(tools: BuildTools, parts: readonly Part[]): Promise<Page> {
  const poses = parts.map(({ geometry }) => ({ revision: geometry.revision }));
  const build = async (scratch: BuildScratch): Promise<Page> => {
    const topology = await shapeParts(tools, parts, scratch);
    const built = parts.map((part, i) => ({ ...part, ...topology.sizes[i], cost: new TreeCost(), pose: poses[i] }));
    return createPage(tools.gpu, built, (page) => storeAndFit(tools, page, scratch, topology));
  };
  return withScratch(tools.gpu, build, LARGEST_KEPT);
}

/** Brings some of a page's trees to their geometry's present pose. */
export async function refitTrees(tools: BuildTools, page: Page, trees: readonly BottomTree[]): Promise<void> {
  const revisions = trees.map(({ geometry }) => geometry.revision);
  await withScratch(tools.gpu, (scratch) => storeAndFit(tools, { ...page, trees }, scratch));
  trees.forEach(({ pose }, i) => (pose.revision = revisions[i]));
}
