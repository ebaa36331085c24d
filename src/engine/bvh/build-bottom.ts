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

/** Runs of elements that one dispatch reads: they lie in the same buffers, and are read in the same way. */
interface Reading {
  readonly geometry: BvhGeometry;
  readonly steps: number;
  /** The `Run`s of `shaders/bvh/leaves.wesl`. */
  readonly runWords: number[];
  count: number;
}

const RUN_WORDS = 7;

function readingKey(geometry: BvhGeometry, steps: number): string {
  if (geometry.kind === 'splats') return `${geometry.page.storedCenters.id} ${geometry.page.storedShapes.id}`;
  const { kind, positions, indices, radii, radius, vertexCount } = geometry;
  return `${kind} ${positions.id} ${indices.id} ${radii?.id} ${radius} ${vertexCount} ${steps}`;
}

function readingsOf(trees: readonly (Part & { readonly firstElement?: number })[]): Reading[] {
  const readings = new Map<string, Reading>();
  let nextBox = 0;
  for (const { geometry: whole, first, leafCount, steps, firstElement = 0 } of trees) {
    const firstLeaf = nextBox;
    const add = (geometry: BvhGeometry, count: number, member: number): void => {
      const key = readingKey(geometry, steps);
      const reading = readings.get(key) ?? readings.set(key, { geometry, steps, runWords: [], count: 0 }).get(key)!;
      const inBuffers = geometry.kind === 'splats' ? 0 : (geometry.firstElement ?? 0);
      reading.runWords.push(reading.count, first, inBuffers, member, nextBox, firstLeaf, firstElement);
      reading.count += count;
      nextBox += count;
    };
    if (!('members' in whole)) add(whole, leafCount, 0);
    else whole.members.forEach((each, i) => add(each, each.elementCount, whole.offsets[i] * 2 ** MEMBER_SHIFT));
  }
  return [...readings.values()];
}

const leafKernels = (gpu: Gpu, entries: readonly string[], SPLATS: boolean): Promise<Kernel[]> =>
  bvhKernels(gpu, 'leaves', entries, { conditions: { SPLATS }, constants: { LOG_SCALE_RANGE } });

/** Compiles the kernels that read triangles, lines and points. */
export const prepareLeaves = (gpu: Gpu): Promise<unknown> => leafKernels(gpu, ['measure', 'store'], false);

/** The stages that read geometry take a dispatch for each set of buffers, however many shapes share it. */
async function readingSteps(
  gpu: Gpu,
  entry: 'measure' | 'store',
  parts: readonly (Part & { readonly firstElement?: number })[],
  buffers: Bindings,
  scratch: BuildScratch,
): Promise<Step[]> {
  const variant = async (SPLATS: boolean): Promise<Kernel[]> =>
    parts.some(({ geometry }) => (geometry.kind === 'splats') === SPLATS) ? leafKernels(gpu, [entry], SPLATS) : [];
  const [[forShapes], [forSplats]] = await Promise.all([variant(false), variant(true)]);
  const readings = readingsOf(parts);
  const runs = scratch.filled('runs of elements', new Uint32Array(readings.flatMap(({ runWords }) => runWords)));
  const firstRuns = startsOf(readings.map(({ runWords }) => runWords.length / RUN_WORDS));
  return readings.map(({ geometry, steps, count }, i) => {
    const shared = { kind: KINDS.indexOf(geometry.kind), steps, firstRun: firstRuns[i], endRun: firstRuns[i + 1] };
    if (geometry.kind === 'splats') {
      const { storedCenters, storedShapes } = geometry.page;
      const reading = { ...shared, vertexCount: 0, radius: 0 };
      return kernelStep(forSplats, { ...buffers, runs, storedCenters, storedShapes, reading }, count);
    }
    const { positions, indices, radii, vertexCount, radius = 0 } = geometry;
    const reading = { ...shared, vertexCount, radius: radii ? -1 : radius };
    return kernelStep(forShapes, { ...buffers, runs, positions, indices, radii: radii ?? positions, reading }, count);
  });
}

/** The first half of a build: it waits for the GPU, to learn the trees' sizes. */
export async function shapeParts(
  tools: BuildTools,
  parts: readonly Part[],
  scratch: BuildScratch,
): Promise<Topology & { readonly boxes: BufferHandle }> {
  const boxes = scratch.take('leaf boxes', BOX_BYTES * leavesOf(parts));
  const steps = await readingSteps(tools.gpu, 'measure', parts, { boxes }, scratch);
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
  const store = await readingSteps(gpu, 'store', trees, { leafOrder, boxes, elements, refits: !topology }, scratch);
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
