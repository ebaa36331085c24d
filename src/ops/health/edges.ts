import { nextCorner } from '../../geometry/meshes/topology.ts';

export const faceOf = (corner: number): number => Math.floor(corner / 3);

/** The edges of a mesh, each with its uses. A use is named by the corner at which a face starts along the edge. */
export class Edges {
  readonly count: number;
  /** Those of edge e run from `starts[e]` up to `starts[e + 1]`. */
  readonly uses: Uint32Array;
  readonly starts: Uint32Array;

  /** Two corners at one vertex make no edge, as in `topologyOf`. */
  constructor(indices: Uint32Array, vertexCount: number) {
    const lower = (corner: number): number => Math.min(indices[corner], indices[nextCorner(corner)]);
    const higher = (corner: number): number => Math.max(indices[corner], indices[nextCorner(corner)]);
    const proper = new Uint32Array(indices.length);
    let length = 0;
    for (let corner = 0; corner < indices.length; corner++) {
      if (lower(corner) !== higher(corner)) proper[length++] = corner;
    }
    const uses = sortBy(sortBy(proper.subarray(0, length), higher, vertexCount), lower, vertexCount);
    const starts = new Uint32Array(length + 1);
    let count = 0;
    for (let i = 0; i < length; i++) {
      if (i === 0 || lower(uses[i]) !== lower(uses[i - 1]) || higher(uses[i]) !== higher(uses[i - 1]))
        starts[count++] = i;
    }
    starts[count] = length;
    this.count = count;
    this.uses = uses;
    this.starts = starts.slice(0, count + 1);
  }

  useCount(edge: number): number {
    return this.starts[edge + 1] - this.starts[edge];
  }

  /** The first use of each edge that `accept` lets through. */
  where(accept: (edge: number) => boolean): number[] {
    const corners: number[] = [];
    for (let edge = 0; edge < this.count; edge++) if (accept(edge)) corners.push(this.uses[this.starts[edge]]);
    return corners;
  }
}

/** A stable counting sort. */
function sortBy(items: Uint32Array, keyOf: (item: number) => number, keyCount: number): Uint32Array {
  const ends = new Uint32Array(keyCount);
  for (let i = 0; i < items.length; i++) ends[keyOf(items[i])]++;
  for (let key = 1; key < keyCount; key++) ends[key] += ends[key - 1];
  const sorted = new Uint32Array(items.length);
  for (let i = items.length - 1; i >= 0; i--) sorted[--ends[keyOf(items[i])]] = items[i];
  return sorted;
}
