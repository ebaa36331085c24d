import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { OWNER } from './build-scratch.ts';
import type { TreeSize } from './collapse.ts';
import type { TreeCost } from './fit.ts';
import { startsOf } from './forest.ts';
import { RECORD_BYTES } from './node-list.ts';
import { ELEMENT_BYTES, storedOf, type Part } from './parts.ts';

/** A part's tree, in whichever page. */
export interface BuiltPart extends Part, TreeSize {
  readonly cost: TreeCost;
  /** The geometry's revision that the tree was last fitted to. */
  readonly pose: { revision: number | undefined };
}

export interface BottomTree extends BuiltPart {
  readonly firstNode: number;
  readonly firstElement: number;
}

/** Trees that a query can reach in one dispatch. A page has no gaps. Refits aside it never changes: a new one replaces it. */
export interface Page {
  readonly nodes: BufferHandle;
  readonly elements: BufferHandle;
  readonly trees: readonly BottomTree[];
}

export function releasePages(pages: readonly Page[]): void {
  for (const { nodes, elements } of pages) {
    nodes.release();
    elements.release();
  }
}

/** A page with just the room for these trees, once `fill` has filled it. If that fails, nothing stays allocated. */
export async function createPage(
  gpu: Gpu,
  parts: readonly BuiltPart[],
  fill: (page: Page) => Promise<void>,
): Promise<Page> {
  const firstNodes = startsOf(parts.map((part) => part.nodeCount));
  const firstElements = startsOf(parts.map(storedOf));
  const trees = parts.map((part, i) => ({ ...part, firstNode: firstNodes[i], firstElement: firstElements[i] }));
  const allocate = (label: string, size: number): BufferHandle =>
    gpu.memory.createBuffer({ label, owner: OWNER, size });
  const nodes = allocate('BVH nodes', RECORD_BYTES * firstNodes[parts.length]);
  let elements: BufferHandle | undefined;
  try {
    elements = allocate('BVH elements', ELEMENT_BYTES * firstElements[parts.length]);
    const page = { nodes, elements, trees };
    await fill(page);
    return page;
  } catch (error) {
    nodes.release();
    elements?.release();
    throw error;
  }
}
