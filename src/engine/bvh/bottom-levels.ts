import type { Gpu } from '../gpu/gpu.ts';
import { buildPage } from './build-bottom.ts';
import type { BuildTools } from './build-tools.ts';
import { MAX_TREES } from './forest.ts';
import { stepsOf, type TreeGeometry } from './geometry.ts';
import { RECORD_BYTES } from './node-list.ts';
import { createPage, releasePages, type BottomTree, type Page } from './page.ts';
import { ELEMENT_BYTES, packFirstFit, splitGeometry, storedOf } from './parts.ts';

/** A tree that is to be in a page, and the page that has it now. */
type Entry = BottomTree & { readonly page: Page; readonly tree: BottomTree };

/** Bounds a build's scratch, and the longest submission that it cannot cut. */
const MAX_FOREST_LEAVES = 2 ** 22;
/** A build's scratch may take half of the memory budget. */
const SCRATCH_BYTES_PER_LEAF = 180;

export const needsRebuild = (tree: BottomTree): boolean => tree.cost.degraded || tree.steps !== stepsOf(tree.geometry);

/**
 * Pages that hold a tree for each of `geometries` and no other, reusing the good trees of `present`. The caller releases
 * both lists: a page that is in both has been retained. A page stores at most `room` elements.
 */
export async function updatePages(
  tools: BuildTools,
  present: readonly Page[],
  geometries: ReadonlySet<TreeGeometry>,
  room: number,
): Promise<{ pages: Page[]; treesBuilt: number }> {
  const entriesOf = (page: Page): Entry[] => page.trees.map((tree) => ({ ...tree, page, tree }));
  const worn = new Set(present.flatMap((page) => page.trees.filter(needsRebuild).map((tree) => tree.geometry)));
  const kept = present.map((page) =>
    entriesOf(page).filter(({ geometry }) => geometries.has(geometry) && !worn.has(geometry)),
  );
  const built = new Set(kept.flat().map((entry) => entry.geometry));
  const affordable = Math.ceil(tools.gpu.memory.budget / 2 / SCRATCH_BYTES_PER_LEAF);
  const forestRoom = Math.min(room, MAX_FOREST_LEAVES, affordable);
  const missing = [...geometries]
    .filter((geometry) => !built.has(geometry))
    .flatMap((geometry) => splitGeometry(geometry, forestRoom).map((part) => [part]));

  const fresh: Page[] = [];
  const pages: Page[] = [];
  try {
    for (const parts of packFirstFit(missing, forestRoom, MAX_TREES)) fresh.push(await buildPage(tools, parts));
    for (const entries of packFirstFit([...kept, ...fresh.map(entriesOf)], room)) {
      pages.push(await pageOf(tools.gpu, entries));
    }
    return { pages, treesBuilt: missing.length };
  } catch (error) {
    releasePages(pages);
    throw error;
  } finally {
    releasePages(fresh);
  }
}

/** The page that holds just these trees, retained, or else a new one with copies of them. */
async function pageOf(gpu: Gpu, entries: readonly Entry[]): Promise<Page> {
  const [{ page: first }] = entries;
  if (first.trees.length === entries.length && entries.every((entry) => entry.page === first)) {
    first.nodes.retain();
    first.elements.retain();
    return first;
  }
  const trees = entries.map((entry) => entry.tree);
  return createPage(gpu, trees, async ({ nodes, elements, trees: moved }) => {
    await gpu.memory.settled();
    gpu.submit('bvh move', (recorder) => {
      for (let first = 0, end = 1; first < entries.length; first = end++) {
        while (end < entries.length && follows(entries[end - 1], entries[end])) end++;
        const [from, last, to] = [entries[first], entries[end - 1], moved[first]];
        const nodeBytes = RECORD_BYTES * (last.firstNode + last.nodeCount - from.firstNode);
        const elementBytes = ELEMENT_BYTES * (last.firstElement + storedOf(last) - from.firstElement);
        recorder.copy(from.page.nodes, nodes, nodeBytes, RECORD_BYTES * from.firstNode, RECORD_BYTES * to.firstNode);
        const offsets = [ELEMENT_BYTES * from.firstElement, ELEMENT_BYTES * to.firstElement] as const;
        recorder.copy(from.page.elements, elements, elementBytes, ...offsets);
      }
    });
  });
}

/** Trees that are neighbours in their page are copied together. */
const follows = (before: Entry, after: Entry): boolean =>
  before.page === after.page && before.firstNode + before.nodeCount === after.firstNode;
