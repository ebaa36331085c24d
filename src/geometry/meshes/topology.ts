import type { TriangleMesh } from './mesh.ts';
import { findRoot } from '../maths/union-find.ts';

export interface Topology {
  /** Edges of one triangle. */
  readonly boundaryEdges: number;
  /** Edges of more than two. */
  readonly nonManifoldEdges: number;
  /** Sets of triangles joined by shared vertices. */
  readonly components: number;
}

/** For each vertex, the first one at exactly the same position. */
export function firstAtSamePosition(positions: Float32Array): Uint32Array {
  const count = positions.length / 3;
  const point = new Float32Array(3);
  const bits = new Int32Array(point.buffer);
  // Open addressing, at most three quarters full. Slots count from 1, and 0 is free.
  const slots = new Uint32Array(2 ** Math.ceil(Math.log2((4 * count) / 3 + 2)));
  const firsts = new Uint32Array(count);
  for (let vertex = 0; vertex < count; vertex++) {
    let hash = 0;
    for (let axis = 0; axis < 3; axis++) {
      // Adding zero gives -0 the bits of 0.
      point[axis] = positions[3 * vertex + axis] + 0;
      hash = Math.imul(hash ^ bits[axis] ^ (bits[axis] >>> 15), 0x85ebca6b);
      hash ^= hash >>> 13;
    }
    for (let slot = hash & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      slots[slot] ||= vertex + 1;
      const at = 3 * (firsts[vertex] = slots[slot] - 1);
      if (at === 3 * vertex) break;
      if (positions[at] === point[0] && positions[at + 1] === point[1] && positions[at + 2] === point[2]) break;
    }
  }
  return firsts;
}

export const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

/**
 * Visits each edge once, with the number of triangles along it. It buckets the edges by their lower vertex with a counting
 * sort, then tallies the higher ones of each bucket. Two corners at one vertex make no edge.
 */
export function forEachEdge(
  corners: Uint32Array,
  vertexCount: number,
  visit: (lower: number, higher: number, uses: number) => void,
): void {
  const starts = new Uint32Array(vertexCount + 1);
  for (let i = 0; i < corners.length; i++) starts[Math.min(corners[i], corners[nextCorner(i)])]++;
  for (let vertex = 1; vertex <= vertexCount; vertex++) starts[vertex] += starts[vertex - 1];
  const higher = new Uint32Array(corners.length);
  for (let i = 0; i < corners.length; i++) {
    const other = corners[nextCorner(i)];
    higher[--starts[Math.min(corners[i], other)]] = Math.max(corners[i], other);
  }

  const uses = new Uint32Array(vertexCount);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    for (let i = starts[vertex]; i < starts[vertex + 1]; i++) uses[higher[i]]++;
    for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
      if (higher[i] !== vertex && uses[higher[i]] > 0) visit(vertex, higher[i], uses[higher[i]]);
      uses[higher[i]] = 0;
    }
  }
}

function countComponents(corners: Uint32Array, vertexCount: number): number {
  const parents = new Int32Array(vertexCount).fill(-1);
  let components = 0;
  const rootOf = (vertex: number): number => {
    if (parents[vertex] < 0) {
      parents[vertex] = vertex;
      components++;
    }
    return findRoot(parents, vertex);
  };
  for (let i = 0; i < corners.length; i++) {
    const first = rootOf(corners[i - (i % 3)]);
    const other = rootOf(corners[i]);
    if (first === other) continue;
    parents[Math.max(first, other)] = Math.min(first, other);
    components--;
  }
  return components;
}

/** After merging vertices at equal positions. */
export function topologyOf({ positions, indices }: TriangleMesh): Topology {
  const firsts = firstAtSamePosition(positions);
  const [corners, vertexCount] = [indices.map((vertex) => firsts[vertex]), firsts.length];
  let [boundaryEdges, nonManifoldEdges] = [0, 0];
  forEachEdge(corners, vertexCount, (_lower, _higher, uses) => {
    if (uses === 1) boundaryEdges++;
    if (uses > 2) nonManifoldEdges++;
  });
  return { boundaryEdges, nonManifoldEdges, components: countComponents(corners, vertexCount) };
}
