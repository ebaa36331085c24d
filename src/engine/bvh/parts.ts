import { pageRanges } from '../gpu/paged-array.ts';
import { stepsOf, type TreeGeometry } from './geometry.ts';

/** A run of a geometry's elements that gets one tree: all of them, unless they are more than a page holds. */
export interface Part {
  readonly geometry: TreeGeometry;
  readonly first: number;
  readonly leafCount: number;
  readonly steps: number;
}

/** The size of the `Element` of `shaders/bvh/element.wesl`. It is the most that a leaf takes of any one buffer. */
export const ELEMENT_BYTES = 40;

/** How many elements it stores. */
export const storedOf = ({ leafCount, steps }: Part): number => leafCount * steps;

export const leavesOf = (parts: readonly Part[]): number => parts.reduce((sum, part) => sum + part.leafCount, 0);

/** Equal parts that each store at most `room` elements. Empty geometry has none. */
export function splitGeometry(geometry: TreeGeometry, room: number): Part[] {
  const { elementCount } = geometry;
  if (elementCount === 0) return [];
  const steps = stepsOf(geometry);
  const perPart = Math.ceil(elementCount / Math.ceil(elementCount / Math.max(1, Math.floor(room / steps))));
  return pageRanges(elementCount, perPart).map(({ first, count }) => ({ geometry, first, leafCount: count, steps }));
}

/** Puts each group, whole, into the first bin that has room for its elements and its parts. */
export function packFirstFit<Item extends Part>(
  groups: readonly (readonly Item[])[],
  room: number,
  maxParts = Infinity,
): Item[][] {
  const bins: { items: Item[]; stored: number }[] = [];
  for (const group of groups) {
    // A node is as large as two elements, and every tree has one.
    const stored = group.reduce((sum, part) => sum + Math.max(2, storedOf(part)), 0);
    if (stored === 0) continue;
    let bin = bins.find((other) => other.stored + stored <= room && other.items.length + group.length <= maxParts);
    if (!bin) bins.push((bin = { items: [], stored: 0 }));
    bin.stored += stored;
    for (const item of group) bin.items.push(item);
  }
  return bins.map((bin) => bin.items);
}
