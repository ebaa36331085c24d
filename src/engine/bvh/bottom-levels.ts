import type { GeometryBuffers } from '../raster/geometry-buffers.ts';
import { buildBottomTrees, type PageBuffers, type PlacedPart } from './build-bottom.ts';
import { OWNER } from './build-scratch.ts';
import type { BuildTools } from './build-tools.ts';
import { MAX_TREES } from './lbvh.ts';
import { elementWords, packFirstFit, splitGeometry, wordsOf, type Part } from './parts.ts';

export interface BottomTree extends PlacedPart {
  /** The number of nodes on its longest path. */
  readonly depth: number;
}

/** Trees that a query can reach in one dispatch. A page has no gaps and never changes: a new one replaces it. */
export interface Page extends PageBuffers {
  readonly trees: readonly BottomTree[];
}

/** A tree that is to be in a page: still to be built, or to be copied from its present page. */
type Entry = Part & { readonly from?: { readonly page: Page; readonly tree: BottomTree } };

/** Bounds a build's scratch, and the longest submission that it cannot cut. */
const MAX_FOREST_LEAVES = 2 ** 22;

/** A triangle's element is the most that a leaf takes of any one buffer, scratch included. */
export const leavesPerPage = (bindingBytes: number): number =>
  Math.floor(bindingBytes / (4 * elementWords('triangles')));

export function releasePages(pages: readonly Page[]): void {
  for (const { nodes, elements } of pages) {
    nodes.release();
    elements.release();
  }
}

/**
 * Pages that hold a tree for each of `geometries` and no other, reusing the trees of `present`. The caller releases
 * both lists: a page that is in both has been retained.
 */
export async function updatePages(
  tools: BuildTools,
  present: readonly Page[],
  geometries: ReadonlySet<GeometryBuffers>,
  pageLeaves: number,
): Promise<{ pages: Page[]; treesBuilt: number }> {
  const kept = present.map((page) =>
    page.trees
      .filter((tree) => geometries.has(tree.geometry))
      .map((tree): Entry => ({ ...tree, from: { page, tree } })),
  );
  const built = new Set(kept.flat().map((entry) => entry.geometry));
  const missing = [...geometries]
    .filter((geometry) => !built.has(geometry))
    .flatMap((geometry) => splitGeometry(geometry, Math.min(pageLeaves, MAX_FOREST_LEAVES)));

  const pages: Page[] = [];
  try {
    for (const entries of packFirstFit<Entry>([...kept, ...missing.map((part) => [part])], pageLeaves)) {
      const page = entries[0].from?.page;
      if (page?.trees.length === entries.length && entries.every((entry) => entry.from?.page === page)) {
        page.nodes.retain();
        page.elements.retain();
        pages.push(page);
      } else {
        pages.push(await createPage(tools, entries));
      }
    }
  } catch (error) {
    releasePages(pages);
    throw error;
  }
  return { pages, treesBuilt: missing.length };
}

/** The entries that are copied come before those that are built. */
async function createPage(tools: BuildTools, entries: readonly Entry[]): Promise<Page> {
  const { gpu } = tools;
  const nodeBytes = tools.fit.layouts.node.size;
  let [nodeEnd, wordEnd] = [0, 0];
  const parts = entries.map(({ geometry, firstElement, leafCount }): PlacedPart => {
    const part = { geometry, firstElement, leafCount, firstNode: nodeEnd, firstWord: wordEnd };
    nodeEnd += leafCount;
    wordEnd += wordsOf(part);
    return part;
  });

  const nodes = gpu.memory.createBuffer({ label: 'BVH nodes', owner: OWNER, size: nodeEnd * nodeBytes });
  let elementsToFree: PageBuffers['elements'] | undefined;
  try {
    const elements = gpu.memory.createBuffer({ label: 'BVH elements', owner: OWNER, size: 4 * wordEnd });
    elementsToFree = elements;
    await gpu.memory.settled();
    const depths: number[] = [];
    gpu.submit('bvh move', (recorder) => {
      entries.forEach(({ from }, i) => {
        if (!from) return;
        const { page, tree } = from;
        const { firstNode, firstWord, leafCount } = parts[i];
        recorder.copy(page.nodes, nodes, leafCount * nodeBytes, tree.firstNode * nodeBytes, firstNode * nodeBytes);
        recorder.copy(page.elements, elements, 4 * wordsOf(tree), 4 * tree.firstWord, 4 * firstWord);
        depths.push(tree.depth);
      });
    });
    for (const forest of forestsOf(parts.slice(depths.length))) {
      for (const depth of await buildBottomTrees(tools, forest, { nodes, elements })) depths.push(depth);
    }
    return { nodes, elements, trees: parts.map((part, i) => ({ ...part, depth: depths[i] })) };
  } catch (error) {
    nodes.release();
    elementsToFree?.release();
    throw error;
  }
}

/** Cuts parts into the consecutive runs that are built together. */
function forestsOf(parts: readonly PlacedPart[]): PlacedPart[][] {
  const forests: PlacedPart[][] = [];
  for (const part of parts) {
    const last = forests.at(-1);
    const fits = last && part.firstNode + part.leafCount - last[0].firstNode <= MAX_FOREST_LEAVES;
    if (fits && last.length < MAX_TREES) last.push(part);
    else forests.push([part]);
  }
  return forests;
}
