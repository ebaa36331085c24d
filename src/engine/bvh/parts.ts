import { pageRanges } from '../gpu/paged-array.ts';
import type { GeometryBuffers } from '../raster/geometry-buffers.ts';

/** A run of a geometry's elements that gets one tree: all of them, unless they are more than a page holds. */
export interface Part {
  readonly geometry: GeometryBuffers;
  readonly firstElement: number;
  readonly leafCount: number;
}

/** With `elementWords`, as in `shaders/bvh/element.wesl`. */
export const CORNER_COUNTS: Readonly<Record<GeometryBuffers['kind'], number>> = { points: 1, lines: 2, triangles: 3 };

export const elementWords = (kind: GeometryBuffers['kind']): number => 1 + 3 * CORNER_COUNTS[kind];

export const wordsOf = ({ geometry, leafCount }: Part): number => leafCount * elementWords(geometry.kind);

export const leavesOf = (parts: readonly { readonly leafCount: number }[]): number =>
  parts.reduce((sum, part) => sum + part.leafCount, 0);

/** Equal parts of at most `maxLeaves`. Empty geometry has none. */
export function splitGeometry(geometry: GeometryBuffers, maxLeaves: number): Part[] {
  const { elementCount } = geometry;
  if (elementCount === 0) return [];
  const perPart = Math.ceil(elementCount / Math.ceil(elementCount / maxLeaves));
  return pageRanges(elementCount, perPart).map(({ first, count }) => ({
    geometry,
    firstElement: first,
    leafCount: count,
  }));
}

/** Puts each group, whole, into the first bin that has room for it. */
export function packFirstFit<Item extends { readonly leafCount: number }>(
  groups: readonly (readonly Item[])[],
  maxLeaves: number,
): Item[][] {
  const bins: { items: Item[]; leaves: number }[] = [];
  for (const group of groups) {
    const leaves = leavesOf(group);
    if (leaves === 0) continue;
    let bin = bins.find((candidate) => candidate.leaves + leaves <= maxLeaves);
    if (!bin) bins.push((bin = { items: [], leaves: 0 }));
    bin.leaves += leaves;
    for (const item of group) bin.items.push(item);
  }
  return bins.map((bin) => bin.items);
}
