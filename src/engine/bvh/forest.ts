import type { Bindings } from '../gpu/bind-groups.ts';
import type { BuildScratch } from './build-scratch.ts';

/** The size of the `Box` of `shaders/bvh/box.wesl`. */
export const BOX_BYTES = 32;

/** A tree's index takes the 16 bits that its leaves' Morton codes leave free. */
export const MAX_TREES = 2 ** 16;

/** The `Tree` of `shaders/bvh/forest.wesl`, less what follows from the order. */
export interface TreeRow {
  readonly count: number;
  readonly firstLeaf: number;
  readonly firstLink: number;
  readonly firstNode: number;
}

/** Trees that go through a stage together, so that a hundred small ones cost no more than one. */
export interface Forest {
  readonly treeCount: number;
  /** Their leaves or their nodes. */
  readonly itemCount: number;
  readonly bindings: Bindings;
}

/** Where each of some runs starts when they lie end to end, and then where the last ends. */
export function startsOf(counts: readonly number[]): number[] {
  const starts = [0];
  for (const count of counts) starts.push(starts[starts.length - 1] + count);
  return starts;
}

export function forestOf(scratch: BuildScratch, rows: readonly TreeRow[]): Forest {
  const starts = startsOf(rows.map((row) => row.count));
  const words = rows.flatMap((row, i) => [starts[i], row.count, row.firstLeaf, row.firstLink, row.firstNode]);
  const forest = { treeCount: rows.length, itemCount: starts[rows.length] };
  return { ...forest, bindings: { forest, trees: scratch.filled('tree table', Uint32Array.from(words)) } };
}
